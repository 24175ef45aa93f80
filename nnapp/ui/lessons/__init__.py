"""The drawer of lessons, and how it works the tabs."""
