"""What the app keeps in the user's own folder."""
