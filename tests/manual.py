"""Checks that every link in the manual leads somewhere, that the method's equations are numbered in
reading order, and that each number which the source or the manual cites is one of them."""

import re
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
METHOD = ROOT / "docs" / "method.md"
FOLDERS = ["benches", "data", "docs", "eval", "hosts", "include", "learn", "lite", "src", "tests"]
GENERATED = {"target", "node_modules", "_native"}
SOURCES = {".c", ".cpp", ".h", ".hpp", ".js", ".m", ".py", ".rs"}

# A number in brackets of its own, as in "by (17)". Those below 6 are versions of the file format.
CITATION = re.compile(r"(?<![\w\])!>])\(([6-9]|[1-9]\d)\)")
COMMENT = re.compile(r'(?://|#|%) .*|//[/!].*|"""[\s\S]*?"""')


def files(suffixes: set[str]) -> Iterator[Path]:
    for path in [*ROOT.glob("*"), *(p for name in FOLDERS for p in (ROOT / name).rglob("*"))]:
        if path.suffix in suffixes and GENERATED.isdisjoint(path.relative_to(ROOT).parts):
            yield path


def prose(page: Path) -> str:
    """A page without its fenced blocks."""
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors(page: Path) -> set[str]:
    """The anchors that GitHub makes of a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def dead_links() -> Iterator[str]:
    for page in files({".md"}):
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`.*?`", "", prose(page))):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield f"{page.relative_to(ROOT)}: the link {link} leads nowhere"


def bad_equations() -> Iterator[str]:
    numbers = [int(n) for n in re.findall(r"(?m)^    .*  \((\d+)\)$", METHOD.read_text("utf-8"))]
    for before, after in pairwise(numbers):
        if after <= before:
            yield f"docs/method.md: ({after}) follows ({before})"
    texts = {path: "\n".join(COMMENT.findall(path.read_text("utf-8"))) for path in files(SOURCES)}
    # The benchmarks' tables have other numbers in brackets.
    texts |= {page: prose(page) for page in files({".md"}) if page.name != "benchmarks.md"}
    for path, text in texts.items():
        for number in sorted(set(map(int, CITATION.findall(text))) - set(numbers)):
            yield f"{path.relative_to(ROOT)}: docs/method.md has no equation ({number})"


if faults := [*dead_links(), *bad_equations()]:
    sys.exit("\n".join(f"FAILED: {fault}" for fault in faults))
print("ok      the manual's links and equation numbers")
