format: 1
lab: ngrams
title: How far counting goes
steps:
  - question: >-
      A model predicts each letter from the four before it, by raw counts. On text that it has not read, its
      perplexity is…
    choices:
      - near 1
      - about 4
      - infinite
    answer: 3
    setup:
      ngrams: {order: 5, smoothing: none}
    claim: heldout > 1e30
    explanation: >-
      On its training text it scores {train:.2f}. But **{unseen:.1%}** of the held-out 5-grams were never
      seen, and a single probability of 0 makes the whole perplexity infinite.
    formula: \exp\Big(-\frac{1}{T}\sum_t \ln P(x_t \mid h_t)\Big)

  - question: >-
      Smoothing gives unseen n-grams some probability. For a context of six letters, which is the better
      source of it?
    choices:
      - How common each letter is (Laplace)
      - The next shorter context (Kneser-Ney)
      - It makes no difference
    answer: 2
    setup:
      ngrams: {order: 7}
    claim: kneser_ney < 0.9 * laplace
    explanation: >-
      Kneser-Ney scores **{kneser_ney:.2f}** and Laplace {laplace:.2f}. When six letters are new, the last
      five or four are usually not, and they say far more than the letter's own frequency.
    formula: P(w \mid h) = \frac{n(h, w) - D + \gamma(h)\,P(w \mid h')}{n(h)}

  - question: Now by word, with a context of five words and no smoothing. The text that it writes will be…
    choices:
      - nonsense
      - fluent and new
      - fluent and copied
    answer: 3
    setup:
      ngrams: {order: 6, unit: words, smoothing: none, vocabulary: 10000}
      ngrams.tab: write
      ngrams.context.state-of-the-union: it is the duty of
    claim: copied > 0.9
    explanation: >-
      **{copied:.0%}** of the sample below is copied from the speeches. A long context has usually been seen
      just once, so there is only one way to go on. Its training perplexity of {train:.2f} measures memory,
      not language.
