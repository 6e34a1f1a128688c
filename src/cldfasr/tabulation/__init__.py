"""Tables for a paper, from a result: wordlists of ancestors, innovations and clades."""
