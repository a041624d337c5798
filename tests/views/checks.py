"""What makes a figure false."""

import json
import math
import re
import xml.etree.ElementTree as ET

import altair
import jsonschema

from seqlab.views.charts.base import GREY, off_chart
from seqlab.views.charts.svg import FONT, Drawing, text_width
from seqlab.views.files import Still

VEGA_LITE = jsonschema.Draft7Validator(altair.load_schema())
NUMBER = re.compile(r"(?<![\w.])\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?")
CONSTANTS = {0, 1, 5, 50, 90}  # that sentences name: "the 5-gram", "over 90%"

layouts = set()  # that have been found to fit the schema


def check_caption(figure):
    """Each of its numbers is a fact, to the digits shown."""
    prose = re.sub(r"(`+).*?\1", "", figure.caption)
    assert not re.search(r"\b(nan|inf)\b|\*\*–", prose), prose
    texts = " ".join(fact for fact in figure.facts.values() if isinstance(fact, str))
    known = [
        abs(fact) * scale for fact in figure.facts.values() if isinstance(fact, float) for scale in (1, 100)
    ]
    for written in NUMBER.findall(prose):
        value = float(written.replace(",", ""))
        slack = 0.51 * 10 ** -len(written.partition(".")[2].partition("e")[0])
        is_fact = any(math.isclose(value, fact, rel_tol=0.006, abs_tol=slack) for fact in known)
        assert is_fact or value in CONSTANTS or written.rstrip(",") in texts, (written, prose, figure.facts)


def check_chart(spec):
    """A line may leave its chart only if the page says so, as it does for those that `off_chart` names."""
    if (layout := json.dumps(json.loads(Still.of(spec).content) | {"datasets": {}})) not in layouts:
        layouts.add(layout)
        VEGA_LITE.validate(json.loads(layout))
    named = off_chart(spec)
    for part in spec.get("layer", [spec]):
        encoding, rows = (
            part.get("encoding", {}),
            spec["datasets"][(part.get("data") or spec["data"])["name"]].to_pylist(),
        )
        colours = encoding.get("color", {}).get("scale") or {}
        guides = [
            name
            for name, colour in zip(colours.get("domain", []), colours.get("range", []), strict=False)
            if colour == GREY
        ]
        for axis in "xy":
            domain = (encoding.get(axis, {}).get("scale") or {}).get("domain")
            if isinstance(domain, list) and encoding[axis]["field"] == axis and rows and "name" in rows[0]:
                low, high = domain
                assert math.isfinite(low) and low < high < math.inf, (axis, domain)
                ends = {
                    row["name"]: row[axis] for row in rows if row[axis] is not None and row[axis] == row[axis]
                }
                outside = [
                    name for name, end in ends.items() if not low - 1e-9 <= end <= high * (1 + 1e-9) + 1e-9
                ]
                assert set(outside) <= {*named, *guides}, (axis, domain, ends)


def check_drawing(drawing):
    """No upright label reaches beyond the drawing."""
    for label in ET.fromstring(drawing.svg()).findall("text"):
        if label.text and "transform" not in label.attrib:
            width = text_width(label.text) * float(label.get("font-size", FONT)) / FONT
            left = (
                float(label.get("x"))
                - width * {"start": 0, "middle": 0.5, "end": 1}[label.get("text-anchor")]
            )
            assert left > -4 and left + width < drawing.width + 4, label.text
            assert 0 <= float(label.get("y")) <= drawing.height, label.text


def check_figure(figure):
    check_caption(figure)
    if isinstance(figure.picture, list):
        assert not re.search(r"\bnan\b", str(figure.picture))
    elif isinstance(figure.picture, dict):
        check_chart(figure.picture)
    elif figure.has_still:
        is_drawn = isinstance(figure.picture, Drawing)
        check_drawing(figure.picture if is_drawn else figure.picture.drawing())
