class RealfixError(Exception):
    """A failure that the user can mend. The message is one line that names the cause."""
