format: 1
lab: word-vectors
title: Meaning from company
steps:
  - question: >-
      Skip-gram only learns to guess which words stand near each other. The nearest neighbours of *three* will
      be…
    choices:
      - words that follow it, such as *years*
      - other numbers
      - words spelled like it, such as *there*
    answer: 2
    setup:
      vectors.word.state-of-the-union: three
    claim: nearest_1 in ('two', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten', 'twelve')
    explanation: >-
      They are {neighbours}. Words that keep the same company need the same vector to predict it. So words end
      up close when one could stand in for the other.
    formula: P(o \mid c) \propto \exp(u_o^\top v_c)

  - question: Which of these will be most like *increase*?
    choices:
      - decrease
      - growth
      - ocean
    answer: 1
    setup:
      vectors.word.state-of-the-union: increase
      vectors.word.state-of-the-union.others: decrease growth ocean
      vectors.tab: similarity
    claim: most_alike == 'decrease'
    explanation: >-
      It is {most_alike}, with a cosine of **{cosine:.2f}**, where a typical word has {typical:.2f}. Opposites
      fit in the same sentences. These vectors measure use, which is not quite meaning.
    formula: \cos(x, y) = \frac{x^\top y}{\lVert x \rVert\, \lVert y \rVert}

  - question: >-
      Take the step from *france* to *french*, and take it again from *spain*. The nearest word will be…
    choices:
      - madrid
      - portugal
      - spanish
    answer: 3
    setup:
      vectors.tab: analogy
      vectors.word.state-of-the-union.a: france
      vectors.word.state-of-the-union.b: french
      vectors.word.state-of-the-union.c: spain
    claim: answer == 'spanish'
    explanation: >-
      It is {answer}. The two pairs differ in their company in the same way, so they differ by nearly the same
      vector. This example is a good one: of Google's standard analogies, this run answers only {analogy:.0%}.
    formula: d \approx b - a + c

  - question: >-
      A softmax scores every word of the vocabulary. A tree of two-way decisions can reach any of them in…
    choices:
      - about as many steps
      - about log₂ of that many
    answer: 2
    setup:
      vectors.mode: workings
      vectors.workings: huffman-tree
    claim: decisions < 0.5 * words
    explanation: >-
      With {words:.0f} words, a token takes **{decisions:.1f}** decisions on average, and common words take
      fewest. For 100,000 words it would be at most about 17. Negative sampling is the other way to avoid the
      sum.
    formula: P(w \mid c) = \prod_{n \in \text{path}} \sigma(\pm u_n^\top v_c)
