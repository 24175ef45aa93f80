"""Every file format, and where the user's files live."""
