format: 1
lab: bleu
title: What counting can judge
steps:
  - question: >-
      The reference is *the cat is on the mat*. Every word of *the the the the the the* occurs in it. Its
      unigram precision is…
    choices:
      - 6/6
      - 2/6
      - 1/6
    answer: 2
    setup:
      bleu.hypothesis: the the the the the the
      bleu.references: the cat is on the mat
      bleu.k: 1
    claim: abs(p1 - 1 / 3) < 1e-9
    explanation: >-
      It is **{p1:.2f}**. The reference has *the* twice, so only two of the six count. This is called
      clipping.
    formula: p_n = \frac{\sum_g \min(\text{count}_g,\ \text{allowed}_g)}{\sum_g \text{count}_g}

  - question: '*the cat* has nothing wrong in it: every n-gram matches. Its BLEU will be…'
    choices:
      - '100'
      - about 50
      - under 20
    answer: 3
    setup:
      bleu.hypothesis: the cat
      bleu.references: the cat is on the mat
      bleu.k: 2
      bleu.tab: brevity-penalty
    claim: p1 == 1 and standard_bleu < 20
    explanation: >-
      It is **{standard_bleu:.1f}**. Precision alone would reward saying little, so a translation that is too short
      is scaled down, here by {penalty:.3f}.
    formula: \mathrm{BP} = \exp\min\big(0,\ 1 - \mathrm{len}_\text{ref} / \mathrm{len}_\text{hyp}\big)

  - question: A translation adds one word, *not*, and so means the opposite. Its BLEU will be…
    choices:
      - near 0
      - over 60
    answer: 2
    setup:
      bleu.hypothesis: the dog did not bite the boy in the park .
      bleu.references: the dog did bite the boy in the park .
    claim: standard_bleu > 60
    explanation: >-
      It scores **{standard_bleu:.1f}**, while *Right, in other words* in the sidebar scores 0. BLEU counts shared
      words and knows no meaning. It ranks systems fairly well over thousands of sentences, and says little
      about one.
