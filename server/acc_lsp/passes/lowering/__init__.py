"""Removes acc ops, or turns them into standard ones, for the two specializing passes."""
