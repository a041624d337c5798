format: 1
lab: attention
title: A soft look-up
steps:
  - question: >-
      To predict y at some x, take the plain average of all the values. Or weight them by how near their x is.
      Weighting will…
    choices:
      - make little difference
      - cut the error by more than half
    answer: 2
    setup:
      attention.pooling: fixed
      attention.width: 0.3
    claim: error < 0.5 * baseline_average
    explanation: >-
      The error falls from {baseline_average:.2f} to **{error:.2f}**. That is attention already: the x that
      you ask about is the query, each point's x is a key, and its y is a value.
    formula: f(x) = \sum_i \operatorname{softmax}_i\!\Big(-\frac{(x - x_i)^2}{2h^2}\Big)\, y_i

  - question: Now the width h is learned, starting from a wide kernel. Training will make it…
    choices:
      - wider
      - narrower, but not zero
      - zero, so that each point predicts itself
    answer: 2
    claim: 0.03 < width < 0.7
    explanation: >-
      It ends at **{width:.2f}**, where about {keys:.0f} keys share the weight. Each point is predicted from
      the others alone. If it could see itself, a width of zero would fit the noise perfectly.

  - question: >-
      Queries and keys have 256 random features, and are scored by their plain dot product. The softmax will…
    choices:
      - spread the weight evenly
      - give nearly all of it to one key
    answer: 2
    setup:
      attention.tab: why-divide-by-root-d
      attention.d: 256
    claim: plain > 0.85 and scaled < 0.6
    explanation: >-
      One key takes **{plain:.0%}**, by luck alone, since the scores have a spread of {spread:.0f}. So sure a
      softmax passes almost no gradient. Divided by √d, the largest weight is {scaled:.0%}.
    formula: a(q, k) = q^\top k / \sqrt{d}
