format: 1
title: 从上下文得到词义
steps:
  - translates: "eb1300ce"
    question: 跳元模型只学习猜测哪些词会出现在附近。*three* 的最近邻会是……
    choices:
      - 跟在它后面的词，如 *years*
      - 其他数词
      - 拼写相近的词，如 *there*
    explanation: 它们是 {neighbours}。上下文相同的词，需要相同的向量才能预测这些上下文。所以能够互相替换的词最终会靠在一起。

  - translates: "085f5d70"
    question: 下面哪个词与 *increase*（增加）最相似？
    choices:
      - decrease（减少）
      - growth（增长）
      - ocean（海洋）
    explanation: 是 {most_alike}，余弦为 **{cosine:.2f}**，而一般的词是 {typical:.2f}。反义词能放进同样的句子。这些向量衡量的是用法，它和词义并不完全是一回事。

  - translates: "399f84ef"
    question: 从 *france* 走到 *french*，再从 *spain* 出发走同样的一步。最近的词会是……
    choices:
      - madrid
      - portugal
      - spanish
    explanation: 是 {answer}。两对词的上下文以同样的方式不同，所以它们相差的向量也几乎一样。这个例子是挑过的：在 Google 的标准类比题上，这次训练只答对 {analogy:.0%}。

  - translates: "1248117a"
    question: softmax 要给词表里的每个词打分。用一棵由二选一构成的树，到达任何一个词需要……
    choices:
      - 差不多同样多的步数
      - 大约是词数的 log₂
    explanation: 有 {words:.0f} 个词时，一个词元平均要做 **{decisions:.1f}** 次选择，越常见的词越少。十万个词也最多只要 17 次左右。负采样是避开求和的另一种办法。
