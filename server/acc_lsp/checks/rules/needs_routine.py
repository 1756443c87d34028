"""The hint on a call that the device reaches, whose callee has no routine."""
