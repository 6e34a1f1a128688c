"""Which words did the ancestors use?"""

from typing import Any

from cldfasr._util.choices import METHODS
from cldfasr._util.errors import InputError, check_choice
from cldfasr._util.garbage import collected_rarely
from cldfasr.api.methods import run_method, scored
from cldfasr.api.options import Options
from cldfasr.api.problem import prepare
from cldfasr.lexicon.load import Source
from cldfasr.results.reconstruction import Reconstruction
from cldfasr.trees.source import TreeSpec

# Options that only some methods read: the method, and the coding if it matters.
_READ_BY = {
    "ascertainment": ("ml", None),
    "gain_cost": ("sankoff", "binary"),
    "loss_cost": ("sankoff", "binary"),
    "costs": ("sankoff", "multistate"),
    "subfamilies": ("subfamily", None),
}


@collected_rarely()
def reconstruct(
    source: Source, tree: TreeSpec | None = None, method: str = "auto", **options: Any
) -> Reconstruction:
    """Reconstruct the cognate classes of every ancestor, for every concept.

    `source` is a path, URL or dataset ID, a pycldf Dataset or a LingPy Wordlist. `tree` is a tree
    file, a CLDF dataset with trees, or a Newick string; without it a tree is inferred. `options`
    are the fields of `cldfasr.api.options.Options`. Raises `InputError` on input it cannot use.

    >>> from cldfasr import EXAMPLE
    >>> result = reconstruct(EXAMPLE, method="sankoff", exclude_languages="Latin")
    >>> [state.cognateset for state in result.selected(["Spanish", "Portuguese"], "eat")]
    ['comedere']
    """
    check_choice("method", method, METHODS)
    chosen = Options(**options)
    for name, (reader, coding) in _READ_BY.items():
        is_set = getattr(chosen, name) != getattr(Options, name)
        if is_set and (method != reader or coding not in (None, chosen.coding)):
            needs = f"--method {reader}" + (f" --coding {coding}" if coding else "")
            raise InputError(f"--{name.replace('_', '-')} has no effect here. It needs {needs}.")
    if method == "auto" and chosen.coding != "binary":
        raise InputError("--coding has no effect here. It needs --method ml or sankoff.")
    problem = prepare(source, tree, chosen, method)
    history = run_method(problem, method, chosen)
    return Reconstruction(problem, history, method, chosen, scored(problem, history, chosen.seed))
