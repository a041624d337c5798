"""Models that others have trained at scale, run through `transformers`."""
