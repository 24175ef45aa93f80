"""The speed tricks. Each gives the numbers that the plain formula would, so a reader can skip them."""
