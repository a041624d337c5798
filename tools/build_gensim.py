"""Install gensim, which the tests and benchmarks compare SeqLab with. SeqLab itself does not need it.

gensim 4.4.0 has no wheel for Python 3.14 or later, and the C files in its source archive are too old to
compile there. Without them, Cython writes new ones. This needs a C compiler.
"""

import subprocess
import sys
import tarfile
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

GENSIM = "gensim==4.4.0"


def pip(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "pip", *arguments], check=True)


def main() -> None:
    with TemporaryDirectory() as folder:
        pip("download", "--no-deps", "--no-binary=gensim", f"--dest={folder}", GENSIM)
        (archive,) = Path(folder).glob("*.tar.gz")
        with tarfile.open(archive) as packed:
            packed.extractall(folder)
        source = Path(folder, archive.name.removesuffix(".tar.gz"))
        for generated in [*source.rglob("*.c"), *source.rglob("*.cpp")]:
            generated.unlink()
        # The archive lacks the Cython source of its edit-distance index, which no comparison uses.
        (source / "gensim" / "similarities" / "fastss.pyx").write_text("FastSS = editdist = None\n")
        pip("install", str(source))


if __name__ == "__main__" and not find_spec("gensim"):
    main()
