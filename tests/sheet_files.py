"""Write words out as the sheets that linguists keep, and read back what a Lexicon holds.

A word is (language, concept, form, set).
"""

import csv
from collections import defaultdict

FILE_TYPES = ("csv", "tsv", "xlsx", "xls", "ods")


def words_of(lexicon):
    forms, sets = lexicon.forms, defaultdict(list)
    for row, name in zip(lexicon.judgments.form, lexicon.judgments.cognateset, strict=True):
        sets[row].append(name)
    return sorted(
        {
            (lexicon.languages[language].id, lexicon.concepts[concept].id, forms.form[row], name)
            for row, (language, concept) in enumerate(
                zip(forms.language, forms.concept, strict=True)
            )
            for name in sets[row] or [""]
        }
    )


def classes(words):
    """Who shares a set, whatever it is called."""
    members = defaultdict(set)
    for language, concept, _, name in words:
        members[concept, name].add(language)
    return sorted((concept, sorted(found)) for (concept, name), found in members.items() if name)


def _cells(words):
    cells = defaultdict(list)
    for language, concept, form, name in words:
        cells[concept, language].append((form, name))
    return sorted({w[0] for w in words}), sorted({w[1] for w in words}), cells


def long_rows(words):
    return [["Language", "Concept", "Form", "Cognate_Set"], *map(list, words)]


def form_rows(words):
    languages, concepts, cells = _cells(words)
    return [["Meaning", *languages]] + [
        [c, *(" / ".join(form for form, _ in cells[c, x]) or "?" for x in languages)]
        for c in concepts
    ]


def code_rows(words):
    languages, concepts, cells = _cells(words)
    return [["", *languages]] + [
        [c, *("/".join(sorted({name for _, name in cells[c, x]})) or "NA" for x in languages)]
        for c in concepts
    ]


def pair_rows(words):
    """Two columns for each language."""
    languages, concepts, cells = _cells(words)
    return [["Gloss", *(cell for x in languages for cell in (x, ""))]] + [
        [c, *(", ".join(pair[i] for pair in cells[c, x]) for x in languages for i in (0, 1))]
        for c in concepts
    ]


def concept_pair_rows(words):
    """Two rows for each concept."""
    languages, concepts, cells = _cells(words)
    return [["WORD", *languages]] + [
        ["" if i else c, *("; ".join(pair[i] for pair in cells[c, x]) for x in languages)]
        for c in concepts
        for i in (0, 1)
    ]


def set_rows(words):
    languages, _, cells = _cells(words)

    def cell(concept, name, language):
        forms = [form for form, own in cells[concept, language] if own == name]
        return ", ".join(forms) or ("-" if cells[concept, language] else "?")

    return [["Meaning", "Set", *languages]] + [
        [concept, name, *(cell(concept, name, language) for language in languages)]
        for concept, name in sorted({(w[1], w[3]) for w in words})
    ]


def turned(rows):
    return [list(column) for column in zip(*rows, strict=True)]


def save(path, rows, merged=(), **other_sheets):
    """In a workbook, whole numbers are stored as numbers. `merged` has first and last cells."""
    if path.suffix in (".csv", ".tsv"):
        with path.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream, delimiter="," if path.suffix == ".csv" else "\t").writerows(rows)
        return path
    sheets = {
        title: [[float(c) if isinstance(c, str) and c.isdecimal() else c for c in r] for r in cells]
        for title, cells in {**other_sheets, "Words": rows}.items()
    }
    {".xlsx": _xlsx, ".xls": _xls, ".ods": _ods}[path.suffix](path, sheets, merged)
    return path


def _xlsx(path, sheets, merged):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    for (top, left), (bottom, right) in merged:
        sheet.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    book.save(path)


def _xls(path, sheets, merged):
    import xlwt

    book = xlwt.Workbook(encoding="utf-8")
    for title, rows in sheets.items():
        sheet = book.add_sheet(title, cell_overwrite_ok=True)
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                if cell != "":
                    sheet.write(r, c, cell)
    for (top, left), (bottom, right) in merged:
        sheet.merge(top, bottom, left, right)
    book.save(path)


def _ods(path, sheets, merged):
    from odf import opendocument, table, text

    book = opendocument.OpenDocumentSpreadsheet()
    for title, rows in sheets.items():
        sheet = table.Table(name=title)
        spans = dict(merged) if title == "Words" else {}
        for r, row in enumerate(rows):
            line = table.TableRow()
            for c, value in enumerate(row):
                if isinstance(value, float):
                    cell = table.TableCell(valuetype="float", value=value)
                elif value:
                    cell = table.TableCell(valuetype="string")
                    cell.addElement(text.P(text=value))
                else:
                    cell = table.TableCell()
                if last := spans.get((r, c)):
                    cell.setAttribute("numberrowsspanned", last[0] - r + 1)
                    cell.setAttribute("numbercolumnsspanned", last[1] - c + 1)
                line.addElement(cell)
            sheet.addElement(line)
        book.spreadsheet.addElement(sheet)
    book.save(path)
