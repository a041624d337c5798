"""Attention from first principles, and small experiments on the Transformer's parts."""
