format: 1
lab: markov
title: One table, and what follows from it
steps:
  - question: Sun follows sun with probability 0.8. It is sunny today. The chance of sun in two days is…
    choices:
      - 0.8 × 0.8 = 0.64
      - more than 0.64
      - less than 0.64
    answer: 2
    claim: after_two > after_one ** 2
    explanation: >-
      It is **{after_two:.3f}**. Sun, sun, sun accounts for 0.64, but the weather can also leave and come
      back. Adding up every state in between is a matrix product.
    formula: P(x_{t+2} \mid x_t) = \sum_{x_{t+1}} P(x_{t+2} \mid x_{t+1})\,P(x_{t+1} \mid x_t)

  - question: How much does today's weather say about the weather in 20 days?
    choices:
      - Almost nothing
      - 'A little: sun stays likelier after sun'
      - As much as about tomorrow
    answer: 1
    setup:
      markov.tab: matrix
      markov.power: 20
    claim: gap < 0.001
    explanation: >-
      In the tab below, the rows of P²⁰ differ from one distribution by at most **{gap:.1g}**. The chain has
      forgotten its start, and is sunny {long_run:.0%} of the time whatever came first.
    formula: \pi P = \pi

  - question: >-
      A week of weather is given a probability twice: from the first day forwards, and from the last day
      backwards. The two are…
    choices:
      - equal
      - larger forwards, since causes come first
      - unrelated
    answer: 1
    setup:
      markov.tab: backwards
    claim: abs(forwards - backwards) < 1e-9
    explanation: >-
      Both are **{forwards:.3g}**, though their factors differ. The chain rule holds in any order. We go
      forwards only because that direction is usually easier to model.
    formula: \prod_t P(x_t \mid x_{<t}) = \prod_t P(x_t \mid x_{>t})

  - question: >-
      Someone now and then swaps two biased coins, and you see only the tosses. To tell which coin made a
      toss, do later tosses help?
    choices:
      - No, the future cannot matter
      - 'Yes'
    answer: 2
    setup:
      markov.tab: hidden-states
    claim: smoothed > filtered > single
    explanation: >-
      One toss names the coin {single:.0%} of the time, the tosses so far {filtered:.0%}, and all of them
      **{smoothed:.0%}**. Later tosses are evidence about the same coin. A bidirectional network gains in this
      way, and for the same reason cannot forecast.
