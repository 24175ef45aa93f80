"""Pieces that the tabs share."""
