format: 1
title: 计数能评判什么
steps:
  - translates: "af958b08"
    question: 参考译文是 *the cat is on the mat*。*the the the the the the* 的每个词都出现在其中。它的一元语法精确度是……
    choices:
      - 6/6
      - 2/6
      - 1/6
    explanation: 是 **{p1:.2f}**。参考译文里 *the* 只有两个，所以六个里只有两个算数。这叫作裁剪。

  - translates: "56b31fd0"
    question: '*the cat* 里没有任何错误，每个 n 元语法都匹配。它的 BLEU 是……'
    choices:
      - '100'
      - 大约 50
      - 不到 20
    explanation: 是 **{standard_bleu:.1f}**。只看精确度会奖励少说话，所以过短的译文要打折扣，这里乘的是 {penalty:.3f}。

  - translates: "c449e7bf"
    question: 一个译文多了一个词 *not*，意思完全相反。它的 BLEU 会……
    choices:
      - 接近 0
      - 超过 60
    explanation: 它得到 **{standard_bleu:.1f}**，而侧栏里那个意思正确、措辞不同的例子得 0 分。BLEU 只数相同的词，不懂意思。在成千上万个句子上，它能较好地给系统排名；对单个句子则说明不了什么。
