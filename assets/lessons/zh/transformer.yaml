format: 1
title: 每个部件有什么用
steps:
  - translates: "4b570d6c"
    question: 一个 Transformer 学习把字母倒着写。去掉位置编码之后，它的表现会……
    choices:
      - 明显下降
      - 几乎不变
    explanation: BLEU 从 {heldout_bleu:.0f} 降到 **{control_bleu:.0f}**，见下方的标签页。注意力对值求和时不分先后。没有位置，编码器看到的只是一袋字母。

  - translates: "b03df750"
    question: 回到法语翻译，去掉解码器的因果掩码。它的损失和 BLEU 会……
    choices:
      - 都变差
      - 都变好
      - 损失很低，BLEU 却很差
    explanation: 它的留出损失只有 {control_loss:.2g}，BLEU 却是 **{control_bleu:.0f}**，而原来是 {heldout_bleu:.0f}。训练时它能读到本该预测的那个词；真正翻译时，那个词还不存在。

  - translates: "cae10fd2"
    question: 把训练好的编码器的八个头关掉一个。译文会……
    choices:
      - 大体不受影响
      - 彻底坏掉
    explanation: 样本上的 BLEU 从 {intact:.0f} 变成 **{silenced:.0f}**。各个头的作用有重叠，残差通路还能绕过它们。醒目的热图只说明一个头在看哪里，不说明模型需要它。试着找一个真正少不了的头。

  - translates: "277c122c"
    question: 某个词元的所有特征都增加了 8。在哪种规范化下，其他词元会跟着变？
    choices:
      - 层规范化
      - 批量规范化
      - 两种都会
    explanation: 在批量规范化下它们最多变动 **{batch_moved:.2f}**，在层规范化下是 {layer_moved:.2f}，因为后者只看一个词元。所以它不受填充影响，逐个词元解码时也照样可用。
