"""Data sets, with a file for each format."""
