import re
import shlex
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

from seqlab.cli import build_parser, main
from tools import settings

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in sorted([*ROOT.glob("README*"), *ROOT.glob("docs/*.md")])}
ALL = "\n".join(PAGES.values())
SOURCE = "".join(
    path.read_text("utf-8")
    for folder in ("engine", "seqlab", "tools", "benchmarks", "tests")
    for path in (ROOT / folder).rglob("*.py")
)


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", ALL, re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", PAGES.get(page, ""), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


COMMANDS = [
    shlex.split(line, comments=True)
    for line in re.findall(r"(?:^| )seqlab (.*)", "".join(blocks("sh")), re.M)
]
SERVING = ("classroom", "scheduler", "worker")  # the tests of the classroom and the cluster start these


def test_the_settings_page_is_current():
    assert settings.PAGE.read_text("utf-8") == settings.page(), "run python -m tools.settings"


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_the_commands_run(command, capsys):
    if command[0] in SERVING:
        assert build_parser().parse_args(command).command == command[0]
    else:
        assert main(command) == 0
        assert capsys.readouterr().out


@pytest.mark.parametrize("example", blocks("python"), ids=lambda code: code.split()[3])
def test_the_examples_run(example, capsys):
    exec(example, {})
    assert capsys.readouterr().out


def test_the_targets_modules_and_variables_exist():
    targets = set(re.findall(r"(?:^|`)make (\w+)", ALL, re.MULTILINE))
    assert {"run", "test"} <= targets
    assert subprocess.run(["make", "--dry-run", *targets], cwd=ROOT, capture_output=True).returncode == 0
    assert [name for name in re.findall(r"python -m ([\w.]+)", ALL) if not find_spec(name)] == []
    assert set(re.findall(r"SEQLAB_[A-Z_]+", ALL)) == set(re.findall(r"SEQLAB_[A-Z_]+", SOURCE))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / file).resolve() if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
