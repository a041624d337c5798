"""Layers and training parts that several topics share."""
