import pytest
from sheet_files import save, words_of

from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.reading import Reading


@pytest.fixture(scope="session")
def clean(cases):
    return words_of(load_lexicon(cases / "clean.csv"))


@pytest.fixture
def read(tmp_path):
    """Load rows, or lines with | between their cells, from a file."""

    def load(rows, kind="csv", tips=(), **reading):
        if isinstance(rows, str):
            rows = [line.strip().split("|") for line in rows.strip().splitlines()]
        path = save(tmp_path / f"words.{kind}", rows)
        return load_lexicon(path, Reading(**reading), lambda: tips)

    return load
