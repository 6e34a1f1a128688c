"""ASJP's text format."""

from cldfasr.lexicon.asjp import is_asjp_text, parse_asjp
from cldfasr.lexicon.layouts.understood import Tips, Understood
from cldfasr.lexicon.reading import Reading

recognises = is_asjp_text


def read(content: bytes, name: str, reading: Reading, tips: Tips) -> Understood:
    reading.refuse_for(f"{name} is in ASJP's text format")
    return Understood(parse_asjp(content, name))
