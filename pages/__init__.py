"""One lab a file: controls, then engine calls, then charts."""
