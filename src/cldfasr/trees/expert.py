"""What experts say of the languages' descent: in their columns, in a table, or in Glottolog.

A blank cell means unknown, and names that differ only in case, spaces or hyphens are one name.

>>> cells = zip("1234", ["", "Ama-ic", "Amaic", "Amaic"], ["West", "West", "EAST", ""])
>>> rows = [Language(n, "", "", {"Family": a, "Subgroup": b}) for n, a, b in cells]
>>> list(column_paths(rows, ["Family", "Subgroup"]).values())
[('Amaic', 'West'), ('Amaic', 'West'), ('Amaic', 'EAST'), ('Amaic',)]
"""

import itertools
import pathlib
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from cldfasr._util.errors import InputError
from cldfasr.io.tables import column_key
from cldfasr.io.text import read_pairs
from cldfasr.lexicon.model import Language
from cldfasr.lexicon.selection import Finder, loose
from cldfasr.trees.families import split_paths
from cldfasr.trees.glottolog import Classification
from cldfasr.trees.groups import Group, Path, groups_on, without_proto

Paths = dict[str, Path]  # by language ID; empty for one that is not classified
# A file with a column of languages and one of groups, or the group of each language.
GroupTable = str | pathlib.Path | Mapping[str, str]

_FAMILY, _GLOTTOLOG = "family", "classificationglottolog"
# From the widest level to the narrowest, after the columns that hold a whole path.
_PATH_COLUMNS = (_GLOTTOLOG, "classification")
_LEVEL_COLUMNS = (_FAMILY, "subfamily", "clade", "branch", "subgroup", "dialectgroup")
_UNKNOWN = {"", "na", "nan", "none", "null", "unknown", "unclassified"}
_DIRECTION = re.compile(r"((north|south|east|west)(ern)?|central|core|nuclear)+")
_LANGUAGE = ("Language", "Language_ID", "Doculect", "Taxon", "Name", "ID")
_GROUP = ("Group", "Subgroup", "Clade", "Branch", "Subfamily", "Family")


@dataclass(frozen=True, eq=False)
class Experts:
    languages: Sequence[Language]
    in_table: Paths
    in_glottolog: Paths
    glottolog: Classification | None = None

    @classmethod
    def of(
        cls,
        languages: Sequence[Language],
        glottolog: Classification | None = None,
        table: GroupTable | None = None,
    ) -> "Experts":
        paths = {x.id: tuple(glottolog.path(x.glottocode)) for x in languages} if glottolog else {}
        return cls(
            languages, {} if table is None else _table_paths(table, languages), paths, glottolog
        )

    @cached_property
    def in_columns(self) -> Paths:
        return column_paths(self.languages, classifying_columns(self.languages))

    @cached_property
    def groups(self) -> list[Group]:
        """A wordlist's `Family` comes last: its languages may be a mere branch of that."""
        own, families = groups_on(self.in_columns), set(self._family_column.values())
        wide = [x for x in own if not x.parent and x.name in families]
        narrow = [x for x in own if x.parent or x.name not in families]
        is_group = self.glottolog.is_group if self.glottolog else bool
        coded = [
            replace(x, is_ancestor=is_group(x.glottocode)) for x in groups_on(self.in_glottolog)
        ]
        return [*groups_on(self.in_table), *narrow, *coded, *wide]

    @cached_property
    def family_of(self) -> dict[str, str]:
        """Of the languages whose family is known."""
        glottolog = {
            id: path[0].partition(" [")[0] for id, path in self.in_glottolog.items() if path
        }
        return glottolog or self._family_column

    def root_name_notes(self, ids: Collection[str]) -> list[str]:
        """Beside Glottocodes, `Family` is usually Glottolog's widest group: maybe too wide."""
        if self.glottolog or not any(language.glottocode for language in self.languages):
            return []
        own = set(ids)
        names = (x.name for x in self.groups if (placed := own & x.placed) and placed <= x.members)
        if (name := next(names, None)) not in self._family_column.values():
            return []
        return [
            f"The root is named after the languages' family, {name}. If they are only a branch "
            "of that, --classification glottolog or --groups gives the right name."
        ]

    def within_family(self, paths: Paths, ids: Collection[str]) -> Paths:
        """For languages that are of one family, whatever it is called: the paths below it."""
        if paths is self.in_glottolog:  # A stray code says nothing of a language's place.
            usual = Counter(self.family_of[id] for id in ids if id in self.family_of).most_common(1)
            strays = [id for id in ids if usual and self.family_of.get(id) != usual[0][0]]
            return paths | dict.fromkeys(strays, ())
        families = {(name,) for name in self._family_column.values()}
        return paths | {id: paths[id][paths[id][:1] in families :] for id in ids}

    @cached_property
    def _family_column(self) -> dict[str, str]:
        names = {column_key(name): name for name in self.languages[0].columns}
        if _GLOTTOLOG in names:
            return {id: path[0] for id, path in self.in_columns.items() if path}
        paths = column_paths(self.languages, [names[_FAMILY]] if _FAMILY in names else [])
        return {id: path[0] for id, path in paths.items() if path}


