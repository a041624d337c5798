"""Serving a whole room: who may come in, and the teacher's view of the load."""
