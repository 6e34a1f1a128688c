"""The words that people head the rows and columns of a wide sheet with."""

import re
from collections.abc import Iterable


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def words_in(label: str) -> list[str]:
    """Without remarks in brackets, unless there is nothing else.

    >>> words_in("Concepticon_ID (2.5)"), words_in("(English)")
    (['concepticon', 'id'], ['english'])
    """
    outside = re.sub(r"\(.*?\)|\[.*?\]", " ", label).strip() or label
    return re.findall(r"[^\W\d_]+", outside.casefold())


def key(label: str) -> str:
    return "".join(words_in(label))


CONCEPT = _words("""concept concepts conceptname gloss glosses meaning meanings parameter
    parameterid item items sense englishgloss glossenglish englishmeaning bedeutung glosa glose
    significado concepto sens значение""")
# These may head the concepts, or their numbers, or the forms.
VAGUE = _words("word words wordlist swadesh headword")
LANGUAGE = _words("""language languages languagename languageid doculect doculects lect lects
    variety varieties dialect dialects taxon taxa sprache langue lengua idioma língua язык""")
# Concepts are glossed in these, but each may as well be one of the languages compared.
GLOSS_LANGUAGES = _words("""english eng anglais inglés french français francais spanish español
    espanol castellano portuguese português german deutsch russian русский chinese mandarin 中文
    汉语 indonesian malay tokpisin hindi nepali swahili japanese thai""")
SET = _words("""set sets setid cog cogs cogid cogset cognate cognates cognacy cognateset cognatesets
    cognatesetid cognateclass cognateid cognatecode cognatejudgment cognatejudgement""")
MAYBE_SET = SET | _words("""class code codes coding score scores state root roots etymon etyma
    protoform reconstruction""")
FORM = ("ipa", "form", "forms", "transcription", "phonetic", "phonemic", "lexeme", "word", "value")
# Of the columns that one language may have, and so of those of a long table.
FIELDS = (
    MAYBE_SET
    | set(FORM)
    | _words("""orthography spelling segments tokens loan borrowed borrowing note notes comment
    comments source sources reference references entry counterpart reflex""")
)
# What is kept of each language, under the name that a long table has for it.
KEPT = {
    **{name.casefold(): name for name in ("Family", "Subfamily", "Subgroup", "Clade")},
    **dict.fromkeys(("group", "branch", "subbranch", "subgrouping", "classification"), "Subgroup"),
    **dict.fromkeys(("glottocode", "glottolog", "glottologcode"), "Glottocode"),
    "languagefamily": "Family",
    "isreconstructed": "Is_Reconstructed",
    "minage": "Min_Age",
    "maxage": "Max_Age",
}
TOTALS = _words("total totals sum average")
# Headings of what is said about each language. The second lot are concepts as well.
ABOUT_LANGUAGES = (
    KEPT.keys()
    | LANGUAGE
    | _words("""id nr iso isocode isopcode code abbreviation abbr latitude longitude lat lon
    coordinates macroarea notes comment comments remarks sources reference references total
    speakers informant consultant collector coverage""")
)
ALSO_CONCEPTS = _words("""family group branch language name no number source note country region
    area location place village date year age sum count speaker""")
# A column with one of these words in its heading is about the concepts, and is no language.
_ABOUT_CONCEPTS = (
    CONCEPT
    | VAGUE
    | _words("""id number note notes comment comments remark remarks source sources reference
    references concepticon translation definition semantic category domain etymology rank
    stability leipzig""")
)
_ALONE_ABOUT_CONCEPTS = (
    MAYBE_SET
    | TOTALS
    | _words("no nr num n index order page ref pos partofspeech wordclass field chapter type count")
)


def is_about_concepts(label: str) -> bool:
    return (
        label in ("#", "№")
        or key(label) in _ALONE_ABOUT_CONCEPTS
        or not _ABOUT_CONCEPTS.isdisjoint(words_in(label))
    )


def without_field(label: str) -> tuple[str, str]:
    """A heading's name and its field, if it ends in one.

    >>> without_field("Old Norse (cognate set)"), without_field("Ama_IPA"), without_field("Ama")
    (('Old Norse', 'cognateset'), ('Ama', 'ipa'), ('Ama', ''))
    """
    for gap in re.finditer(r"[\s_:.(\[-]+", label):
        field = key(label[gap.end() :])
        if gap.start() and field in FIELDS:
            return label[: gap.start()], field
    return label, ""


# Meanings that most lists of basic vocabulary have.
BASIC_MEANINGS = _words("""all and animal ant arm ash ashes back bad bark belly big bird bite black
    blood blow bone breast breathe burn child claw cloud cold come count cry cut day die dig dirty
    dog drink dry dull dust ear earth eat egg eight eye fall far fat father fear feather few fight
    finger fire fish five float flow flower fly fog foot four freeze fruit full give go good grass
    green guts hair hand he head hear heart heavy here hit hold horn house how hunt husband i ice if
    kill knee know lake laugh leaf left leg lie live liver long louse man many meat moon mother
    mountain mouth name narrow navel near neck new night nine nose not old one other person play
    pull push rain red right river road root rope rotten round rub salt sand say scratch sea see
    seed seven sew sharp short sing sit six skin sky sleep small smell smoke smooth snake snow some
    spit split squeeze stab stand star stick stone straight suck sun swell swim tail ten that there
    they thick thin think this thou three throw tie tongue tooth tree turn two vomit walk warm wash
    water we wet what when where white who wide wife wind wing wipe with woman woods worm year
    yellow you""")


def basic_meanings(cells: Iterable[str]) -> int:
    """How many different ones some cells name.

    >>> basic_meanings(["to eat", "EAT", "12. bark (of a tree)", "hand/arm", "Hand Valley"])
    3
    """
    found = set()
    for cell in set(cells):
        words = words_in(re.split("[,/;]", without_field(cell)[0])[0])
        words = [word for word in words if word not in ("to", "the", "a", "be", "v", "n", "adj")]
        if len(words) == 1:
            found.add(words[0])
    return len(found & BASIC_MEANINGS)
