"""What changes from one section of a pass dump to the next.

A dump is huge and LLVM printed it, one op a line, so these queries compare lines and read no tree.
"""
