"""Function words of English and Chinese: common everywhere, and so saying little about any one text."""

ENGLISH = """
a about after again all also am an and any are as at be because been before being between both but by can
could d did do does each for from had has have he her here him his how i if in into is it its ll m may me
more most must my no nor not now of on only or other our out over re s shall she should so some such t than
that the their them then there these they this those through to under up upon us ve very was we were what
when where which while who whom why will with would you your
"""
CHINESE = """
的 地 得 了 着 过 是 在 有 和 与 及 或 而 但 但是 也 都 就 还 又 才 便 却 很 不 没 没有
我 你 他 她 它 我们 你们 他们 这 那 这个 那个 这样 一 一个 之 其 于 以 为 被 把 从 对 到 向
给 因为 所以 如果 吗 呢 吧 啊 么 什么 上 里 中 要 会 能
"""
STOP_WORDS = frozenset((ENGLISH + CHINESE).split())
