"""Who is here: the cookies by which a browser is known, and the tabs that are open."""

from collections import Counter

COOKIE, PASS = "seqlab_visitor", "seqlab_pass"

tabs = Counter[str]()  # by visitor
