"""Wordlists: the Lexicon, its readers and its writer."""
