"""Showing a run as it trains: the run bar, the player, pinned runs and the verdict."""
