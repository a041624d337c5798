format: 1
title: 从一个句子到另一个句子
steps:
  - translates: "67fbb3d4"
    question: 模型只见过整句和它们的译文。写出一个词时，它有多大比例在看对应的英文词？
    choices:
      - 大约三分之一
      - 大约三分之二
      - 超过 90%
    explanation: 比例是 **{heldout_alignment:.0%}**，BLEU 达到 {heldout_bleu:.0f}，而查词典只有 {baseline_word_by_word:.0f}。没有人教它对齐；看对的词只不过是降低损失最省力的办法。

  - translates: "edd51c76"
    question: 两个模型学习把字母倒着写，一个有注意力，一个没有。注意力帮助最大的是……
    choices:
      - 短字符串
      - 长字符串
      - 两者一样
    explanation: 在最短的字符串上，它带来 {short_gain:+.0f} BLEU，在最长的上是 **{long_gain:+.0f}**，见下方的标签页。没有注意力，再长的输入也只能挤过同一个状态。

  - translates: "2800803e"
    question: 训练时，解码器读的是到目前为止的正确译文。改成读它自己写的词之后，一个训练到一半的模型写对的词会……
    choices:
      - 更少
      - 一样多
      - 更多
    explanation: 在第 {forcing_step:.0f} 步，读正确译文时写对 {forced:.0%}，读自己的输出时是 **{free:.0%}**。它从没在自己的错误上训练过，所以一步走错，后面就被带偏。这和序列预测实验中的漂移是一回事。
