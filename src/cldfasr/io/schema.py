"""What CSVW metadata say about a table's columns, applied to whole columns of text."""

import re
from collections.abc import Sequence
from dataclasses import replace

from csvw import Column
from csvw import Table as Description
from csvw.metadata import URITemplate

from cldfasr.io.tables import Table, column_key

_DCAT_DOWNLOAD = "http://www.w3.org/ns/dcat#downloadUrl"
_OF_LOANS = re.compile("loan|borrow|donor|^source(languoid|cognateset|form)")


def with_schema(table: Table, columns: Sequence[Column], component: str) -> Table:
    """Columns get their names, terms, defaults and nulls, and virtual ones get cells."""
    table = replace(table, is_described=True)
    for column in columns:
        if not column.virtual and (place := _place(table, column)) is not None:
            table.header[place] = column.header
            table.columns[place] = _read(table.columns[place], column)
            _describe(table, column)
    for column in columns:
        template, default = column.valueUrl, column.inherit("default") or ""
        # A link for each row is slow to expand, and of no use here unless it has a term.
        if column.virtual and (_term(column) or not (template and template.variable_names)):
            table.columns.append(_expanded(table, template) if template else [default] * len(table))
            table.header.append(column.header)
            _describe(table, column)
    if component == "MediaTable" and not table.find(term="downloadUrl"):
        for template in (x.valueUrl for x in columns if _term(x) == "id" and x.valueUrl):
            table.columns.append(_expanded(table, template))
            table.header.append("valueUrl")
            table.terms["valueUrl"] = "downloadUrl"
    return table


def is_about_loans_by_set(table: Description) -> bool:
    """Whether a table outside CLDF's components has cognate sets for rows, and tells of loans."""
    names = {column_key(_term(x) or x.header) for x in table.tableSchema.columns}
    return (
        "cldf.clld.org" not in str(table.common_props.get("dc:conformsTo"))
        and not names.isdisjoint({"cognatesetid", "cognatesetreference"})
        and names.isdisjoint({"formid", "formreference", "languageid", "languagereference"})
        and any(map(_OF_LOANS.search, names))
    )


def _term(column: Column) -> str:
    uri = column.propertyUrl.uri if column.propertyUrl else ""
    return uri.partition("#")[2] if "cldf.clld.org" in uri or uri == _DCAT_DOWNLOAD else ""


def _place(table: Table, column: Column) -> int | None:
    titles = [title for found in (column.titles or {}).values() for title in found]
    name = table.find(column.header, *titles)
    return None if name is None or name in table.descriptions else table.header.index(name)


def _describe(table: Table, column: Column) -> None:
    name = column.header
    if term := _term(column):
        table.terms[name] = term
    if separator := column.inherit("separator"):
        table.separators[name] = separator
    table.nulls[name] = [null for null in column.inherit_null() if null]
    table.descriptions[name] = str(column.common_props.get("dc:description", ""))


def _read(cells: list[str], column: Column) -> list[str]:
    """With the default in empty cells, and with booleans of any format as true and false."""
    datatype, meaning = column.inherit("datatype"), {}
    if datatype and datatype.base == "boolean" and str(datatype.format).count("|") == 1:
        meaning = dict(zip(datatype.format.split("|"), ("true", "false"), strict=True))
    if default := column.inherit("default"):
        meaning[""] = meaning.get(default, default)
    return [meaning.get(cell.strip(), cell) for cell in cells] if meaning else cells


def _expanded(table: Table, template: URITemplate) -> list[str]:
    names = [name for name in template.variable_names if name in table.header]
    rows = list(zip(*map(table.cells, names), strict=True)) or [()] * len(table)
    urls = {row: template.expand(dict(zip(names, row, strict=True))) for row in set(rows)}
    return [urls[row] for row in rows]
