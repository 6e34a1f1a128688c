"""What differed in the options and in the words that two runs were given."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from cldfasr.changes.matching import Class, KeyedWords
from cldfasr.io.result_table import ResultTable
from cldfasr.io.tables import column_key
from cldfasr.report.methods_text import setting_text
from cldfasr.results.base import own_columns


class Form(NamedTuple):
    form: str
    segments: str
    is_loan: bool
    sets: tuple[tuple[str, bool], ...]  # each with whether the judgment is doubtful

    def __str__(self) -> str:
        sets = ", ".join(name + "?" * is_doubtful for name, is_doubtful in self.sets)
        return self.form + f" [{sets}]" * bool(sets) + " (loan)" * self.is_loan


Cells = dict[tuple[str, str], list[Form]]  # by the keys of language and concept


def option_table(old: Mapping[str, Any], new: Mapping[str, Any]) -> ResultTable:
    rows = [
        [name.replace("_", " "), *(setting_text(x.get(name, "not set")) for x in (old, new))]
        for name in {**old, **new}
        if old.get(name) != new.get(name)
    ]
    return ResultTable("Options and sources", ["Setting", "Old", "New"], rows)


def input_table(old: KeyedWords, new: KeyedWords, matches: Mapping[Class, Class]) -> ResultTable:
    """The words of a language or concept that only one result has are not listed singly."""
    rows = []
    for own, other, change in [(old, new, "removed"), (new, old, "added")]:
        for key, name in own.language_names.items():
            rows += [[f"language {change}", name, "", "", ""]] * (key not in other.language_names)
        for key, name in own.concept_names.items():
            rows += [[f"concept {change}", "", name, "", ""]] * (key not in other.concept_names)
    rows += _of_languages(old, new) + _of_roots(old, new, matches)

    def in_new_terms(form: Form, concept: str) -> Form:
        # No set has an empty name, so one without a match equals none.
        sets = ((matches.get((concept, name), ("", ""))[1], doubt) for name, doubt in form.sets)
        return form._replace(sets=tuple(sorted(sets)))

    before, after = _cells(old), _cells(new)
    for language, concept in {**before, **after}:
        if not all(language in x.language_names and concept in x.concept_names for x in (old, new)):
            continue
        was = {in_new_terms(form, concept): form for form in before.get((language, concept), ())}
        now = after.get((language, concept), [])
        gone, come = [x for x in was if x not in now], [x for x in now if x not in was]
        if gone or come:
            change = _kind(gone, come)
            texts = _text([was[x] for x in gone], change), _text(come, change)
            rows.append([change, new.language_names[language], new.concept_names[concept], *texts])
    is_other_file = old.lexicon.origin.sha256 != new.lexicon.origin.sha256
    notes = ["The files differ, but not in these respects."] * (is_other_file and not rows)
    return ResultTable("Input", ["Change", "Language", "Concept", "Old", "New"], rows, notes)


def _of_languages(old: KeyedWords, new: KeyedWords) -> list[list[str]]:
    """Their names, codes and other columns, which can decide their groups."""

    def cells(words: KeyedWords) -> dict[str, dict[str, str]]:
        return {
            key: {"name": x.name, "glottocode": x.glottocode}
            | {column_key(name): cell for name, cell in own_columns(x).items()}
            for key, x in zip(words.language_names, words.lexicon.languages, strict=True)
        }

    before, rows = cells(old), []
    for key, now in cells(new).items():
        was = before.get(key, now)
        changed = (name for name in {**was, **now} if was.get(name) != now.get(name))
        rows += [[x, now["name"], "", was.get(x, ""), now.get(x, "")] for x in changed]
    return rows


def _of_roots(old: KeyedWords, new: KeyedWords, matches: Mapping[Class, Class]) -> list[list[str]]:
    rows = []
    for (concept, own), (_, other) in sorted(matches.items()):
        was, now = old.lexicon.root_forms.get(own, ""), new.lexicon.root_forms.get(other, "")
        rows += [["root form", "", new.concept_names[concept], was, now]] * (was != now)
    return rows


def _cells(words: KeyedWords) -> Cells:
    forms, judgments = words.lexicon.forms, words.lexicon.judgments
    sets = defaultdict(list)
    for row, name, doubt in zip(
        judgments.form.tolist(), judgments.cognateset, judgments.doubt.tolist(), strict=True
    ):
        sets[row].append((name, doubt))
    cells = defaultdict(list)
    columns = zip(forms.form, forms.segments, forms.loan.tolist(), strict=True)
    for row, (form, segments, is_loan) in enumerate(columns):
        own = Form(form, segments, is_loan, tuple(sorted(sets.get(row, ()))))
        cells[words.language[row], words.concept[row]].append(own)
    return cells


def _kind(gone: list[Form], come: list[Form]) -> str:
    if not (gone and come):
        return "word removed" if gone else "word added"
    fields = enumerate(["form", "segments", "loan", "cognate set"])
    changed = [name for at, name in fields if {x[at] for x in gone} != {x[at] for x in come}]
    if "form" in changed and "segments" in changed:
        changed.remove("segments")
    return ", ".join(changed) or "cognate set"


def _text(forms: list[Form], change: str) -> str:
    return "; ".join(f"{x} /{x.segments}/" if "segments" in change else str(x) for x in forms)
