"""The README.md of a result, made from its metadata."""

from collections.abc import Mapping, Sequence
from typing import Any

from cldfasr.io.metadata import METADATA
from cldfasr.io.provenance import CITATION, LICENSE, Run
from cldfasr.io.table_text import markdown_lines, markdown_text

README = "README.md"
_FORMAT = "[CLDF](https://cldf.clld.org)"
_COMPONENTS = {
    "LanguageTable": "The languages, and any ancestors",
    "ParameterTable": "The concepts",
    "FormTable": "The words",
    "CognateTable": "The cognate set of each word",
    "CognatesetTable": "What is known of the cognate sets",
    "TreeTable": "The list of trees",
    "MediaTable": "The list of files that are no tables",
}


def readme(
    run: Run,
    metadata: Mapping[str, Any],
    row_counts: Mapping[str, int],
    methods: tuple[str, Sequence[str]],
) -> bytes:
    """`methods` is the paragraph, which may be empty, and its references."""
    own, (paragraph, references) = run.properties, methods
    sections = {
        "How to cite": [
            markdown_text(str(own.get(CITATION, ""))),
            "Please cite the sources of the data:",
            "\n".join(f"- {_source(origin.name, origin.properties)}" for origin in run.origins),
        ],
        "Licence": [markdown_text(str(own.get(LICENSE, "")))],
        "Methods": list(map(markdown_text, [paragraph, *references])),
        "What the run left out or decided": ["\n".join(f"- {markdown_text(x)}" for x in run.notes)],
        "Files": [
            f"This is a {_FORMAT} dataset, made by cldfasr {run.version}. "
            f"`{METADATA}` describes its columns, and records the options of the run.",
            "\n".join(markdown_lines(["File", "Rows", "Content"], _files(metadata, row_counts))),
        ],
    }
    blocks = [f"# {markdown_text(run.title)}", markdown_text(str(own.get("dc:description", "")))]
    for title, texts in sections.items():
        blocks += [f"## {title}", *texts] if any(texts) else []
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def _source(name: str, properties: Mapping[str, object]) -> str:
    facts = [properties.get(CITATION) or name, properties.get("dcat:accessURL")]
    facts.append(properties.get(LICENSE) and f"Licence: {properties[LICENSE]}")
    return markdown_text(" – ".join(str(fact) for fact in facts if fact))


def _files(metadata: Mapping[str, Any], row_counts: Mapping[str, int]) -> list[list[Any]]:
    def content(table: Mapping[str, Any]) -> str:
        component = str(table.get("dc:conformsTo")).rpartition("#")[2]
        return str(table.get("dc:description") or _COMPONENTS.get(component, ""))

    return [[x.get("url"), row_counts.get(x.get("url")), content(x)] for x in metadata["tables"]]
