import ast
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from engine import InputError, installation
from engine.runs.digests import digest_of
from tools.check_python import VERSION, obstacle

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("computer", "told"),
    [
        (("Linux", "x86_64", "2.36"), ""),
        (("Linux", "aarch64", "2.28"), ""),
        (("Darwin", "arm64", "14.0"), ""),
        (("Windows", "AMD64", ""), ""),
        (("Linux", "x86_64", "2.17"), "torch has no build"),
        (("Linux", "x86_64", ""), "torch has no build"),
        (("Darwin", "x86_64", "15.1"), "torch has no build"),
        (("Darwin", "arm64", "13.6.1"), "torch has no build"),
        (("Windows", "ARM64", ""), "torch has no build"),
    ],
)
def test_a_computer_that_torch_has_no_build_for_is_refused(computer, told):
    assert obstacle(VERSION, *computer)[:18] == told


@pytest.mark.parametrize("version", [(3, 9), (3, 14), (3, 16)])
def test_another_python_is_refused(version):
    assert "needs Python 3.15" in obstacle(version, "Linux", "x86_64", "2.36")


def test_every_file_names_one_version_and_an_old_python_can_read_the_checks():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["requires-python"] == ">={0}.{1},<{0}.{2}".format(*VERSION, VERSION[1] + 1)
    assert (ROOT / ".python-version").read_text().strip() == "{}.{}".format(*VERSION)
    for file in ("tools/check_python.py", "app.py"):
        assert ast.parse((ROOT / file).read_text(), feature_version=(3, 8))


@pytest.mark.parametrize(("python", "is_replaced"), [(sys.executable, False), (shutil.which("false"), True)])
def test_make_replaces_an_environment_whose_python_fails_the_check(python, is_replaced, tmp_path):
    for name in ("Makefile", "requirements.txt", "tools"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / ".venv" / "bin").mkdir(parents=True)
    (tmp_path / ".venv" / "bin" / "python").symlink_to(python)
    for name in ("pyvenv.cfg", ".installed"):
        (tmp_path / ".venv" / name).touch()
    planned = subprocess.check_output(["make", "--dry-run", "run"], cwd=tmp_path, text=True)
    assert ("venv --clear" in planned, "pip install" in planned) == (is_replaced, is_replaced)
    refused = subprocess.run(["make", ".venv/pyvenv.cfg", "PYTHON=false"], cwd=tmp_path, capture_output=True)
    assert (bool(refused.returncode), (tmp_path / ".venv" / ".installed").exists()) == (is_replaced, True)


def test_a_refusal_names_a_command_that_works_in_that_installation(monkeypatch):
    monkeypatch.setattr(sys, "executable", str(ROOT / ".venv" / "bin" / "python"))
    assert installation.command("classroom") == f"{Path('.venv/bin/python')} -m engine classroom"
    with pytest.raises(InputError, match="python -m pip install absent-package”"):
        installation.require(json="json", absent_module="absent-package")
    monkeypatch.setattr(installation, "IS_CHECKOUT", False)
    assert installation.command("classroom") == "seqlab classroom"


def test_the_engines_digest_is_the_same_on_every_system(tmp_path):
    def digest(source, torch):
        (tmp_path / "model.py").write_bytes(source)
        return digest_of([tmp_path / "model.py"], [torch])

    plain = digest(b"x = 1\n", "2.16.0")
    assert digest(b"x = 1\r\n", "2.16.0+cpu") == plain
    assert plain not in (digest(b"x = 2\n", "2.16.0"), digest(b"x = 1\n", "2.16.1"))


def test_output_that_is_redirected_in_a_narrow_code_page_does_not_fail():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    command = [sys.executable, "-m", "engine", "train", "forecast", "steps=1", "learning_rate=0.0001"]
    assert b"last-value" in subprocess.check_output(command, cwd=ROOT, env=environment)
