"""Showing a run as it trains: the run bar, the polling, pinned runs and the verdict."""
