class InputError(Exception):
    """An input cannot be used. The message names the cause in words meant for the user."""
