"""The report as one HTML file: a template, the style, the scripts and the data."""

import base64
import hashlib
import html
from importlib.resources import files
from string import Template

import orjson

from cldfasr.report.history_view import HistoryView
from cldfasr.report.page_data import history_data, tree_data
from cldfasr.report.protoform_data import protoform_data
from cldfasr.report.tree_view import TreeView

REPORT = "report.html"
SIGNATURE = b'<meta name="generator" content="cldfasr">'

_SHARED = [
    *("dom", "address", "search", "workbook", "saving", "table"),
    *("nodes", "ages", "tree_picture", "tree", "methods"),
]
# A tab is a script that adds itself to `views`. They stand in this order.
_OF_HISTORY = ["history", "wordlist", "concept", "reflexes", "changes", "network", "gold"]
_OF_TREE = ["families", "heatmap"]


def page(view: HistoryView | TreeView) -> bytes:
    if isinstance(view, HistoryView):
        data, scripts = history_data(view), _OF_HISTORY
        if view.protoforms:
            data["protoforms"] = protoform_data(view.history, view.protoforms)
            scripts = [*scripts, "protoforms"]
    else:
        data, scripts = tree_data(view), _OF_TREE
    script = "\n".join(_asset(f"{name}.js") for name in (*_SHARED, *scripts, "start"))
    text = orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)
    return (
        Template(_asset("page.html"))
        .substitute(
            title=html.escape(view.run.title),
            style=_asset("report.css") + _asset("protoforms.css"),
            # Without "<", no text in the data can end its element.
            data=text.replace(b"<", b"\\u003c").decode(),
            script=script,
            digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        .encode()
    )


def _asset(name: str) -> str:
    return (files("cldfasr.report") / "assets" / name).read_text(encoding="utf-8")
