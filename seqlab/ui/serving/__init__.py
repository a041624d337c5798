"""One server for many visitors: its scheduler, its gate, and whose turn it is to draw."""
