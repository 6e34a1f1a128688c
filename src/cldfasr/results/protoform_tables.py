"""Proto-forms and sound laws as tables of a reconstruction, and back."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, get_type_hints

from cldfasr.io.writer import Column, Writer, decimal_column, flag_column, id_column
from cldfasr.reconstruction.history import History
from cldfasr.reconstruction.protoforms import model
from cldfasr.reconstruction.protoforms.model import FormScores, ProtoForms
from cldfasr.results.base import Stored
from cldfasr.results.tree_tables import node_ids
from cldfasr.trees.newick import label_safe

_PLACES = 4


def _column(name: str, about: str = "", term: str = "", separator: str = "") -> Column:
    return Column(name, (), term, separator=separator, description=about)


# In the order of the fields of the rows.
_WHERE = [
    _column("Language_ID", term="languageReference"),
    _column("Parameter_ID", term="parameterReference"),
    _column("Cognateset_ID"),
    _column("Segments", separator=" "),
]
_FORMS = [
    *_WHERE,
    _column("Probability", "That the form is exactly right"),
    _column("Alignment", "The best form at the sites of its set's alignment", separator=" "),
    _column("Sound_Probabilities", "One for each segment of the best form", separator=" "),
    _column("Rank", "1 for the best form, and then its close rivals"),
    _column("Basis", f"Why the set has a form here: {', '.join(model.BASES)}"),
]
_IRREGULAR = [
    _column("Form_ID", term="formReference"),
    *_WHERE,
    _column("Expected", "The word with the regular reflexes", separator=" "),
    _column("Breaks", "The reflexes that are not the regular ones"),
    _column("Surprise", "The natural logarithm of the odds against them"),
    _column("Loan", "Whether the wordlist flags the word as a loan"),
]
_CONTRADICTED = [
    *_WHERE,
    _column("Expected", "The form that is predicted without the given one", separator=" "),
    _column("Probability", "Of the expected form"),
]


def _laws(old: str, new: str) -> list[Column]:
    return [
        _WHERE[0],
        _column(old, "A hyphen stands for nothing"),
        _column("Context", "A sound's contexts apply in the order of the rows"),
        _column(new, "A hyphen stands for nothing"),
        _column("Examples", "How often the sound has this outcome in this context"),
        _column("Cases", "How often it is in this context"),
        _column("Parameter_IDs", "The concept of each of these sets", separator=";"),
        _column("Cognateset_IDs", "The sets that show it", separator=";"),
    ]


# By the field of ProtoForms: the file, its rows, its columns, and what it holds.
_TABLES: dict[str, tuple[str, Any, list[Column], str]] = {
    "forms": ("protoforms.csv", model.ProtoForm, _FORMS, "The forms of the sets at the ancestors"),
    "correspondences": (
        "correspondences.csv", model.SoundLaw, _laws("Proto_Sound", "Reflex"),
        "The regular reflexes of the proto-sounds in each language",
    ),
    "changes": (
        "sound_changes.csv", model.SoundLaw, _laws("Old_Sound", "New_Sound"),
        "The regular sound changes on the branch that leads to the language",
    ),
    "irregular": (
        "irregular.csv", model.IrregularWord, _IRREGULAR, "The words that break a correspondence",
    ),
    "contradicted": (
        "contradicted.csv", model.Contradiction, _CONTRADICTED,
        "The given forms that the rest of the data speak against",
    ),
}  # fmt: skip


def _written_ids(history: History, teacher: str) -> dict[str, str]:
    own = [node.id for node in history.nodes]
    ids = dict(zip(own, node_ids(history.tree, history.nodes), strict=True))
    return {teacher: label_safe([teacher], set(ids.values()))[0]} | ids


def write_protoforms(writer: Writer, history: History, found: ProtoForms) -> None:
    ids = _written_ids(history, found.learned_from)
    if found.learned_from and all(node.id != found.learned_from for node in history.nodes):
        _add_language(writer, ids[found.learned_from], found.learned_name)
    for field, (file, kind, columns, about) in _TABLES.items():
        rows, filled = getattr(found, field), []
        for at, (column, type_) in enumerate(
            zip(columns, get_type_hints(kind).values(), strict=True)
        ):
            cells = [row[at] for row in rows]
            filled.append(_filled(column, type_, cells, ids))
        if found.learned_from or field != "contradicted":
            ids_of_rows = id_column(*(list(column.cells) for column in filled[:4]))
            writer.table(file, [ids_of_rows, *filled], about=about)


def _filled(column: Column, type_: type, cells: list, ids: Mapping[str, str]) -> Column:
    if type_ is float:
        return decimal_column(column.name, cells, column.description, _PLACES)
    if type_ is bool:
        return flag_column(column.name, cells, column.description)
    cells = [ids[cell] for cell in cells] if column is _WHERE[0] else cells
    return replace(column, cells=cells, datatype="integer" if type_ is int else "string")


def _add_language(writer: Writer, id: str, name: str) -> None:
    """The language learned from, where it is not on the tree."""
    (table,) = (x for x in writer.tables if x["url"] == "languages.csv")
    writer.row_counts["languages.csv"] += 1
    header = [column["name"] for column in table["tableSchema"]["columns"]]
    with (writer.folder / "languages.csv").open("a", encoding="utf-8", newline="") as stream:
        csv.DictWriter(stream, header).writerow(
            {"ID": id, "Name": name, "Is_Reconstructed": "true"}
        )


def protoform_facts(found: ProtoForms) -> dict[str, object]:
    teacher = {"learned_from": found.learned_from, "name": found.learned_name}
    scores = {"evaluation": found.scores._asdict()} if found.scores else {}
    return {"ancestor": found.ancestor, **(teacher if found.learned_from else {}), **scores}


def read_protoforms(stored: Stored, history: History) -> ProtoForms | None:
    if not (facts := stored.facts.get("protoforms")):
        return None
    teacher = facts.get("learned_from", "")
    own = {written: id for id, written in _written_ids(history, teacher).items()}
    tables: dict[str, Any] = {
        field: _read(stored, file, kind, columns, own) if stored.has(file) else []
        for field, (file, kind, columns, _) in _TABLES.items()
    }
    scores = FormScores(**facts["evaluation"]) if "evaluation" in facts else None
    about = {"learned_from": teacher, "learned_name": facts.get("name", ""), "scores": scores}
    return ProtoForms(**tables, ancestor=facts["ancestor"], **about)


def _read(
    stored: Stored, file: str, kind: Any, columns: Sequence[Column], own: Mapping[str, str]
) -> list:
    table, cells = stored.table(file), list[Sequence]()
    for column, type_ in zip(columns, get_type_hints(kind).values(), strict=True):
        if column is _WHERE[0]:
            ids, place = list(own.values()), {written: at for at, written in enumerate(own)}
            cells.append(
                [ids[at] for at in table.resolve(table.required(column.name), place, "language")]
            )
        elif type_ is bool:
            cells.append(table.flags(column.name).tolist())
        elif type_ is str:
            cells.append(table.optional(column.name))
        else:
            cells.append(list(map(type_, table.numbers(column.name))))
    return list(map(kind, *cells))
