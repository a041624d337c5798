format: 1
lab: transformer
title: What each part is for
steps:
  - question: A Transformer learns to write letters backwards. Take away its positional encoding, and it will…
    choices:
      - suffer badly
      - hardly change
    answer: 1
    setup:
      transformer.source: reverse
      transformer.tab: controls
      transformer.control: positions
    claim: control_bleu < heldout_bleu - 10
    explanation: >-
      BLEU falls from {heldout_bleu:.0f} to **{control_bleu:.0f}**; see the tab below. Attention adds up its
      values in no order. Without positions, the encoder sees only a bag of letters.
    formula: p_{i,2j} = \sin(i\,\omega_j), \quad p_{i,2j+1} = \cos(i\,\omega_j)

  - question: Back to French. Take away the decoder's causal mask. Its loss and its BLEU will be…
    choices:
      - both worse
      - both better
      - a low loss, with a poor BLEU
    answer: 3
    setup:
      transformer.tab: controls
      transformer.control: mask
    claim: control_loss < 0.3 and control_bleu < heldout_bleu - 10
    explanation: >-
      Its held-out loss is only {control_loss:.2g}, yet its BLEU is **{control_bleu:.0f}** against
      {heldout_bleu:.0f}. In training it can read the word that it should predict. When it translates, that
      word is not there yet.

  - question: Switch off one of the trained encoder's eight heads. The translations will…
    choices:
      - mostly survive
      - break down
    answer: 1
    setup:
      transformer.off.2.4: [[encoder, 1, 0]]
      transformer.head: encoder 1 0
    claim: silenced > 0.8 * intact
    explanation: >-
      BLEU on a sample goes from {intact:.0f} to **{silenced:.0f}**. Heads overlap, and the residual path runs
      past them all. A striking heatmap shows where a head looks, not that the model needs it. Find one that
      it does need.
    formula: x \leftarrow \operatorname{LayerNorm}(x + f(x))

  - question: One token's features all jump by 8. Under which normalisation do the other tokens change?
    choices:
      - Layer norm
      - Batch norm
      - Both
    answer: 2
    setup:
      transformer.tab: layer-and-batch-norm
    claim: layer_moved < 1e-5 and batch_moved > 0.5
    explanation: >-
      They move by up to **{batch_moved:.2f}** under batch norm, and {layer_moved:.2f} under layer norm, which
      looks at one token alone. So it works with padding, and while decoding one token at a time.
