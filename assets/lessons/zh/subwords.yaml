format: 1
title: 用片段来拼写
steps:
  - translates: "c32d1d6e"
    question: 语料中的词是 fast（4 次）、faster（3 次）、tall（5 次）和 taller（4 次）。最先合并的是哪两个相邻的字母？
    choices:
      - f + a
      - t + a
      - e + r
    explanation: 是 {pair}，它在 *tall* 和 *taller* 中共出现 **{count:.0f}** 次。另有两对与它并列，先遇到的获胜。点击“合并”可以继续。

  - translates: "55f4a220"
    question: 一个词大约有五个字符。合并 2,000 次之后，它平均占几个词元？
    choices:
      - 大约四个
      - 大约三个
      - 不到两个
    explanation: 留出的词平均占 **{per_word:.2f}** 个词元，原来是 {characters:.1f} 个，而词表只有 {size:,.0f} 项。根据齐普夫定律，少量的合并就能覆盖大部分文本。

  - translates: "78c54d11"
    question: 没有哪位总统说过 *unfriendable*。分词器会……
    choices:
      - 把它当作未知词
      - 逐个字母拼出来
      - 把它切成几个片段
    explanation: 它变成了 {pieces}。仅靠计数，就找到了接近前缀和后缀的片段。如果以整词为单位，留出文本的 {unseen:.1%} 会变成 `<unk>`。
