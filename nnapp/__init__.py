"""Digit Lab: see how a neural network learns. Scripts start from `nnapp.api`."""

__version__ = "1.0.0"
