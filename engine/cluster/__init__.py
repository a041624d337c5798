"""Slices on a Dask cluster. Its workers share no disk with the server, and ask for each file once."""
