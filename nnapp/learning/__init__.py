"""The mathematics: networks, their training and their scores. No files and no Qt."""
