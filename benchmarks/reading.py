"""CPU time to read a sheet of 400 languages by 210 concepts, in each file type and layout.

A workbook should take at most twice the time of its CSV, plus a second. Run with the `test` extra:

    python benchmarks/reading.py
"""

import random
import sys
import tempfile
import time
from pathlib import Path

from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.reading import Reading

LANGUAGES, CONCEPTS = 400, 210


def invented_words() -> list[tuple[str, str, str, str]]:
    draw = random.Random(1)

    def word() -> str:
        return "".join(draw.choice("ptkmnŋslʔ") + draw.choice("aeiouə") for _ in range(3))

    languages = [f"{word().title()} {number}" for number in range(LANGUAGES)]
    concepts = [f"{word()} {word()}" for _ in range(CONCEPTS)]
    return [(x, c, word(), str(draw.randint(1, 40))) for x in languages for c in concepts]


def seconds(path: Path, reading: Reading) -> float:
    start = time.process_time()
    assert len(load_lexicon(path, reading).forms) == LANGUAGES * CONCEPTS
    return time.process_time() - start


def main() -> None:
    sys.path.append(str(Path(__file__).parent.parent / "tests"))
    import sheet_files as files

    words, wide = invented_words(), Reading(languages_in="rows")
    layouts = {
        "forms": (files.turned(files.form_rows(words)), wide, ("xlsx", "xls", "ods")),
        "codes": (files.turned(files.code_rows(words)), wide, ("xlsx", "xls")),
        "pairs": (files.turned(files.concept_pair_rows(words)), wide, ("xlsx", "ods")),
        "long": (files.long_rows(words), Reading(), ("xlsx",)),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, (rows, reading, kinds) in layouts.items():
            text = seconds(files.save(Path(folder, "words.csv"), rows), reading)
            print(f"{name:6} csv  {text:5.2f} s, so a workbook may take {2 * text + 1:.2f} s")
            for kind in kinds:
                path = files.save(Path(folder, f"words.{kind}"), rows)
                print(f"{name:6} {kind:4} {seconds(path, reading):5.2f} s", flush=True)


if __name__ == "__main__":
    main()
