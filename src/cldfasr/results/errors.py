"""The differences from a gold language, as a table of the result."""

from cldfasr.io.writer import Column, Writer, row_numbers
from cldfasr.reconstruction.causes import Errors
from cldfasr.reconstruction.history import History
from cldfasr.results.network import class_ids


def write_errors(writer: Writer, history: History, errors: Errors) -> None:
    concepts, sets = class_ids(history, errors.of_class)
    columns = [
        row_numbers(len(sets)),
        Column("Language_ID", [history.nodes[errors.node].id] * len(sets), "languageReference"),
        Column("Parameter_ID", concepts, "parameterReference"),
        Column("Cognateset_ID", sets),
        Column("Error", ["miss" if is_miss else "false proposal" for is_miss in errors.is_miss]),
        Column("Causes", [";".join(causes) for causes in errors.causes], separator=";"),
    ]
    about = "Where the classes selected for the ancestor differ from those of the gold language"
    writer.table("errors.csv", columns, about=about)
