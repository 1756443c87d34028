"""The ways in which a job for the user's build ends without a result."""


class ToolError(Exception):
    """Says, for the user, why a program gave no answer."""


class CancelledError(Exception):
    """A newer run has taken this one's place, so there is nothing to report."""
