"""Language models: n-grams and recurrent networks (the book’s 8.3 to 9.4)."""
