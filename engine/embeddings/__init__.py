"""Word vectors: word2vec, fastText and GloVe, their scores, and maps of the space that they learn."""
