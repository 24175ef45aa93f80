"""What the Inside and Neurons tabs show, as plain data."""
