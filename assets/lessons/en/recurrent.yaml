format: 1
lab: recurrent
title: What a network remembers
steps:
  - question: >-
      Before any training, the network knows only how common each letter is. Against blind guessing among the
      28 symbols, its perplexity is…
    choices:
      - the same
      - somewhat lower
      - near 1
    answer: 2
    step: 0
    claim: 14 < heldout_perplexity < 23
    explanation: >-
      It is **{heldout_perplexity:.1f}**: as unsure as if it were choosing among that many equally likely
      letters. (*Uniform* is 29, since it also counts one token for anything unknown.) Press *Play*, and watch spaces come first, then short words.
    formula: H_t = \tanh(X_t W_{xh} + H_{t-1} W_{hh} + b)

  - question: After its short training, how does the LSTM compare with a bigram, which sees one letter?
    choices:
      - Worse
      - About the same
      - Under half the perplexity
    answer: 3
    claim: heldout_perplexity < 0.5 * baseline_bigram
    explanation: >-
      It scores **{heldout_perplexity:.2f}** against the bigram's {baseline_bigram:.1f}, so its state holds
      several letters. The 5-gram scores {baseline_kneser_ney:.2f}: good counting is hard to beat in seconds.
    formula: C_t = F_t \odot C_{t-1} + I_t \odot \tilde C_t

  - question: >-
      In this text every bracket closes again. No one tells the network so. Will a single unit come to track
      whether a bracket is open?
    choices:
      - 'Yes'
      - No, that is spread over all units
    answer: 1
    setup:
      recurrent.source: brackets
      recurrent.tab: find-unit
      recurrent.feature: brackets
    claim: correlation > 2 * typical and correlation > 0.5
    explanation: >-
      In the tab below, the best unit has a correlation of **{correlation:.2f}** with being inside a bracket;
      a typical one has {typical:.2f}. Knowing this helps to predict the next letter, and a forget gate near 1
      can hold it for long.

  - question: A bidirectional network is trained to predict the next letter. Its held-out perplexity will be…
    choices:
      - near 1, and it will write well
      - near 1, and it will write rubbish
      - a little better than before
    answer: 2
    setup:
      recurrent.tab: bidirectional-trap
    claim: cheat < 1.3
    explanation: >-
      It scores **{cheat:.2f}**, because its backward pass has already read the answer. When it writes there
      is no answer to read; see the tab below. With the letter hidden it scores {filler:.2f}, honestly. That
      is BERT's idea.
