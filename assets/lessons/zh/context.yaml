format: 1
title: 一个词，多个向量
steps:
  - translates: "31ee0f05"
    question: 给 BERT 看一些遮住了部分词的句子。训练片刻之后，它猜中被遮住的词的次数……
    choices:
      - 不比总是猜 *the* 更多
      - 是总猜 *the* 的两倍以上
      - 几乎每次都对
    explanation: 它猜对 **{masked_accuracy:.0%}**，困惑度为 {heldout_perplexity:.0f}，只用词频则是 {baseline_unigram:.0f}。文本本身就是标签，所以数据取之不尽。在下方的标签页里，{length:.0f} 个词元中选中了 {chosen:.0f} 个。

  - translates: "420d196f"
    question: '*The right to vote*（投票的权利）和 *The right time*（合适的时机）用的是同一个词的两种意思。哪些模型会给它两个不同的向量？'
    choices:
      - ELMo、GPT 和 BERT
      - ELMo 和 BERT
      - 只有 BERT
    explanation: 余弦在 ELMo 中是 **{elmo:.2f}**，在 BERT 中是 **{bert:.2f}**，在 GPT 中却是 {gpt:.3f}。GPT 只读左侧，而两句话的开头一样；词义要由后面的内容来决定。

  - translates: "3d4cd60c"
    question: 任务是用 2,048 个有标签的样本判断句子的年代。与简单的词袋相比，我们这个只预训练了片刻的 BERT 会……
    choices:
      - 好得多
      - 差不多，甚至更差
    explanation: 它的准确率是 **{bert_2048:.0%}**，词袋是 {bag_2048:.0%}，从零训练是 {scratch_2048:.0%}。只有 128 个样本时，预训练使它从 {scratch_128:.0%} 变为 {bert_128:.0%}。几秒钟的预训练换不来多少东西；选择“已发布”，看看几天的预训练能换来什么。
