"""Write commands.md from the commands' own help: `python docs/commands.py`."""

import argparse
import importlib
import pkgutil
import re
from pathlib import Path

import cldfasr.commands

PAGE = Path(__file__).with_suffix(".md")
HEAD = """# Commands

Run each as `cldfbench asr.NAME`; `-h` prints the same help. The exit code is 0 on success, 1 for
input that cannot be used, 2 for a wrong command line and 130 after Ctrl-C. `docs/commands.py`
writes this page.
"""


def table(actions):
    lines = ["| Argument | Meaning |", "|---|---|"]
    for action in actions:
        value = ",".join(action.choices) if action.choices else action.metavar or ""
        words = " ".join(filter(None, [", ".join(action.option_strings), value]))
        default = f" (default: {action.default})" * (
            action.default not in (None, argparse.SUPPRESS)
        )
        lines.append(f"| `{words}` | {action.help}{default} |")
    return "\n".join(lines) + "\n"


def page():
    """A group of options that several commands have stands once, at the end."""
    parts, shared = [HEAD], {}
    for name in sorted(module.name for module in pkgutil.iter_modules(cldfasr.commands.__path__)):
        command = importlib.import_module(f"cldfasr.commands.{name}")
        parser = argparse.ArgumentParser(add_help=False)
        command.register(parser)
        positional, optional, *groups = parser._action_groups
        own, links = positional._group_actions + optional._group_actions, []
        for group in groups:
            text = table(group._group_actions)
            if shared.setdefault(group.title, text) == text:
                anchor = re.sub(r"[^\w -]", "", group.title).lower().replace(" ", "-")
                links.append(f"[{group.title}](#{anchor})")
            else:
                own += group._group_actions
        parts += [f"## asr.{name}\n", f"{command.__doc__.strip()}\n", table(own)]
        parts += [f"It also has the options for {', '.join(links)}.\n"] * bool(links)
    for title, text in shared.items():
        parts += [f"## {title[0].upper()}{title[1:]}\n", text]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
