"""What the user can say about how a wordlist is to be read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cldfasr._util.errors import InputError


@dataclass(frozen=True)
class Reading:
    ref: str | None = None  # the column of cognate sets, or one of several codings
    sheet: str | None = None
    columns: Mapping[str, str] | None = None  # the header of each role, such as "language"
    languages_in: str | None = None  # of a wide sheet: "rows" or "columns"
    keep_columns: str | Sequence[str] | None = None  # of a sheet, to carry into the result

    def refuse_for(self, source_is: str) -> None:
        """The options that are for sheets only, with a source that is none."""
        given = {
            "--sheet": self.sheet,
            "--column": self.columns,
            "--languages-in": self.languages_in,
        }
        if options := [option for option, value in given.items() if value]:
            raise InputError(f"{source_is}. Leave out {' and '.join(options)}.")
