"""Families with a known ancestor, beside the seven of protoforms.py.

The ancestors in IE-CoR are near relatives, not reconstructions, and those in ABVD are in a
practical spelling. ASJP's are in its 41 sound classes, and their cognate sets are detected. Which
group each of ASJP's proto-languages stands for is model-labelled.
"""

import random
from typing import NamedTuple

from measure import DATA
from protoforms import FAMILIES

from cldfasr.distances.detection import with_detected_cognates
from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.model import Lexicon
from cldfasr.sounds.segmenting import with_segments
from cldfasr.trees.newick import parse_newick

SEVEN, NINE, OF_ASJP = GROUPS = "the seven", "IE-CoR and ABVD", "ASJP"
STOCKS = {
    **dict.fromkeys(["wangbai", "hillburmish", "yanglalo"], "Sino-Tibetan"),
    "carvalhopurus": "Arawakan",
    "meloniromance": "Indo-European",
    "walworthpolynesian": "Austronesian",
    "robinsonap": "Timor-Alor-Pantar",
}
IN_IECOR = {
    "Norse": ("302", "20 23 36 58 69 145 304"),
    "Indic": ("162", "10 35 40 50 51 111 119 144 222 272"),
    "Slavic": ("100", "15 16 18 47 48 55 60 66 73 92 95 97 175"),
    "West Germanic": ("297", "21 26 27 120 263"),
    "Greek": ("110", "32 195 201 210 211"),
    "Romance": ("112", "17 25 39 56 59 62 63 68 76 122 189 220"),
}
# A list's name without PROTO_, and its group in Glottolog where that has another name.
IN_ASJP = """
HIGHLAND_EAST_CUSHITIC WEST_RIFT:WestRiftSouthCushitic AINU PHILIPPINE:GreaterCentralPhilippine
BUNGKU_TOLAKI:Bungku-Tolaki CENTRAL_MALAYO_POLYNESIAN:CentralMalayo-Polynesian PALAWAN:Palawanic
LAMPUNG:Lampungic CHAMIC:Aceh-Chamic MALAYIC MINAHASAN MICRONESIAN TRUKIC SANGIRIC SOUTH_SULAWESI
ARAWAKAN WEST_BAHNARIC MON_KHMER:Austroasiatic AYMARAN CHUKOTKO_KAMCHATKAN:Chukotko-Kamchatkan
CARIBAN ESKIMOAN:Eskimo DAJU:Dajuic ONGAMO_MAA:Ongamo-Maa HMONG:Hmongic MIEN:Mienic HUAVEAN BORAN
CELTIC GERMANIC HINDKO IJOID CENTRAL_KHOISAN:Khoe HEIBAN:Heibanic TALODI:Narrow_Talodi KARTVELIAN
NORTHERN_KHOISAN:Ju-Kung MIXE_ZOQUE:Mixe-Zoque MANDEKAN:Manding CHOLAN GREATER_QUICHEAN
MAMEAN:GreaterMamean MAYAN MUSKOGEAN BANTU:NarrowBantu NGIRI LOWER_CROSS UPPER_CROSS
OTI_VOLTA_ORIENTAL:Oti-VoltaOriental GBAYA:Gbaya-Manza-Ngbaka LEZGIAN:Lezgic MAZATEC:Mazatecan
PANO:Panoan MIWOK:Miwokan QUECHUA:Quechuan TANI SIOUAN HLAI:Hlaic KRA:Kadaic KAM_SUI_2:Kam-Sui
SOUTHERNWESTERN_TAI:SouthwesternTai TAI:Daic ASMAT TOTONACAN TUCANOAN TUPI_GUARANI:Tupi-Guarani
TEPIMAN UTO_AZTECAN:Uto-Aztecan SAMOJEDISCH:Samoyedic YENISEIAN
"""


class Family(NamedTuple):
    name: str
    group: str
    stock: str
    lexicon: Lexicon
    proto: str


def families():
    for name, (path, proto) in FAMILIES.items():
        yield Family(name, SEVEN, STOCKS[name], load_lexicon(DATA / path), proto)
    iecor = load_lexicon(DATA / "lexibank" / "iecor")
    for name, (proto, ids) in IN_IECOR.items():
        yield Family(
            name, NINE, "Indo-European", iecor.with_languages([proto, *ids.split()]), proto
        )
    yield from _of_abvd()
    yield from _of_asjp()


def _of_abvd():
    abvd = load_lexicon(DATA / "abvd")
    tree = parse_newick((DATA / "abvd" / "summary.nwk").read_text())

    def clade(*names):
        ids = [next(x.id for x in abvd.languages if name in x.name) for name in names]
        return set(tree.members(tree.ancestor_of(ids)))

    oceanic, malayo = clade("Hawaiian", "Manam", "Levei"), clade("Hawaiian", "Yami", "Balinese")
    for name, proto, ids, count in (
        ("Oceanic", "270", oceanic, 14),
        ("Malayo-Polynesian", "269", malayo - oceanic, 12),
        ("Formosan", "280", set(tree.tip_labels) - malayo, 9),
    ):
        own = abvd.with_languages([proto, *random.Random(0).sample(sorted(ids), count)])
        yield Family(name, NINE, "Austronesian", with_segments(own)[0], proto)


def _of_asjp():
    asjp = load_lexicon(DATA / "asjp")
    paths = {
        x.id: x.columns.get("classification_glottolog", "").upper().split(",")
        for x in asjp.languages
        if x.columns["long_extinct"].lower() == "false" and not x.id.startswith("PROTO")
    }
    for entry in IN_ASJP.split():
        name, _, group = entry.partition(":")
        ids = sorted(x for x in paths if (group.upper() or name.replace("_", "")) in paths[x])
        ids, proto = random.Random(0).sample(ids, min(len(ids), 12)), f"PROTO_{name}"
        coded = with_detected_cognates(asjp.with_languages([proto, *ids]), ids, proto)[0]
        yield Family(name, OF_ASJP, paths[ids[0]][0].title(), with_segments(coded)[0], proto)
