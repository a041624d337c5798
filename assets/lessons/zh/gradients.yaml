format: 1
title: 沿时间往回走
steps:
  - translates: "349b4a41"
    question: 先给出一个关键符号，再给 64 步噪声。在还没训练的普通 RNN 中，有多少梯度能传回到关键符号？
    choices:
      - 大部分
      - 大约百分之一
      - 不到百万分之一
    explanation: 梯度被乘上了 **{rnn_gradient:.0e}**，那是 64 个小于 1 的因子之积。LSTM 中是 {lstm_gradient:.2g}，因为遗忘门接近 1，因子也就接近 1。

  - translates: "2c7da358"
    question: 现在三个模型一起训练。哪些能学会说出那个关键符号？
    choices:
      - 三个都能
      - GRU 和 LSTM
      - 都不能
    explanation: GRU 答对 **{gru:.0%}**，LSTM 答对 **{lstm:.0%}**；RNN 只有 {rnn:.0%}，而瞎猜是八分之一。它并非存不下这个关键符号，只是没有梯度告诉它该这样做。

  - translates: "0d9b710a"
    question: 刚才门一开始就几乎全开。如果像通常那样从半开起步，LSTM 会……
    choices:
      - 照样学会
      - 和 RNN 一样失败
    explanation: 它只答对 **{lstm:.0%}**。半开的门每一步都把梯度减半。门让长期记忆成为可能，但只有从接近 1 起步，训练才找得到它。

  - translates: "9e374b2c"
    question: 在很短的间隔上，一个 RNN 的步子迈得太大。把每个梯度都裁到固定长度，会……
    choices:
      - 拖慢它
      - 救活它
      - 没有影响
    explanation: 裁剪时答对 **{clipped:.0%}**，不裁剪时是 {unclipped:.0%}，见下方的标签页。一个巨大的梯度就能毁掉之前学到的一切。裁剪保留方向，限制破坏。它对消失的梯度没有帮助。
