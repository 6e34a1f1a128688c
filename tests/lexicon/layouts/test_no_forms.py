"""A sheet of cognate sets without forms."""

import pycldf
import pytest

NEED_NO_FORMS = [
    ("asr.reconstruct", "--tree", "tree.nwk"),
    ("asr.reconstruct",),
    ("asr.distances", "--measure", "cognate"),
    ("asr.tree", "--measure", "cognate"),
]


@pytest.mark.parametrize("words", NEED_NO_FORMS)
def test_valid_results(command, cases, tmp_path, words):
    name, *options = (cases / word if word.endswith(".nwk") else word for word in words)
    code, _, errors = command(
        name, cases / "wide-codes.csv", *options, "--output", tmp_path / "out"
    )
    assert code == 0, errors
    assert pycldf.Dataset.from_metadata(next((tmp_path / "out").glob("*metadata.json"))).validate()


def test_check(command, cases):
    code, printed, _ = command("asr.check", cases / "wide-codes.csv", "--tree", cases / "tree.nwk")
    assert code == 0 and "8 languages, 20 concepts" in printed
