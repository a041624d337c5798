format: 1
title: 一次“软”查找
steps:
  - translates: "4e0a8cb2"
    question: 要预测某个 x 处的 y，可以取所有值的简单平均，也可以按各点的 x 离得多近来加权。加权会……
    choices:
      - 没什么区别
      - 让误差减少一半以上
    explanation: 误差从 {baseline_average:.2f} 降到 **{error:.2f}**。这已经是注意力了：要问的 x 是查询，每个点的 x 是键，它的 y 是值。

  - translates: "de315b61"
    question: 现在让宽度 h 从一个很宽的核开始学习。训练会使它……
    choices:
      - 变宽
      - 变窄，但不到零
      - 变成零，让每个点预测它自己
    explanation: 它最后是 **{width:.2f}**，大约由 {keys:.0f} 个键分担权重。每个点只能由其他点来预测；如果能看见自己，宽度为零就会完美地拟合噪声。

  - translates: "0927c8ba"
    question: 查询和键各有 256 个随机特征，直接用点积打分。softmax 会……
    choices:
      - 把权重均匀分开
      - 几乎全给一个键
    explanation: 一个键纯靠运气就拿走了 **{plain:.0%}**，因为分数的标准差有 {spread:.0f}。这么肯定的 softmax 几乎传不回梯度。除以 √d 之后，最大的权重是 {scaled:.0%}。
