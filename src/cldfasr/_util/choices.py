"""The values of options. Commands need them before anything slow is imported."""

CODINGS = ("binary", "multistate")
ROOTINGS = ("auto", "keep", "variance", "midpoint")
BAYES = "bayes"  # in place of a tree: sample some first
ENGINES = ("native", "mrbayes")

TRANSCRIPTIONS = ("auto", "asjp", "ipa")
EXPORT_FORMATS = ("phylip", "nexus")
TREE_ROOTINGS = ("auto", "variance", "midpoint")
MATRIX_FORMATS = ("nexus", "phylip", "bayestraits", "cldf")
SIDES = ("rows", "columns")

TABLES = ("words", "innovations", "clades")
WORD_COLUMNS = ("form", "set", "probability", "rivals", "languages")

FIGURES = ("concept", "network", "tree", "pmi", "evaluation")
FIGURE_FORMATS = ("svg", "pdf", "png")
