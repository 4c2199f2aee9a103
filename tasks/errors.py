class UserError(ValueError):
    """A problem that the user can put right. Its message is shown as it is, with no traceback."""


class Refused(UserError):
    """A well-formed answer that cannot be stored, now or later."""
