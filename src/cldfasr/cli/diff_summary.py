"""A table of differences, for the terminal."""

from cldfasr._util.terminal import aligned
from cldfasr.io.result_table import ResultTable
from cldfasr.io.table_text import cell_text

SHOWN_ROWS = 20


def diff_summary(table: ResultTable) -> str:
    """Its first rows, without the columns that are empty in those."""
    count = len(table.rows)
    title = f"{table.title}: {f'{count:,}' if count else 'no'} difference{'s' * (count != 1)}"
    rows = [[cell_text(cell) for cell in row] for row in table.rows[:SHOWN_ROWS]]
    columns = [column for column in zip(table.header, *rows, strict=True) if any(column[1:])]
    more = [f"The first {SHOWN_ROWS} are shown, and --output saves all."] * (count > SHOWN_ROWS)
    notes = [f"  {note}" for note in (*more, *table.notes)]
    return "\n".join([title, *aligned(list(zip(*columns, strict=True))), *notes])
