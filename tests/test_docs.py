import re
from pathlib import Path

import pytest

from engine.cli import main
from tools import settings

COMMANDS = (Path(__file__).parents[1] / "docs" / "commands.md").read_text("utf-8")


def test_the_settings_page_is_current():
    assert settings.PAGE.read_text("utf-8") == settings.page(), "run python -m tools.settings"


@pytest.mark.parametrize("command", re.findall(r"^seqlab (.*)$", COMMANDS, re.MULTILINE))
def test_the_commands_run(command, capsys):
    assert main(command.split()) == 0
    assert capsys.readouterr().out


@pytest.mark.parametrize(
    "example", re.findall(r"```python\n(.*?)```", COMMANDS, re.DOTALL), ids=lambda code: code.split()[3]
)
def test_the_examples_run(example, capsys):
    exec(example, {})
    assert capsys.readouterr().out
