format: 1
lab: gradients
title: The way back through time
steps:
  - question: >-
      A key is shown, then 64 steps of noise. In a plain RNN that has not been trained, how much of the
      gradient gets back to the key?
    choices:
      - Most of it
      - About a hundredth
      - Less than a millionth
    answer: 3
    step: 0
    claim: rnn_gradient < 1e-6 and lstm_gradient > 1e-3
    explanation: >-
      It is multiplied by **{rnn_gradient:.0e}**: a product of 64 factors below 1. In the LSTM it is
      {lstm_gradient:.2g}, since a forget gate near 1 is a factor near 1.
    formula: a_t = b_t + \sum_{i<t} \Big(\prod_{j=i+1}^{t} c_j\Big)\, b_i

  - question: All three models now train. Which will learn to name the key?
    choices:
      - All three
      - The GRU and the LSTM
      - None
    answer: 2
    claim: min(gru, lstm) > 0.9 and rnn < 0.5
    explanation: >-
      The GRU recalls **{gru:.0%}** and the LSTM **{lstm:.0%}**; the RNN recalls {rnn:.0%}, where chance is
      one in eight. It has room to hold the key, but no gradient tells it to.

  - question: The gates started nearly open. If they start half open, as is usual, the LSTM will…
    choices:
      - still learn it
      - fail like the RNN
    answer: 2
    setup:
      gradients: {gate_bias: 0}
    claim: lstm < 0.5
    explanation: >-
      It recalls **{lstm:.0%}**. A gate at one half halves the gradient at each step. Gates make a long memory
      possible, but training finds it only if they start near 1.
    formula: 0.5^{64} \approx 5 \times 10^{-20}

  - question: >-
      On a short lag, an RNN takes steps that are too bold. Cutting each gradient to a fixed length will…
    choices:
      - slow it down
      - rescue it
      - change nothing
    answer: 2
    setup:
      gradients.tab: clipping
    claim: clipped > unclipped + 0.3
    explanation: >-
      It recalls **{clipped:.0%}** with clipping and {unclipped:.0%} without; see the tab below. One huge
      gradient can undo all that was learned. Clipping keeps its direction and limits the harm. It does
      nothing for a gradient that vanishes.
    formula: g \leftarrow \min\big(1,\ \theta / \lVert g \rVert\big)\, g
