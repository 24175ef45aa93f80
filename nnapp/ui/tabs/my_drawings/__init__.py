"""The My drawings tab."""
