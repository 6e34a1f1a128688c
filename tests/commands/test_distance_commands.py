import pytest
from builders import read_csv

from cldfasr import EXAMPLE


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_from_training_to_comparison(command, tmp_path):
    assert command("asr.pmi", EXAMPLE, "--output", "own.json", "--rounds", 2)[0] == 0
    code, out, _ = command("asr.distances", EXAMPLE, "--pmi", "own.json", "--format", "nexus")
    assert code == 0 and "13 languages" in out and "78 pairs" in out
    assert len(read_csv("romance-distances/distances.csv")) == 78
    assert (tmp_path / "romance-distances" / "distances.nex").exists()
    code, out, _ = command("asr.tree", "romance-distances", "--outgroup", "Latin", "--output", "t")
    assert code == 0 and "stored pmi distances" in out and "+- Sardinian" in out
    experts = "(Latin,(Spanish,Portuguese,Galician),(French,Occitan,Catalan));"
    code, out, _ = command("asr.compare", "t", "--classification", experts)
    assert code == 0 and "GQD: 0.0000 (exact" in out and "2 of 2" in out
    _, out, _ = command("asr.compare", "t/tree.nwk", "--classification", experts, "--samples", 999)
    assert "standard error" in out
    assert command("asr.reconstruct", EXAMPLE, "--tree", "t/tree.nwk")[0] == 0


def test_any_number_of_workers_writes_the_same_bytes(command, tmp_path):
    for workers in (1, 3):
        command(
            "asr.tree", "--example", "--bootstrap", 9, "--workers", workers, "--output", workers
        )
    assert files(tmp_path / "1") == files(tmp_path / "3") and "sample.nwk" in files(tmp_path / "1")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("asr.distances --example --query Frensh", "Did you mean French"),
        ("asr.distances --example --query French --format phylip", "full matrix"),
        ("asr.distances --example --pmi none.json", "Cannot read none.json"),
        ("asr.distances --example --measure ldn --pmi none.json", "no effect"),
        ("asr.distances --example --languages French", "too few usable languages: 1"),
        ("asr.distances --example --concepts all", "1 usable concepts"),
        ("asr.distances --example --min-shared 0", "at least 1"),
        ("asr.distances --example --min-items 99", "under 99 concepts"),
        ("asr.tree --example --bootstrap -1", "at least 0"),
        ("asr.tree --example --outgroup Latin --rooting midpoint", "either"),
        ("asr.tree --example --languages Latin,French --outgroup Latin,French", "all the"),
        ("asr.tree --example --min-shared 61 --min-items 1", "they share under 61"),
        ("asr.pmi --example --languages Latin,French", "Use the published scores"),
        ("asr.pmi --example --share 2", "at most 1"),
        ("asr.pmi --example --output .", "another file name"),
        ("asr.compare ((a,b),(c,d)); --classification Family", "--dataset"),
        ("asr.compare ((a,b),(c,d)); --classification ((w,x),(y,z));", "needs four"),
    ],
)
def test_bad_input_gets_a_short_error_and_writes_nothing(command, tmp_path, words, message):
    code, _, error = command(*words.split())
    assert code == 1 and message in error and not list(tmp_path.iterdir())


def test_stored_distances_are_not_replaced_by_their_tree(command, tmp_path):
    command("asr.distances", "--example", "--output", "d")
    before = files(tmp_path / "d")
    code, _, error = command("asr.tree", "d", "--output", "d")
    assert code == 1 and "holds the input" in error and files(tmp_path / "d") == before
