"""Builds text edits that follow the file's layout, for passes and fixes alike."""
