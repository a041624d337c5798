format: 1
lab: translation
title: From one sentence to another
steps:
  - question: >-
      The model sees only whole sentences and their translations. As it writes a word, how often will it look
      at the matching English word?
    choices:
      - About a third of the time
      - About two thirds
      - Over 90%
    answer: 3
    claim: heldout_alignment > 0.9
    explanation: >-
      It does so **{heldout_alignment:.0%}** of the time, and reaches a BLEU of {heldout_bleu:.0f}, against
      {baseline_word_by_word:.0f} for a dictionary. No one taught it the alignment. Looking at the right word
      is simply the easiest way to lower the loss.
    formula: c_t = \sum_j \alpha_{tj}\, h_j

  - question: >-
      Two models learn to write letters backwards, one with attention and one without. Attention will help
      most on…
    choices:
      - short strings
      - long strings
      - both alike
    answer: 2
    setup:
      translation.source: reverse
      translation.tab: score-against-length
    claim: long_gain > short_gain + 10
    explanation: >-
      It is worth {short_gain:+.0f} BLEU on the shortest and **{long_gain:+.0f}** on the longest; see the tab
      below. Without attention, a source of any length must squeeze through one state.
    formula: c = h_T

  - question: >-
      In training, the decoder reads the true words so far. When it must read its own instead, a half-trained
      model gets…
    choices:
      - fewer words right
      - just as many
      - more
    answer: 1
    setup:
      translation.tab: teacher-forcing
    claim: free < forced
    explanation: >-
      At step {forcing_step:.0f} it gets {forced:.0%} right with the true words, and **{free:.0%}** with its
      own. It was never trained on its own mistakes, so one slip misleads the rest. This is the forecasting
      lab's drift again.
