"""Words to try first. They suit the State of the Union; another text may get its commonest."""

from engine.embeddings.space import Words

WORDS = ("navy", "france", "three", "schools", "tax")
ANALOGIES = (
    "he his she her",
    "france french spain spanish",
    "army soldiers navy sailors",
    "is was are were",
    "great greater large larger",
)
FAMOUS = "man king woman queen"  # it needs more text about kings and queens than most corpora have
CHINESE = ("他 他们 我 我们", "他 她 男人 女人", "父亲 母亲 儿子 女儿")
AXES = ("war", "peace", "foreign", "domestic")


def first_word(words: Words) -> str:
    return next((word for word in WORDS if word in words.rows), common_words(words)[0])


def analogies(words: Words, *, famous: bool) -> list[list[str]]:
    """Each is a, b and c. There may be none."""
    known = [
        analogy.split()
        for analogy in ([FAMOUS] if famous else []) + [*ANALOGIES, *CHINESE]
        if {*analogy.split()} <= words.rows.keys()
    ]
    return [analogy[:3] for analogy in known]


def axis_examples(words: Words) -> list[str]:
    return list(AXES) if {*AXES} <= words.rows.keys() else common_words(words)


def common_words(words: Words) -> list[str]:
    return [words.tokens[row] for row in words.notable[:4]]
