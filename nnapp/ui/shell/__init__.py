"""The window, its menus, and starting it."""
