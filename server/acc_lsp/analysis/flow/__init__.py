"""Follows a function's variables between the host and the device.

`reading` turns a function into a `Trace`: plain steps, which are also its summary for callers.
`machine` runs a trace, and those of its callees, on what is certain about each variable.
"""
