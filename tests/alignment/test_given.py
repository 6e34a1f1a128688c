"""The wordlist's own alignments are used, and ours where it has none."""

import cldfasr
from cldfasr.alignment.multiple import alignments
from cldfasr.characters.cognates import cognate_characters
from cldfasr.lexicon.load import load_lexicon

ROWS = """Doculect,Concept,Form,Tokens,Alignment,Cogid
A,hand,hant,h a n t,h a n t -,1
B,hand,ant,a n t,- a n - t,1
A,foot,fot,f o t,,2
B,foot,ot,o t,,2
"""


def test_given_and_computed_alignments(tmp_path):
    (tmp_path / "words.csv").write_text(ROWS)
    cldfasr.reconstruct(tmp_path / "words.csv").to_cldf(tmp_path / "out")
    for source in ("words.csv", "out"):
        lexicon = load_lexicon(tmp_path / source).with_languages(["A", "B"])
        found = alignments(lexicon, cognate_characters(lexicon).observed_class).values()
        assert {x.is_given: sorted(map("".join, x.rows)) for x in found} == {
            True: ["-an-t", "hant-"],
            False: ["-ot", "fot"],
        }
