format: 1
lab: beam-search
title: The best word, and the best sentence
steps:
  - question: Greedy search takes the likeliest token at each step. Does that give the likeliest sequence?
    choices:
      - Yes, always
      - Not always
    answer: 2
    setup:
      beam: {width: 2}
    claim: beam_p > greedy_p
    explanation: >-
      Greedy takes {greedy}, with probability {greedy_p:.3f}. A beam of two also keeps the second-best branch,
      and finds {beam} with **{beam_p:.3f}**. A worse token led to a better future.
    formula: P(y) = \prod_t P(y_t \mid y_{<t})

  - question: >-
      Widen the beam, and rank finished sequences by their probability alone. The winner will tend to be…
    choices:
      - short
      - long
    answer: 1
    setup:
      beam: {width: 8, alpha: 0}
    claim: length < 4
    explanation: >-
      Nothing beats {beam}, of length **{length:.0f}**. Every token multiplies the probability by less than 1,
      so stopping early pays. Dividing ln P by a power α of the length makes up for that; raise α and see.
    formula: \text{score} = \frac{1}{L^\alpha} \sum_{t=1}^{L} \ln P(y_t \mid y_{<t})

  - question: On a real translator, a beam of four costs how much more than greedy search?
    choices:
      - At most about 4 times
      - About 16 times
      - Millions of times
    answer: 1
    setup:
      beam.model: translator
      beam: {width: 4}
    claim: greedy_cost < beam_cost < 5 * greedy_cost
    explanation: >-
      It scores **{beam_cost:,.0f}** extensions against {greedy_cost:,.0f}. Trying every sequence would mean a
      number with {digits:.0f} digits. The beam buys a second chance at a price that grows only with its
      width.
    formula: V\,T \;\le\; k\,V\,T \;\ll\; V^T