def classifying_columns(languages: Sequence[Language]) -> list[str]:
    """The columns that classify the languages, from the widest level down."""
    names = {column_key(name): name for name in languages[0].columns}
    keys = next(([key] for key in _PATH_COLUMNS if key in names), _LEVEL_COLUMNS)
    return [names[key] for key in keys if key in names]


def column_paths(languages: Sequence[Language], columns: Sequence[str]) -> Paths:
    levels = [_paths_in({x.id: x.columns[column] for x in languages}) for column in columns]
    for at in range(len(levels) - 2, -1, -1):
        _fill(levels[at], levels[at + 1], column_key(columns[at]) == _FAMILY)
    joined = {x.id: [name for level in levels for name in level[x.id]] for x in languages}
    return {id: tuple(name for name, _ in itertools.groupby(path)) for id, path in joined.items()}


def informative(paths: Sequence[Path]) -> list[Path]:
    """Without the levels that all languages share. Empty if that leaves most unclassified, or
    leaves no group of two."""
    known = [path for path in paths if path]
    shared = 0
    while len({path[shared] for path in known if len(path) > shared}) == 1:
        shared += 1
    rest = [path[shared:] for path in paths]
    tops = [path[0] for path in rest if path]
    return rest if 2 * len(tops) > len(paths) and len(set(tops)) < len(tops) else []


def _paths_in(cells: Mapping[str, str]) -> Paths:
    """Each name in its commonest spelling. Within a path, "West" becomes "West Germanic"."""
    paths = split_paths(cells)
    counts = Counter(name for path in paths.values() for name in path)
    key_of = {name: loose(name) for name in counts}
    usual = {key_of[name]: name for name in sorted(counts, key=lambda name: (counts[name], name))}
    found = {}
    for id, path in paths.items():
        names, head = [], ""
        for key in (key_of[name] for name in path if key_of[name] not in _UNKNOWN):
            is_direction = head and _DIRECTION.fullmatch(key)
            head = head if is_direction else usual[key]
            names.append(f"{usual[key]} {head}" if is_direction else head)
        found[id] = tuple(names)
    return found


def _fill(wide: Paths, narrow: Paths, is_family: bool) -> None:
    """A blank takes the value of the languages in its narrower group, or the only family."""
    values = defaultdict(set)
    for id, path in wide.items():
        if path:
            values[narrow[id]].add(path)
    only = set(filter(None, wide.values())) if is_family else set()
    for id, path in wide.items():
        if not path and narrow[id] and len(found := values.get(narrow[id], only)) == 1:
            (wide[id],) = found


def _table_paths(table: GroupTable, languages: Sequence[Language]) -> Paths:
    """A language may have a row for each of its groups, or one with their path."""
    if isinstance(table, Mapping):
        rows = [("The groups", str(name), str(group)) for name, group in table.items()]
    else:
        read = read_pairs(table, [_LANGUAGE, _GROUP], "Language and Group")
        places = (f"{read.name}, line {line}" for line in read.lines)
        rows = list(zip(places, read.required(*_LANGUAGE), read.optional(*_GROUP), strict=True))
    finder, groups_of = Finder(languages, "language", "the wordlist"), defaultdict[str, list](list)
    paths = _paths_in({str(number): row[2] for number, row in enumerate(rows)})
    for (place, name, _), path in zip(rows, paths.values(), strict=True):
        try:
            groups_of[finder.one(name).id] += map(without_proto, path)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    sizes = Counter(name for names in groups_of.values() for name in set(names))
    if not sizes:
        raise InputError("The table of groups is empty. Add a row for each language and group.")
    return {
        x.id: tuple(sorted(dict.fromkeys(groups_of[x.id]), key=lambda name: -sizes[name]))
        for x in languages
    }
