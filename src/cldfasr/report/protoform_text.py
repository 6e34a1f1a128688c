"""How the proto-forms were found, for the methods section of a paper."""

from cldfasr.reconstruction.protoforms.model import ProtoForms


def protoform_sentences(found: ProtoForms | None) -> list[str]:
    if not found:
        return []
    sentences = [
        "The words of each cognate set were aligned, starting from any alignments in the dataset. "
        "Sound changes were learned for each branch from all sets together, in the context of the "
        "neighbouring sounds and from a prior over phonetic features. The ancestors’ forms were "
        "inferred with them."
    ]
    if name := found.learned_name:
        sentences.append(
            f"The forms of {name} were taken as known, and its missing forms were predicted by a "
            "log-linear model of the aligned reflexes, which was trained on the known ones."
        )
    return sentences
