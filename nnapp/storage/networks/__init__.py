"""Networks, with a file for each format."""
