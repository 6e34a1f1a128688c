import gc

import pytest
from threadpoolctl import threadpool_info

import cldfasr


def test_a_run_leaves_the_callers_settings_as_they_were():
    cldfasr.reconstruct(cldfasr.EXAMPLE)
    before = gc.get_threshold(), threadpool_info()
    cldfasr.reconstruct(cldfasr.EXAMPLE)
    with pytest.raises(cldfasr.InputError):
        cldfasr.reconstruct(cldfasr.EXAMPLE, gold="Nobody")
    assert (gc.get_threshold(), threadpool_info()) == before and before[0][0] < 10_000
