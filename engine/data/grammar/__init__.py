"""A small grammar: random meanings, each of which can be said in English, French and Chinese."""
