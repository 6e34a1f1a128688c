"""Colours that stay apart under the common kinds of colour blindness."""

# Okabe & Ito's seven hues, then wine and indigo from Paul Tol's muted scheme.
CLASSES = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9"),
    *("#D55E00", "#F0E442", "#882255", "#332288"),
)
OTHER = "#D4D4D4"
DARK = ("#0072B2", "#882255", "#332288")  # these take white letters
LINE = "#555555"
LINK = "#D55E00"
# For a family's F-score: from this value up, this colour.
FITS = ((0.95, "#0072B2"), (0.8, "#56B4E9"), (0.0, "#E69F00"))


def of_class(rank: int) -> str:
    return CLASSES[rank] if 0 <= rank < len(CLASSES) else OTHER


def of_fit(f_score: float) -> str:
    return next(colour for least, colour in FITS if f_score >= least)
