"""Words that SeqLab never picks by itself for a classroom's wall. Counts and scores still include them."""

import codecs
import re

# Slurs and swearing, in ROT13 so that this file can be projected too.
STEMS = (
    "avtt|arteb|arterff|zhyngg|qnexvr|qnexl|puvanz|pbbyvr|fnintr|fdhnj|erqfxva|zbatbyvna|zbatbybvq|"
    "shpx|fuvg|phag|ovgpu|juber|fyhg|snttbg|onfgneq|ergneq|encvfg|cbea"
)
WORDS = (
    "puvax|puvaxf|wnc|wncf|tbbx|tbbxf|xvxr|xvxrf|jrgonpx|jrgonpxf|snt|sntf|"
    "encr|encrq|encvat|qvpx|pbpx|cvff|cvffrq|nff|nffubyr|gvgf|pbyberq|unysoerrq|unysoerrqf|bevragnyf"
)
UNSUITABLE = re.compile(
    rf"\b(?:{codecs.decode(STEMS, 'rot13')}|(?:{codecs.decode(WORDS, 'rot13')})\b)", re.IGNORECASE
)


def is_suitable(text: str) -> bool:
    return UNSUITABLE.search(text) is None
