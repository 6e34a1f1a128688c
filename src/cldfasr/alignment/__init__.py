"""Alignments: of two words by PMI scores, and of all the words of a cognate set."""
