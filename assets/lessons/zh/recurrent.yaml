format: 1
title: 网络记住了什么
steps:
  - translates: "84517172"
    question: 还没训练时，网络只知道每个字母有多常见。与在 28 个符号中瞎猜相比，它的困惑度……
    choices:
      - 一样
      - 低一些
      - 接近 1
    explanation: 困惑度是 **{heldout_perplexity:.1f}**，相当于在这么多个等可能的字母中做选择。（均匀分布是 29，因为它还算上了一个表示未知符号的词元。）点击“播放”，先会看到空格出现，然后是短词。

  - translates: "c3532455"
    question: 短暂训练之后，LSTM 与只看一个字母的二元语法相比如何？
    choices:
      - 更差
      - 差不多
      - 困惑度不到它的一半
    explanation: 它的困惑度是 **{heldout_perplexity:.2f}**，二元语法是 {baseline_bigram:.1f}，可见它的状态里存着好几个字母。五元语法是 {baseline_kneser_ney:.2f}：做得好的计数，几秒钟内很难超过。

  - translates: "4394a8ca"
    question: 这段文本中的每个括号都会闭合，但没有人告诉网络这一点。会有某一个单元学会记录括号是否开着吗？
    choices:
      - 会
      - 不会，这个信息分散在所有单元里
    explanation: 在下方的标签页里，最好的单元与“是否在括号内”的相关系数是 **{correlation:.2f}**，一般的单元只有 {typical:.2f}。知道这一点有助于预测下一个字母，而接近 1 的遗忘门能把它保存很久。

  - translates: "d0ee6948"
    question: 让一个双向网络学习预测下一个字母。它在留出部分的困惑度会……
    choices:
      - 接近 1，而且写得很好
      - 接近 1，但写出来的是乱码
      - 比之前略好
    explanation: 它的困惑度是 **{cheat:.2f}**，因为反向的那一遍已经读到了答案。写作时没有答案可读，见下方的标签页。把要预测的字母遮住后，它老老实实地得到 {filler:.2f}。这正是 BERT 的思路。
