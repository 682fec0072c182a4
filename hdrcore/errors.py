"""The one error that hdrcore raises for bad input."""


class InputError(ValueError):
    """Input that cannot be used. The message says what, where and how to fix it."""
