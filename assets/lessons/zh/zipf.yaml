format: 1
title: 少数常用词与长长的尾巴
steps:
  - translates: "48e97576"
    question: 这些演讲用到两万多个不同的词。最常见的十个词占全文的多少？
    choices:
      - 约 3%
      - 约 10%
      - 超过 25%
    explanation: 十个词就占了 {tokens:,.0f} 个词元中的 **{top_ten:.0%}**。词频按排名的幂次下降，这里 α = {alpha:.2f}，在对数坐标下是一条直线。

  - translates: "5d4d57a7"
    question: 去掉所有出现不到 10 次的词，会损失……
    choices:
      - 很少的词表，很少的文本
      - 大部分词表，但很少的文本
      - 两者的大部分
    explanation: '{distinct:,.0f} 个词只剩下 **{kept:,.0f}** 个，而 `<unk>` 只占全文的 **{unknown:.1%}**。所以模型用一个小词表也够了。'

  - translates: "b100b2f8"
    question: 在两百万个词中，不同的三词组合里只出现一次的占多少？
    choices:
      - 不到三分之一
      - 大约一半
      - 超过四分之三
    explanation: 占 **{triples_once:.0%}**，而单个词是 {once:.0%}。下一句话的大部分都从未出现过，所以语言模型不能只靠计数。

  - translates: "f92c055e"
    question: 把文本量加倍，不同词的数量会……
    choices:
      - 保持不变
      - 增加一半左右
      - 也加倍
    explanation: 它变成 **{growth:.2f} 倍**，而且永远不会停止增长。模型读得再多，也总会遇到新词。子词实验会给出一个办法。
