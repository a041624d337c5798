"""Guided lessons: a question, a prediction, an experiment, and its explanation."""
