"""Explains the data flow: each construct's variables, their timelines, and the device's calls."""
