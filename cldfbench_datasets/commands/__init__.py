"""The asrstudy.* commands of cldfbench."""
