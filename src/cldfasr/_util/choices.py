"""The values of options. Commands need them before anything slow is imported."""

CODINGS = ("binary", "multistate")
ROOTINGS = ("auto", "keep", "variance", "midpoint")
BAYES = "bayes"  # in place of a tree: sample some first
ENGINES = ("native", "mrbayes")

TRANSCRIPTIONS = ("auto", "asjp", "ipa")
EXPORT_FORMATS = ("phylip", "nexus")
TREE_ROOTINGS = ("variance", "midpoint")
MATRIX_FORMATS = ("nexus", "phylip", "bayestraits", "cldf")
SIDES = ("rows", "columns")

FIGURES = ("concept", "network", "tree", "pmi", "evaluation")
FIGURE_FORMATS = ("svg", "pdf", "png")
