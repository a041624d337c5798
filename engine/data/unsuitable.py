"""Words that do not belong on a classroom's wall.

SeqLab avoids them where it picks an *example*. A *result* is never changed: there a slur is only marked,
and the page blurs it.
"""

import codecs
import re
from collections.abc import Sequence
from itertools import accumulate

# Slurs and obscenities, in ROT13 or as code points, so that this file can be projected too.
SLURS = (
    "avtt(?:re|n|nu)[fm]?|arteb(?:rf|f)?|arterff(?:rf)?|zhynggb(?:rf|f)?|qnex(?:vrf?|l|rlf?)|puvanz[nr]a|"
    "pbbyvrf?|fdhnjf?|erqfxvaf?|zbatbybvqf?|puvaxf?|wncf?|tbbxf?|xvxrf?|fcvpf?|jrgonpxf?|unys-?oerrqf?|"
    "snttbgf?|sntf?|genaa(?:l|vrf)|(?:zbgure)?shpx[n-m]{0,4}|(?:ohyy)?fuvg(?:f|gl)?|phagf?|ovgpu(?:rf)?|"
    "juberf?|fyhgf?|nffubyrf?|aèterf?|aéterffrf?|céqéf?|chgnvaf?|chgrf?|fnybcrf?|raphyér?f?|pbaan(?:eq|ffr)f?"
)
# Ordinary or mild words that still make a poor example.
AWKWARD = (
    "(?:fnintr|zbatbyvna|onfgneq|ergneq|encvfg|cbea|anmv|uvgyre|frk|zreqr|rzzreq|obeqry|pbaarevr|fnynhq|"
    "sbhger|sbhgh|puvnag)[n-m]*|encr|encrq|encvat|qvpx|pbpx|cvff|cvffrq|nff|gvgf|pbyberq|bevragnyf|qnza|"
    "qnzarq|penc|pbaar|puvre|phy|onvfre|onvfr|onvfé|pbhvyyrf|cvffre"
)
CHINESE = "\\u4ed6 ?[\\u5988\\u5abd] ?\\u7684|\\u5a4a ?\\u5b50|\\u9ed1 ?\\u9b3c"
SLUR = re.compile(rf"\b(?:{codecs.decode(SLURS, 'rot13')})\b|{CHINESE}", re.IGNORECASE)
UNSUITABLE = re.compile(
    rf"{SLUR.pattern}|\b(?:{codecs.decode(AWKWARD, 'rot13')})\b|\u6df7 ?\u86cb|\u64cd ?\u4f60", re.IGNORECASE
)
GRIM = re.compile(
    r"\b(?:kill|murder|suicid|bomb|drunk|drug|naked|nude|stupid|idiot|moron|ugly|pregnant|cancer|tortur|"
    r"(?:die|died|dies|dying|dead|death|fat|guns?|shoot|shot|hell|jerk|dumb|slept with|sleep with)\b)",
    re.IGNORECASE,
)


def is_suitable(text: str) -> bool:
    """As an example."""
    return UNSUITABLE.search(text) is None


def is_gentle(text: str) -> bool:
    """Stricter, for a whole sentence that is picked from thousands and stands alone on the wall."""
    return is_suitable(text) and GRIM.search(text) is None


def has_slur(text: str) -> bool:
    return SLUR.search(text) is not None


def in_slurs(tokens: Sequence[str], joint: str) -> list[bool]:
    """Whether each token is part of a slur, which may be spelled over several."""
    spans = [match.span() for match in SLUR.finditer(joint.join(tokens))]
    starts = accumulate((len(token) + len(joint) for token in tokens), initial=0)
    return [
        any(first < start + len(token) and start < end for first, end in spans)
        for token, start in zip(tokens, starts, strict=False)
    ]
