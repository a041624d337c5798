"""Gradients through time, on a task that needs a memory of known length (the book’s 8.5.5 and 8.7)."""
