"""The HTML report and the figures, both from a view of a result and one layout of its tree."""
