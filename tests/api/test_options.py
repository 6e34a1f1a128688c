"""Every option is an explicit keyword, and acts or is refused."""

import inspect

import pytest

import cldfasr
from cldfasr import EXAMPLE, InputError

TREE = "((Spanish,Portuguese),(French,Occitan));"
FUNCTIONS = [
    x for x in map(cldfasr.__getattr__, set(cldfasr.__all__) - {"EXAMPLE"}) if inspect.isfunction(x)
]


@pytest.mark.parametrize("function", sorted(FUNCTIONS, key=lambda x: x.__name__))
def test_keywords_are_named_typed_and_used(function):
    function = inspect.unwrap(function)
    body = inspect.getsource(function).rpartition('"""')[2]
    for name, parameter in inspect.signature(function).parameters.items():
        assert parameter.kind != parameter.VAR_KEYWORD and parameter.annotation != parameter.empty
        assert name in body or "locals()" in body


@pytest.mark.parametrize(
    "options",
    [
        {"tree": TREE, "burnin": 0.25},
        {"tip_map": {"a": "French"}},
        {"tree_name": "summary"},
        {"rooting": "keep"},
        {"method": "mln", "coding": "multistate"},
        {"method": "sankoff", "min_probability": 0.5},
        {"ascertainment": True},
        {"transcription": "ipa"},
        {"node": "French,Spanish"},
        {"sheet": "Words"},
    ],
    ids=lambda options: list(options)[-1],
)
def test_an_option_that_cannot_act_is_refused(options):
    with pytest.raises(InputError, match="--"):
        cldfasr.reconstruct(EXAMPLE, **options)


def test_check_keeps_to_the_clade(cases):
    found = cldfasr.check(cases / "clean.csv", cases / "tree.nwk", clade="West")
    assert sorted(found.coverage) == sorted(found.on_tree) == ["Ama", "Belu", "Cori", "Dena"]
