"""Markov chains and hidden Markov models (the book’s 8.1.1 and 9.4.1)."""
