format: 1
title: 最好的词与最好的句子
steps:
  - translates: "68520830"
    question: 贪心搜索每一步都取最可能的词元。这样能得到最可能的序列吗？
    choices:
      - 能，总是可以
      - 不一定
    explanation: 贪心得到 {greedy}，概率为 {greedy_p:.3f}。宽度为 2 的束还保留了次优的分支，找到了 {beam}，概率是 **{beam_p:.3f}**。较差的词元通向了更好的未来。

  - translates: "7eeb7d09"
    question: 把束加宽，并且只按概率给完成的序列排名。获胜的序列往往会……
    choices:
      - 很短
      - 很长
    explanation: 没有序列能胜过 {beam}，它的长度为 **{length:.0f}**。每多一个词元，概率就乘上一个小于 1 的数，所以早点结束更划算。把 ln P 除以长度的 α 次方可以弥补这一点，调大 α 试试。

  - translates: "1dd0f72f"
    question: 在真正的翻译模型上，宽度为 4 的束比贪心搜索贵多少？
    choices:
      - 最多大约 4 倍
      - 大约 16 倍
      - 几百万倍
    explanation: 它给 **{beam_cost:,.0f}** 个扩展打了分，贪心是 {greedy_cost:,.0f} 个。若要试遍所有序列，那是一个 {digits:.0f} 位数。束搜索买到了反悔的机会，代价只随宽度线性增长。
