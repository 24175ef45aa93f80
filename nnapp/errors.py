"""The one kind of failure that is shown to people as it stands."""


class UserError(Exception):
    """Something the user can put right. The message is one line that names the cause."""
