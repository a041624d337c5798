"""Data: the catalogue, downloads, generated series and readers for the files that people bring."""
