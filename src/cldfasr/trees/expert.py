"""An expert's classification, as a path of groups for each language."""

from collections.abc import Sequence

from cldfasr.io.tables import column_key
from cldfasr.lexicon.model import Language
from cldfasr.trees.families import split_paths

Path = tuple[str, ...]

# From the widest level to the narrowest, after the columns that hold a whole path.
_PATH_COLUMNS = ("classificationglottolog", "classification")
_LEVEL_COLUMNS = ("family", "subfamily", "branch", "subgroup", "dialectgroup")


def classifying_columns(languages: Sequence[Language]) -> list[str]:
    """The columns that classify the languages, from the widest level down."""
    names = {column_key(name): name for name in languages[0].columns}
    keys = next(([key] for key in _PATH_COLUMNS if key in names), _LEVEL_COLUMNS)
    return [names[key] for key in keys if key in names]


def paths_in_columns(languages: Sequence[Language]) -> list[Path]:
    """Empty for a language that the table does not classify."""
    levels = [
        split_paths({x.id: x.columns[column].casefold() for x in languages})
        for column in classifying_columns(languages)
    ]
    return [tuple(group for level in levels for group in level[x.id]) for x in languages]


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
