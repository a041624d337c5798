"""The scene, frozen for a hand-in."""

from seqlab.labs.choices import spelled
from seqlab.language import _
from seqlab.ui.screen import scene
from seqlab.ui.sharing.hand_in import Picture, Snapshot


def snapshot() -> Snapshot:
    shown = scene()
    settings = {label: reading for label, reading in shown.controls.values() if reading}
    if shown.frame:
        spec = shown.frame.run.spec
        fields = (field for field, value in spec if field not in ("data", "text") and value != "")
        settings |= {
            _(spec.about(field).label): spelled(spec, field, getattr(spec, field)) for field in fields
        }
        settings[_("Training step")] = f"{shown.frame.step:,}"
    figures = [one.figure for one in shown.pictures]
    return Snapshot(
        settings=list(settings.items()),
        headlines=[(label.strip("` "), f"{value}  ({beside})") for label, value, beside in shown.headlines],
        verdict=shown.verdict,
        pictures=[Picture(name=one.title, caption=one.caption, still=one.still()) for one in figures],
    )
