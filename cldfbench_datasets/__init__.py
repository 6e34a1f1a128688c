"""The datasets of Jäger & List (2018) and Jäger & Wichmann (2016), and their studies."""

DATASETS = ("bcd", "ielex", "abvd")  # those with a gold language
