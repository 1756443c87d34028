"""Puts the result of any pass back into the user's own words.

Three texts take part: the user's, which is *written*, and the build's prints of it *before* and
*after* the pass. Two more runs, with a location on each op that numbers it, tell which written op
each printed one comes from. An op whose two prints agree keeps its written text. Any other is taken
from the print after the pass, with the names and comments of the op that it comes from.
"""
