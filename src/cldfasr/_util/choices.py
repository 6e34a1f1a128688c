"""The names of methods. Commands need them before anything slow is imported."""

METHODS = ("auto", "ml", "sankoff", "mln", "frequency", "subfamily")
CODINGS = ("binary", "multistate")
ROOTINGS = ("auto", "keep", "variance", "midpoint")

MEASURES = ("pmi", "ldn", "ldnd", "bigram", "cognate")
TRANSCRIPTIONS = ("auto", "asjp", "ipa")
EXPORT_FORMATS = ("phylip", "nexus")
TREE_METHODS = ("auto", "paper", "mvr", "bionj", "nj")
TREE_ROOTINGS = ("variance", "midpoint")
MATRIX_FORMATS = ("nexus", "phylip", "bayestraits")

FIGURES = ("concept", "network", "tree", "pmi", "evaluation")
FIGURE_FORMATS = ("svg", "pdf", "png")
