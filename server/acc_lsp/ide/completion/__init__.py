"""Completion. It goes by the text before the cursor, since the op there is seldom whole."""
