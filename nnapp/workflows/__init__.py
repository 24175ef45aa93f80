"""What a user does, without Qt. The window and the command line are views of these."""
