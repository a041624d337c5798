"""A thorough visitor, who opens every tab of a lab and moves every control to both ends."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from playwright.sync_api import Error, Locator, Page, Position

from engine.messages import one_line
from tools.browser import button

SCRIPT = Path(__file__).with_suffix(".js")
PASSED_OVER = ("English", "Lesson", "Use your own", "Download", "Back to", "Try the remedy")
LONG_TEXT = "The 2 naïve students didn't read 学习 🙂, " * 200


@dataclass(frozen=True)
class Move:
    name: str
    seconds: float  # until the page had answered
    progress: float | None  # until it showed that it was working, if it did
    refusals: list[str]
    faults: list[str]


class Walk:
    """Each control is put back afterwards. Those that a choice reveals are tried while it holds."""

    def __init__(self, page: Page, url: str) -> None:
        self.page, self.tried, self.errors = page, set[tuple[str, str]](), list[str]()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.add_init_script(path=SCRIPT)
        page.set_default_timeout(5000)
        page.goto(url)
        page.get_by_test_id("stMetric").first.wait_for(timeout=60_000)

    def moves(self) -> Iterator[Move]:
        self._rest(finished=True)
        while found := self._untried():
            self.tried.update(found)
            for kind, name in found:
                try:
                    yield from getattr(self, f"_{kind}")(name, partial(self._find, kind, name))
                except LookupError:  # an earlier move took it away
                    self.tried.discard((kind, name))
                except Error as error:
                    yield Move(name, 0, None, [], [f"cannot be used: {one_line(error.message, 900)}"])

    def _untried(self) -> list[tuple[str, str]]:
        found = dict.fromkeys((one["kind"], one["name"]) for one in self.page.evaluate("walk.controls()"))
        return [one for one in found if one not in self.tried and not one[1].startswith(PASSED_OVER)]

    def _find(self, kind: str, name: str) -> Locator:
        found = [
            one for one in self.page.evaluate("walk.controls()") if (one["kind"], one["name"]) == (kind, name)
        ]
        return self.page.locator(f'[data-walk="{found[0]["number"]}"]')

    def _rest(self, *, finished: bool = False) -> None:
        """Wait for the run's end, or else pause it, so that no frame is taken for an answer."""
        playing = button(self.page, "play").and_(self.page.locator("[data-icon=pause]"))
        if finished:
            with suppress(Error):
                playing.wait_for(state="detached", timeout=30_000)
        elif playing.count():
            playing.dispatch_event("click")
        self.page.wait_for_timeout(150)
        self.page.wait_for_function("!walk.isWorking()", timeout=90_000)

    def _move(self, name: str, act: Callable[[], object]) -> Iterator[Move]:
        self.page.evaluate("walk.watch()")
        act()
        answer = self.page.evaluate("walk.answered")
        self._rest()
        faults, self.errors[:] = self.errors + self.page.evaluate("walk.faults()"), []
        if answer or faults:  # a control that is at that end already asks nothing of the server
            seconds, progress = answer or (0, None)
            yield Move(name, seconds, progress, self.page.evaluate("walk.refusals()"), faults)

    def _choice(self, name: str, find: Callable[[], Locator]) -> Iterator[Move]:
        def option(number: int) -> Locator:
            return find().locator("[role=tab], button[role=radio], label").nth(number)

        states = find().evaluate(
            "(group) => [...group.querySelectorAll('[role=tab], button[role=radio], input')]"
            ".map((one) => one.checked || [one.ariaChecked, one.ariaSelected].includes('true'))"
        )
        for number in sorted(range(len(states)), key=states.__getitem__):  # the first choice again, at last
            yield from self._move(option(number).inner_text(), option(number).click)
            yield from self._revealed()

    def _list(self, name: str, find: Callable[[], Locator]) -> Iterator[Move]:
        options, before = self.page.get_by_role("option"), find().input_value()
        for wanted in (options.first, options.last, self.page.get_by_role("option", name=before, exact=True)):
            find().scroll_into_view_if_needed()
            self.page.wait_for_timeout(200)  # scrolling would close the list
            find().click()
            yield from self._move(f"{name}: {wanted.inner_text()}", wanted.click)
            yield from self._revealed()

    def _slider(self, name: str, find: Callable[[], Locator]) -> Iterator[Move]:
        track = find().locator("xpath=ancestor::*[@data-testid='stSlider']")
        x, y, width = find().evaluate("(input) => walk.thumb(input)")
        for end, place in {"low": 0, "high": width, "back": x}.items():
            find()
            position: Position = {"x": min(max(place, 7), width - 7), "y": y}
            yield from self._move(f"{name}: {end}", partial(track.click, position=position))

    def _number(self, name: str, find: Callable[[], Locator]) -> Iterator[Move]:
        yield from self._type(name, find, [find().get_attribute(end) or "" for end in ("min", "max")])

    def _text(self, name: str, find: Callable[[], Locator]) -> Iterator[Move]:
        yield from self._type(name, find, ["", LONG_TEXT])

    def _type(self, name: str, find: Callable[[], Locator], texts: list[str]) -> Iterator[Move]:
        for text in [*texts, find().input_value()]:
            find().fill(text)
            yield from self._move(f"{name}: {text[:12]}", partial(self.page.keyboard.press, "Tab"))

    def _toggle(self, name: str, find: Callable[[], Locator]) -> Iterator[Move]:
        for _ in range(2):
            yield from self._move(name, find().click)
            yield from self._revealed()

    def _fold(self, name: str, find: Callable[[], Locator]) -> Iterator[Move]:
        yield from self._move(name, find().click)

    def _menu(self, name: str, find: Callable[[], Locator]) -> Iterator[Move]:
        find().click()
        yield from self._revealed()
        self.page.keyboard.press("Escape")

    def _button(self, name: str, find: Callable[[], Locator]) -> Iterator[Move]:
        yield from self._move(name, find().click)

    def _revealed(self) -> Iterator[Move]:
        self.page.wait_for_timeout(200)
        if self._untried():
            yield from self.moves()
