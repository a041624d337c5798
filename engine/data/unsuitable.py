"""Words that SeqLab never picks by itself for a classroom's wall. Counts and scores still include them."""

import codecs
import re
from itertools import accumulate

# Slurs and swearing, in ROT13 or as code points, so that this file can be projected too.
STEMS = (
    "avtt|arteb|arterff|zhyngg|qnexvr|qnexl|puvanz|pbbyvr|fnintr|fdhnj|erqfxva|zbatbyvna|zbatbybvq|"
    "shpx|fuvg|phag|ovgpu|juber|fyhg|snttbg|onfgneq|ergneq|encvfg|cbea|anmv|uvgyre|"
    "zreqr|rzzreq|chgnva|obeqry|pbaaneq|pbaanffr|pbaarevr|fnybc|fnynhq|raphy|sbhger|sbhgh|puvnag|aèter|frk"
)
WORDS = (
    "puvax|puvaxf|wnc|wncf|tbbx|tbbxf|xvxr|xvxrf|jrgonpx|jrgonpxf|snt|sntf|"
    "encr|encrq|encvat|qvpx|pbpx|cvff|cvffrq|nff|nffubyr|gvgf|pbyberq|unysoerrq|unysoerrqf|bevragnyf|"
    "qnza|qnzarq|penc|pbaar|chgr|puvre|phy|onvfre|onvfr|onvfé|pbhvyyrf|cvffre|céqé"
)
CHINESE = "\\u4ed6 ?[\\u5988\\u5abd] ?\\u7684|\\u5a4a|\\u6df7 ?\\u86cb|\\u64cd ?\\u4f60"
UNSUITABLE = re.compile(
    rf"\b(?:{codecs.decode(STEMS, 'rot13')}|(?:{codecs.decode(WORDS, 'rot13')})\b)|{CHINESE}", re.IGNORECASE
)
GRIM = re.compile(
    r"\b(?:kill|murder|suicid|bomb|drunk|drug|naked|nude|stupid|idiot|moron|ugly|pregnant|cancer|tortur|"
    r"(?:die|died|dies|dying|dead|death|fat|guns?|shoot|shot|hell|jerk|dumb|slept with|sleep with)\b)",
    re.IGNORECASE,
)


def is_gentle(text: str) -> bool:
    """Stricter, for a whole sentence that is picked from thousands and stands alone on the wall."""
    return is_suitable(text) and GRIM.search(text) is None


def is_suitable(text: str) -> bool:
    return UNSUITABLE.search(text) is None


def veiled(tokens: list[str], joint: str) -> list[str]:
    """A model's own tokens, with a square for each that is part of such a word."""
    ends = list(accumulate(len(token) + len(joint) for token in tokens))
    spans = [match.span() for match in UNSUITABLE.finditer(joint.join(tokens))]
    hidden = [
        any(a < end - len(joint) and end - len(joint) - len(token) < b for a, b in spans)
        for token, end in zip(tokens, ends, strict=True)
    ]
    return ["▪" if hide else token for token, hide in zip(tokens, hidden, strict=True)]
