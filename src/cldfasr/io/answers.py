"""Words for yes, no and "not known", as people type them and as spreadsheets save them."""

_YES = """1 1.0 true t yes y x + ✓ ✔ ☑ ja j oui sí si sì sim tak ano igen kyllä evet ya iya да 是
    はい wahr vrai verdadero verdadeiro vero waar sant sann sand tosi prawda pravda igaz doğru
    истина"""
_NO = """0 0.0 false f no n ☐ nein nee nej nei non não nao ne nie nem ei hayır tidak bukan нет 否
    不是 いいえ falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis yanlış
    ложь"""
_NOT_KNOWN = """- -- – — . ø ∅ na n/a n.a. #n/a nan null none nil unknown unclear undetermined
    unbekannt unklar inconnu desconocido desconhecido sconosciuto onbekend неизвестно 不明"""

YES, NO = frozenset(_YES.split()), frozenset(_NO.split())
NOT_KNOWN = frozenset([*_NOT_KNOWN.split(), "", "not known", "no data"])


def is_yes(cell: str) -> bool:
    return cell.casefold() in YES
