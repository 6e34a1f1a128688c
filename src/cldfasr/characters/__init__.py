"""Matrices of states by language, and the files in which other programs read them."""
