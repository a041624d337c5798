"""Runs: specs, the training loop, the store and the scheduler. Nothing here knows a particular task."""
