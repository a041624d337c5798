format: 1
lab: forecasting
title: Why forecasts drift
steps:
  - question: >-
      A small network reads the last 4 values of a noisy sine, and predicts the next. Fed its own predictions
      for 64 steps, its error will…
    choices:
      - stay about the same
      - grow, but less than double
      - more than double
    answer: 3
    setup:
      forecasting: {window: 4}
    claim: far > 2 * near
    explanation: >-
      One step ahead it misses by {near:.2f}, and 64 steps ahead by **{far:.2f}**. Each prediction becomes an
      input, so each error is carried into the next step, and a new one is added.
    formula: \varepsilon_k \approx \varepsilon + c\,\varepsilon_{k-1}

  - question: >-
      Now a random walk: each value is the last one plus fresh noise. Against simply repeating the last value,
      the network will do…
    choices:
      - no better
      - about twice as well
      - ten times as well
    answer: 1
    setup:
      forecasting.source: random-walk
    claim: near > 0.97 * last_near
    explanation: >-
      It misses by {near:.2f}, and the last value by {last_near:.2f}. The next step is pure noise, so there is
      nothing to learn. Its line still hugs the series, which is why a forecast must always be set beside a
      baseline.
    formula: x_{t+1} = x_t + \text{noise}

  - question: >-
      This series follows an exact rule, with almost no noise, but the rule is chaotic. After training, the
      network can predict…
    choices:
      - nothing at all
      - the next step, but not the 16th
      - any step
    answer: 2
    setup:
      forecasting.source: chaos
    claim: near < 0.2 * last_near and far > 5 * near
    explanation: >-
      One step ahead it misses by only {near:.3f}, so it has found the rule. At 16 steps it misses by
      **{far:.2f}**. The rule itself magnifies every small error, and a better model would only put that off.
    formula: x_{t+1} = 3.9\,x_t\,(1 - x_t)

  - question: >-
      An oscillator speeds up after the training part ends. What happens to the one-step error from then on?
    choices:
      - It jumps, and stays high
      - It jumps, then recovers
      - 'Nothing: one step is easy'
    answer: 1
    setup:
      forecasting.source: regime-change
      forecasting.tab: error-along-series
    claim: worst > 2 * usual
    explanation: >-
      It goes from a typical {usual:.2g} to as much as **{worst:.2g}**; the tab under the charts shows when.
      Learning from the past assumes that the rule stays the same, which is called stationarity. The weights
      are fixed, so they cannot catch up.
