import pytest

import engine
from engine.runs.playback import Place, Play, Playback, Progress, Seek, Tick, transition

UNSTARTED, TRAINING, FINISHED = Progress(-1, False), Progress(5, False), Progress(5, True)
TABLE = {
    "nothing moves before the first checkpoint": (Place(), Tick(9), UNSTARTED, Place()),
    "the first picture stays for a frame": (Place(), Tick(9), TRAINING, Place(0, True, 9)),
    "a frame later it moves on": (Place(0, True, 9), Tick(9.25), FINISHED, Place(1, True, 9.25)),
    "an early poll does not": (Place(0, True, 9), Tick(9.1), FINISHED, Place(0, True, 9)),
    "a late poll skips nothing": (Place(0, True, 9), Tick(20), FINISHED, Place(1, True, 20)),
    "a slow page takes larger steps": (Place(0, True, 9), Tick(10, 4), FINISHED, Place(4, True, 10)),
    "but never past the training": (Place(3, True, 9), Tick(10, 4), TRAINING, Place(5, True, 10)),
    "a held page stays": (Place(2, True, 9), Tick(10, 0), FINISHED, Place(2, True, 9)),
    "it waits for the training": (Place(5, True, 9), Tick(10), TRAINING, Place(5, True, 9)),
    "it stops at the end": (Place(4, True, 9), Tick(10), FINISHED, Place(5, False)),
    "a pause stays": (Place(2, False, 9), Tick(10), FINISHED, Place(2, False, 9)),
    "a place ahead of the training waits": (Place(8, False, 9), Tick(10), TRAINING, Place(8, False, 9)),
    "and comes back if the run diverges": (Place(8, False), Tick(10), FINISHED, Place(5, False)),
    "seeking pauses": (Place(2, True, 9), Seek(4), TRAINING, Place(4, False)),
    "playing goes on from a pause": (Place(2, False, 9), Play(), FINISHED, Place(2)),
    "or from the latest checkpoint": (Place(5, False), Play(), TRAINING, Place(5)),
    "or from the start, at the end": (Place(5, False), Play(), FINISHED, Place(0)),
    "a second click on play changes nothing": (Place(2, True, 9), Play(), FINISHED, Place(2, True, 9)),
}


@pytest.mark.parametrize(("before", "event", "progress", "after"), TABLE.values(), ids=TABLE)
def test_the_transition(before, event, progress, after):
    assert transition(before, event, progress) == after


def test_a_playback_shows_every_position_and_belongs_to_its_viewer(monkeypatch):
    monkeypatch.setattr("engine.runs.playback.FRAME_SECONDS", -1)
    run, playing, paused, seen = engine.train("forecast"), Playback(), Playback(), []
    paused.seek(3)
    while playing.playing:
        playing.tick(run)
        paused.tick(run)
        seen.append(playing.position)
    assert (seen, paused.position) == (list(range(len(run.points))), 3)
    playing.play(run)
    assert (playing.position, playing.playing) == (0, True)
