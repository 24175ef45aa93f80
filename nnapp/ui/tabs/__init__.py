"""A folder for each tab."""
