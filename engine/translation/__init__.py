"""Translation: encoder-decoder models, their training, their scores, and views into them."""
