"""Puts the result of any pass back into the user's own words.

Three texts take part. The user's is *written*. Each of its ops gets a location that numbers it,
and the build prints that twice: as it is (*before*) and with the pass (*after*). An op whose two
prints agree keeps its written text. Any other is taken from the second print, with the names and
comments of the op that its location leads to.
"""
