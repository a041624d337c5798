import threading
import time

import pytest

from engine import InputError
from seqlab.ui.running.watching import Watch
from seqlab.ui.serving import drawing


def refuse():
    raise InputError("Stopped.")


@pytest.mark.parametrize(
    ("checks", "due_in", "has_news"),
    [
        ([], 0, False),
        ([lambda: False], 0, False),
        ([lambda: False, lambda: True], 0, True),
        ([lambda: True], 60, False),
        ([refuse], 60, True),
    ],
)
def test_a_page_is_drawn_again_only_for_news_that_is_due(checks, due_in, has_news):
    assert Watch(checks, time.monotonic() + due_in, str).has_news() == has_news


def test_every_request_is_renewed_whatever_the_others_say():
    asked = []
    Watch([lambda: True, lambda: asked.append("second")], time.monotonic() + 60, str).has_news()
    assert asked == ["second"]


def test_a_slow_page_holds_up_no_other(monkeypatch):
    monkeypatch.setattr(drawing, "PATIENCE", 600)
    began, overtaken, seen = threading.Event(), threading.Event(), []

    def slow():
        with drawing.turn():
            began.set()
            seen.append(overtaken.wait(30))

    thread = threading.Thread(target=slow)
    thread.start()
    began.wait()
    with drawing.turn():
        overtaken.set()
    thread.join()
    assert seen == [True]
