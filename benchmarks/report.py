"""The size of reports, the time they add to a run, and the time until they can be used.

The world tree takes minutes. `--world FOLDER` uses a stored one, and then times `asr.report`.
`--only Example` is a short run.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from measure import CLDFBENCH, DATA, print_table, run_process

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browser import PROGRAMS, Browser

RUNS = {
    "Example": ["asr.reconstruct", "--example"],
    "Example, tree": ["asr.tree", "--example"],
    "BCD": ["asr.reconstruct", DATA / "bcd", "--tree", DATA / "bcd/summary.nwk"],
    "ABVD": ["asr.reconstruct", DATA / "abvd", "--tree", DATA / "abvd/summary.nwk"],
    "Polynesian, aligned": ["asr.reconstruct", DATA / "lexibank/walworthpolynesian"],
}


def opening(browser, report):
    """Seconds until the first view is built and painted, at worst in three tries."""
    painted = "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now())))"
    times = []
    for _ in range(3):
        browser.open(report)
        times.append(browser.driver.execute_async_script(painted) / 1000)
    return max(times)


def unfolding(browser, report):
    """Seconds from a click on "Unfold all" until the whole tree is painted."""
    browser.open(report, "concept")  # A tree's report has no such view, and shows its tree.
    script = """const [button, done] = arguments, start = performance.now();
        button.click();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)))"""
    return browser.driver.execute_async_script(script, browser.one("button", "Unfold all")) / 1000


def row(name, browser, report, run, added):
    figures = [run, added, run and max(1, run / 5), report.stat().st_size / 1e6]
    figures += [opening(browser, report), unfolding(browser, report)]
    return [name, *("" if x is None else f"{x:.2f}" for x in figures)]


def of_run(name, words, browser, folder):
    command = [*CLDFBENCH, *words, "--output", folder]
    # In turns, so that a change in the machine's load hits both alike.
    pairs = [[run_process(command + extra)[0] for extra in (["--no-report"], [])] for _ in range(3)]
    without, with_report = map(min, zip(*pairs, strict=True))
    return row(name, browser, folder / "report.html", without, with_report - without)


def of_world(stored, browser, folder):
    """Its report is timed as a command of its own, which is more than it adds to a run."""
    run, report = None, folder.with_name("world.html")
    if not stored:
        words = ["asr.tree", DATA / "asjp", "--method", "paper", "--no-report", "--output", folder]
        run = run_process([*CLDFBENCH, *words])[0]
    added = run_process([*CLDFBENCH, "asr.report", stored or folder, "--output", report])[0]
    return row("World tree", browser, report, run, added)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--world", type=Path)
    parser.add_argument("--only", choices=[*RUNS, "World tree"], action="append")
    parser.add_argument("--browser", choices=PROGRAMS, default="chromium")
    args = parser.parse_args()
    names, browser = args.only or [*RUNS, "World tree"], Browser(args.browser)
    try:
        with tempfile.TemporaryDirectory() as work:
            folder = Path(work) / "result"
            rows = [of_run(name, RUNS[name], browser, folder) for name in names if name in RUNS]
            if "World tree" in names:
                rows.append(of_world(args.world, browser, folder))
    finally:
        browser.quit()
    header = ["Data", "Run (s)", "Report adds (s)", "Budget (s)", "Size (MB)", "Usable after (s)"]
    print_table([*header, "Unfolding all (s)"], rows)


if __name__ == "__main__":
    main()
