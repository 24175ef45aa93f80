"""Networks so small that all they do can be drawn: on a plane, or on one hillside."""
