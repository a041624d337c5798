format: 1
lab: zipf
title: A few words, and a long tail
steps:
  - question: >-
      These speeches use over 20,000 different words. What share of the text do the ten commonest make up?
    choices:
      - About 3%
      - About 10%
      - Over 25%
    answer: 3
    claim: top_ten > 0.25
    explanation: >-
      Ten words make **{top_ten:.0%}** of {tokens:,.0f}. Counts fall as a power of the rank, here with α =
      {alpha:.2f}, which is a straight line on log axes.
    formula: n_i \propto i^{-\alpha}

  - question: Drop every word that occurs fewer than 10 times. That loses…
    choices:
      - little of the vocabulary, and little of the text
      - most of the vocabulary, but little of the text
      - most of both
    answer: 2
    setup:
      zipf.tab: from-text-to-ids
      zipf.min_count: 10
    claim: kept < 0.5 * distinct and unknown < 0.05
    explanation: >-
      Only **{kept:,.0f}** of {distinct:,.0f} words are left, yet `<unk>` stands for just **{unknown:.1%}** of
      the text. That is why a model can afford a small vocabulary.

  - question: In two million words, what share of the different word triples occurs only once?
    choices:
      - Under a third
      - About half
      - Over three quarters
    answer: 3
    setup:
      zipf.tab: top-n-grams
    claim: triples_once > 0.75
    explanation: >-
      **{triples_once:.0%}** do, against {once:.0%} of single words. Most of the next sentence has never been
      seen before, so a language model cannot live on counts alone.

  - question: Read twice as much text. The number of different words will…
    choices:
      - stay the same
      - grow by about half
      - double
    answer: 2
    setup:
      zipf.tab: vocabulary-growth
    claim: 1.25 < growth < 1.7
    explanation: >-
      It grows **{growth:.2f} times**, and never levels off. However much a model has read, it will meet new
      words. The subwords lab shows a way out.
    formula: V \propto n^{\beta}
