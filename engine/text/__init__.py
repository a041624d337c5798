"""Text: cleaning, tokens, vocabulary, n-grams and Zipf’s law."""
