"""Wordlists: the Lexicon, its readers, and its coding as characters."""
