"""The command line: a thin adapter from a terminal to the layers below."""
