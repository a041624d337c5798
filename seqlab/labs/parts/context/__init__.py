"""The views of the context lab. Each works on a model trained here and on a published one alike."""
