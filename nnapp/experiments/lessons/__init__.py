"""Guided lessons: their files, what a step can run, and how its verdict is reached."""
