"""Rows that say again what another row says. They are merged, so that nothing counts twice."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace

import numpy as np

from cldfasr.lexicon.model import Forms, Judgments, Lexicon


def without_repeats(lexicon: Lexicon) -> tuple[Lexicon, int]:
    """Also returns the number of rows that went.

    Forms repeat each other if language, concept, form, segments and sets agree. The first stays,
    with the remarks of all. It is a loan if any is, and a judgment is doubtful if all are.
    """
    forms, judgments = lexicon.forms, lexicon.judgments
    is_kept, target = np.ones(len(forms), dtype=bool), np.arange(len(forms))
    if groups := _repeated_forms(forms, judgments):
        texts = {"comment": forms.comment.copy(), "source": forms.source.copy()}
        kept, loan = {name: cells.copy() for name, cells in forms.kept.items()}, forms.loan.copy()
        for rows in groups:
            is_kept[rows[1:]], target[rows], loan[rows[0]] = False, rows[0], loan[rows].any()
            for cells in (*texts.values(), *kept.values()):
                cells[rows[0]] = _joined(cells[rows])
        forms = replace(forms, loan=loan, kept=kept, **texts)
    is_said_once = is_kept[judgments.form]
    judgments = replace(judgments, form=target[judgments.form])

    is_first, doubt, source = np.ones(len(judgments), bool), judgments.doubt, judgments.source
    if groups := _repeated_judgments(judgments):
        doubt, source = doubt.copy(), source.copy()
        for rows in groups:
            is_first[rows[1:]] = False
            doubt[rows[0]], source[rows[0]] = doubt[rows].all(), _joined(source[rows])
    if is_kept.all() and is_first.all():
        return lexicon, 0
    # The judgments of a repeated form are not counted as further rows.
    count = int((~is_kept).sum()) + int(is_said_once.sum() - is_first.sum())
    judgments = replace(judgments, doubt=doubt, source=source)
    return replace(lexicon, forms=forms, judgments=judgments).with_forms(is_kept, is_first), count


def _repeated_forms(forms: Forms, judgments: Judgments) -> list[list[int]]:
    rows = _maybe_repeated(forms.language << 32 | forms.concept, forms.form)
    is_candidate = np.zeros(len(forms), dtype=bool)
    is_candidate[rows] = True
    sets, theirs = defaultdict(set), judgments.take(np.flatnonzero(is_candidate[judgments.form]))
    for form, *judged in zip(
        theirs.form.tolist(), theirs.cognateset, theirs.segment_slice, strict=True
    ):
        sets[form].add(tuple(judged))
    columns = (forms.language, forms.concept, forms.form, forms.segments)
    return _groups(rows, lambda row: (*(x[row] for x in columns), frozenset(sets[row])))


def _repeated_judgments(judgments: Judgments) -> list[list[int]]:
    rows = np.flatnonzero(np.bincount(judgments.form)[judgments.form] > 1)
    rows = rows[_maybe_repeated(judgments.form[rows], judgments.cognateset[rows])]
    columns = (judgments.form, judgments.cognateset, judgments.segment_slice)
    return _groups(rows, lambda row: tuple(column[row] for column in columns))


def _maybe_repeated(numbers: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """The rows that share a hash of number and text: few, so that they can be compared in full."""
    hashes = np.fromiter(map(hash, texts.tolist()), np.int64, len(texts)) ^ numbers
    order = np.argsort(hashes)
    ties = np.flatnonzero(np.diff(hashes[order]) == 0)
    return np.flatnonzero(np.bincount(order[np.concatenate([ties, ties + 1])]))


def _groups(rows: np.ndarray, key: Callable[[int], Hashable]) -> list[list[int]]:
    groups = defaultdict(list)
    for row in rows.tolist():
        groups[key(row)].append(row)
    return [group for group in groups.values() if len(group) > 1]


def _joined(cells: Iterable[str]) -> str:
    return ";".join(dict.fromkeys(part for cell in cells if cell for part in cell.split(";")))
