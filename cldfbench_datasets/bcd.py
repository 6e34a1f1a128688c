"""Chinese dialects, with Old Chinese as the gold language."""

from typing import TYPE_CHECKING, ClassVar

from cldfbench_datasets import base
from cldfbench_datasets.sources import WORDLIST, Source

if TYPE_CHECKING:
    from cldfbench_datasets.building import Selected

# The classification of Sagart (2011), with which the paper constrains its trees.
SAGART = (
    "((Fuzhou,(Taibei,(Xiamen,Zhanping))),((Guangzhou,(Meixian,Lianchang)),((Wenzhou,(Ningbo,"
    "(Suzhou,(Shanghai,Shanghai_B)))),((Nanchang,Anyi),((Changsha,Shuangfeng),((Yingshan,Wuhan),"
    "(Ningxia,Chengdu,(Beijing,(Taiyuan,Yuci)))))))));"
)


class BCD(base.StudyDataset):
    id = "bcd"
    gold = "OldChinese"
    about: ClassVar = {
        "title": "Basic Words of Chinese Dialects",
        "description": "23 dialects and Old Chinese, with the classification of Sagart (2011).",
        "citation": "Wang, F. 2004. BCD: basic words of Chinese dialects. Digital version in: "
        "List, J.-M. 2015. Network perspectives on Chinese dialect history. Bulletin of Chinese "
        "Linguistics 8. 42-67.",
        "license": base.CC_BY,
        "url": "https://github.com/lexibank/wangbcd",
    }
    sources: ClassVar = {
        "words": Source(
            "lexibank/wangbcd",
            "2beb377a4dd8724a4332d41bcfa807096c1e92b4",
            "cldf",
            (*WORDLIST, "cognates.csv"),
            in_copy="bcd/cldf",
        )
    }

    def select(self) -> "Selected":
        from cldfasr.lexicon.load import load_lexicon
        from cldfasr.trees.newick import parse_newick
        from cldfbench_datasets.building import Selected, Trees, with_languages

        ids = [*parse_newick(SAGART).tip_labels, self.gold]
        return Selected(with_languages(load_lexicon(self.raw_dir / "words"), ids), Trees(SAGART))
