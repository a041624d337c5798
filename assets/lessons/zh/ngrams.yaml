format: 1
title: 计数能走多远
steps:
  - translates: "88c3f11c"
    question: 一个模型用原始计数，根据前四个字母预测下一个。在它没读过的文本上，困惑度是……
    choices:
      - 接近 1
      - 大约 4
      - 无穷大
    explanation: 它在训练文本上是 {train:.2f}。但留出部分有 **{unseen:.1%}** 的五元组从未出现过，而只要有一个概率为 0，整个困惑度就是无穷大。

  - translates: "20f2879c"
    question: 平滑会分给没见过的 n 元组一些概率。上下文为六个字母时，这些概率最好从哪里来？
    choices:
      - 每个字母本身的频率（拉普拉斯）
      - 短一级的上下文（Kneser-Ney）
      - 没有区别
    explanation: Kneser-Ney 的困惑度是 **{kneser_ney:.2f}**，拉普拉斯是 {laplace:.2f}。六个字母没见过时，最后五个或四个往往见过，它们比字母本身的频率有用得多。

  - translates: "6bbf9192"
    question: 现在以词为单位，上下文取五个词，不做平滑。它写出的文本会是……
    choices:
      - 胡言乱语
      - 流畅而且是新的
      - 流畅但是抄来的
    explanation: 下方样本的 **{copied:.0%}** 抄自原来的演讲。很长的上下文通常只出现过一次，所以只有一种接法。训练困惑度 {train:.2f} 衡量的是记忆，而不是语言能力。
