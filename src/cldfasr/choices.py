"""The names of methods. Commands need them before anything slow is imported."""

METHODS = ("ml", "sankoff", "mln", "frequency", "subfamily")
CODINGS = ("binary", "multistate")
ROOTINGS = ("auto", "keep", "variance", "midpoint")
MATRIX_FORMATS = ("nexus", "phylip", "bayestraits")
