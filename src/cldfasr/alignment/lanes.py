"""The vectors of the alignment kernels, which hold one word in each lane."""

from cldfasr._util.vectors import filler, loader

LANES = 64
load, fill = loader(LANES), filler(LANES)
