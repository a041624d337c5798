from types import SimpleNamespace

from engine.forecasting.spec import ForecastSpec
from engine.runs.playback import Place, Playback
from seqlab.ui.running.player import IDLE_FRAMES, Pace


def frames(pace, positions, *, trained=None, seed=0):
    """Whether the page counts as idle after each frame."""
    found = []
    for position in positions:
        run = SimpleNamespace(spec=ForecastSpec(seed=seed), points=range(1 + (trained or position)))
        pace.follow(run, Playback(Place(position)), polling=True)
        found.append(pace.idle == IDLE_FRAMES)
    return found


def test_a_page_slows_down_only_while_it_waits_for_the_training():
    pace = Pace()
    assert frames(pace, [0, 1, 1, 1, 2, 3]) == [False] * 6
    assert frames(pace, [3, 3, 3, 4, 5]) == [False, False, True, True, True]
    assert frames(pace, [5], trained=20) == [False]
    assert frames(pace, [6] * 4)[-1]
    assert frames(pace, [6], seed=1) == [False]
