format: 1
lab: subwords
title: Spelling with pieces
steps:
  - question: >-
      The words are fast (4 times), faster (3), tall (5) and taller (4). Which two neighbouring letters are
      merged first?
    choices:
      - f + a
      - t + a
      - e + r
    answer: 2
    setup:
      subwords.book: true
      subwords.at.book: 1
    claim: count == 9 and pair == 't + a'
    explanation: >-
      It is {pair}, which occurs **{count:.0f}** times, in *tall* and *taller*. Two other pairs tie with it,
      and the one met first wins. Press *Merge* to go on.

  - question: A word takes about five characters. After 2,000 merges, how many tokens will it take?
    choices:
      - About four
      - About three
      - Under two
    answer: 3
    setup:
      subwords.at.state-of-the-union: 2000
    claim: per_word < 2
    explanation: >-
      A held-out word takes **{per_word:.2f}** tokens, down from {characters:.1f}, with a vocabulary of only
      {size:,.0f}. By Zipf's law, a few merges cover most of any text.
    formula: \text{vocabulary} = \text{characters} + \text{merges}

  - question: No president ever said *unfriendable*. The tokeniser will…
    choices:
      - call it unknown
      - spell it letter by letter
      - cut it into a few pieces
    answer: 3
    setup:
      subwords.at.state-of-the-union: 2000
      subwords.text.state-of-the-union: unfriendable
    claim: 1 < tokens < 7
    explanation: >-
      It becomes {pieces}. Counting alone has found pieces that come close to prefixes and suffixes. Whole
      words would have lost {unseen:.1%} of the held-out text to `<unk>`.
