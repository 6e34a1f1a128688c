"""Glottolog without a download: the release in the cache, or the clone that cldfbench knows."""

import configparser
import os
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr.io.origin import Origin
from cldfasr.lexicon.model import Language
from cldfasr.trees import glottolog_release as release
from cldfasr.trees.glottolog import Classification
from cldfasr.trees.source import read_trees
from cldfasr.trees.tree import Tree

_PASS_OVER = "or pass over it with --classification none"


def have_glottocodes(languages: Sequence[Language]) -> bool:
    """Whether most of them do."""
    return 2 * sum(bool(language.glottocode) for language in languages) > len(languages)


def glottolog_at_hand(languages: Sequence[Language]) -> Classification | None:
    """None if there is none, or if it could say little of these languages."""
    if not have_glottocodes(languages):
        return None
    if release.cached():
        return Classification.of(read_trees(release.KEYWORD))
    clone = _configured_clone()
    return _from_clone(clone, {x.glottocode for x in languages}) if clone else None


def _configured_clone() -> Path | None:
    from cldfcatalog import Config

    try:
        clone = Config.from_file().get_clone("glottolog")
    except (KeyError, OSError, configparser.Error):
        return None
    return clone if (clone / "languoids" / "tree").is_dir() else None


def _from_clone(clone: Path, codes: Collection[str]) -> Classification | None:
    """A languoid is a folder inside its parent's, with a file md.ini. Only those that lead to the
    codes are read: pyglottolog would read all 27,000."""
    top = clone / "languoids" / "tree"
    wanted = [Path(x) for x, _, _ in os.walk(top) if os.path.basename(x) in codes]
    folders = {x for folder in wanted for x in (folder, *folder.parents) if top in x.parents}
    languoids: dict[str, Language] = {}
    families: dict[str, dict[Path, int]] = {}
    for folder in sorted(folders):
        name, level = _name_and_level(folder / "md.ini")
        columns = {}
        if level == "dialect" and (above := languoids.get(folder.parent.name)):
            columns["Language_ID"] = above.columns.get("Language_ID", above.id)
        else:
            nodes = families.setdefault(folder.relative_to(top).parts[0], {})
            nodes[folder] = len(nodes)
        languoids[folder.name] = Language(folder.name, name, folder.name, columns)
    trees = [
        Tree.from_parents(
            [nodes.get(x.parent, -1) for x in nodes], np.ones(len(nodes)), [x.name for x in nodes]
        )
        for nodes in families.values()
    ]
    origin = Origin(str(clone), f"Glottolog {_version(clone)}")
    return Classification(origin, trees, languoids) if trees else None


def _name_and_level(path: Path) -> tuple[str, str]:
    about = configparser.ConfigParser(interpolation=None)
    try:
        about.read(path, encoding="utf-8")
        return about["core"]["name"], about["core"]["level"]
    except (KeyError, UnicodeError, configparser.Error):
        raise InputError(
            f"{path} does not give a name and a level. Restore cldfbench's copy of Glottolog, "
            f"{_PASS_OVER}."
        ) from None


def _version(clone: Path) -> str:
    from cldfcatalog import Repository

    try:
        return str(Repository(clone).describe())
    except ValueError:
        return "of unknown version"
