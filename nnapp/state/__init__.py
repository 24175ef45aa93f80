"""What the window shows, with no Qt. Each piece of state has one owner, which makes every change.

An owner is handed plain functions to call when it has changed. It lives on the window's thread.
"""
