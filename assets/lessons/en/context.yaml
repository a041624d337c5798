format: 1
lab: context
title: One word, many vectors
steps:
  - question: >-
      BERT is shown sentences with some words hidden. After a few seconds of training, it will guess a hidden
      word…
    choices:
      - no more often than always saying *the*
      - over twice as often
      - nearly always
    answer: 2
    setup:
      context.mode: pretraining
      context.bert.tab: masking
    claim: 0.16 < masked_accuracy < 0.5
    explanation: >-
      It is right **{masked_accuracy:.0%}** of the time, with a perplexity of {heldout_perplexity:.0f} against
      {baseline_unigram:.0f} for word counts. The text is its own label, so there is no end of data. In the
      tab below, {chosen:.0f} of {length:.0f} tokens are chosen.
    formula: L = -\frac{1}{|M|} \sum_{t \in M} \ln P(x_t \mid \tilde x)

  - question: >-
      *The right to vote* and *The right time* use one word in two senses. Which models give it two different
      vectors?
    choices:
      - ELMo, GPT and BERT
      - ELMo and BERT
      - Only BERT
    answer: 2
    claim: gpt > 0.9999 and max(elmo, bert) < 0.99
    explanation: >-
      The cosine is **{elmo:.2f}** in ELMo and **{bert:.2f}** in BERT, but {gpt:.3f} in GPT. GPT reads only
      the left, and both sentences begin alike. The sense is settled by what follows.

  - question: >-
      The task is to date a sentence from 2,048 labelled examples. Against a plain bag of words, our briefly
      pretrained BERT will be…
    choices:
      - far better
      - about level, or worse
    answer: 2
    setup:
      context.mode: transfer
      context.rivals: [bert, scratch]
    claim: bert_2048 < bag_2048 + 0.03
    explanation: >-
      It scores **{bert_2048:.0%}** against {bag_2048:.0%}, and {scratch_2048:.0%} from scratch. With 128
      examples, pretraining takes it from {scratch_128:.0%} to {bert_128:.0%}. Seconds of pretraining buy
      little. Choose *Published* to see what days of it buy.
