"""The one way in which a rewrite gives up."""


class RewriteError(Exception):
    """Says why a change cannot be made, for the user."""
