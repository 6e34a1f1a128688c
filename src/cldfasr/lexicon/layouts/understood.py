"""What each reader of a format gives."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from cldfasr.io.tables import Table

# The labels of the user's tree, which may take a while to read.
Tips: TypeAlias = Callable[[], Collection[str]]


@dataclass(frozen=True)
class Understood:
    tables: Mapping[str, Table]  # by CLDF component, with a FormTable at least
    notes: tuple[str, ...] = ()  # for the user, without paths
    sheet: str = ""  # the title, in a workbook
    is_sure: bool = True  # that this is a wordlist, and not some other table
    has_used_ref: bool = False  # so that the tables have only the sets that the user chose


class NoWordlist(Exception):
    """A sheet fits no layout. Says why, in a sentence or two."""
