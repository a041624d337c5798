"""Getting a long-lived process ready: the server, or a worker."""

import gc
import sys
from importlib import import_module

LIBRARIES = ("pandas", "pyarrow", "altair")  # every lab draws with these

# Read as torch and NumPy load. Processes that each use several threads on few cores slow down tenfold.
ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",  # Accelerate, on macOS
}


def preload(*modules: str) -> None:
    """Import modules, and hide their objects from the garbage collector.

    They live as long as the process, and going over them would hold up a click for a tenth of a second.
    """
    # Altair's validator would build this parser of addresses wherever Jupyter has installed it. That takes a
    # second, and no chart needs it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.disable()
    try:
        for module in modules:
            import_module(module)
    finally:
        gc.freeze()
        gc.enable()
