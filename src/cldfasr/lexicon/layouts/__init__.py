"""The formats that a wordlist file can have. Each is turned into long tables for `assemble`.

A new format is a module with `recognises` and `read`, and a line in `FORMATS`.
"""

from cldfasr.lexicon.layouts import asjp_text, nexus, typed
from cldfasr.lexicon.layouts.understood import Tips, Understood
from cldfasr.lexicon.reading import Reading

# The first that recognises a file reads it.
FORMATS = (
    (nexus.recognises, nexus.read),
    (asjp_text.recognises, asjp_text.read),
    (typed.recognises, typed.read),
)


def read_file(content: bytes, name: str, reading: Reading, tips: Tips) -> Understood:
    read = next(read for recognises, read in FORMATS if recognises(content))
    return read(content, name, reading, tips)
