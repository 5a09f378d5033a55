"""Run benchmarks from the repository root, and print their results as Markdown."""

import argparse
import importlib
import tempfile
import time
from pathlib import Path

from .machine import describe
from .run import Run

BENCHMARKS = [
    "panel",
    "large",
    "small",
    "kernels",
    "unknowns",
    "rare",
    "gallery",
    "shapes",
    "streams",
    "command",
    "device",
    "answers",
    "speed",
]
SECTIONS = [*BENCHMARKS, "paper", "pictures", "guides"]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is less than 1")
    return int(text)


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benches",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("data", type=Path, help="folder of .mat files with TrData, TrLabel, TtData and TtLabel")
    add("sections", nargs="*", default=BENCHMARKS, help=f"any of {', '.join(SECTIONS)}")
    add("--quick", action="store_true", help="only check that it runs: shrunken data, one repeat")
    add("--repeats", type=positive, default=3, help="turns that each contender gets")
    add("--splits", type=positive, default=10, help="paper: random splits")
    add("--dictlearn-splits", type=positive, default=1, help="paper: how many dictlearn gets")
    add("--results", type=Path, default="build/panel.csv", help="panel: file of each set's results")
    add("--resume", action="store_true", help="panel: measure only the rows that --results lacks")
    add("--images", type=Path, default="build/images", help="folder to write pictures to")
    add("--probe", type=Path, default="build/bench_probe", help="built from benches/probe")
    add(
        "--fashion",
        type=Path,
        default="/usr/share/datasets/fashion-mnist",
        help="folder of Fashion-MNIST's four .gz files",
    )
    args = parser.parse_intermixed_args()
    if unknown := [name for name in args.sections if name not in SECTIONS]:
        parser.error(f"no section {unknown[0]!r}: choose from {', '.join(SECTIONS)}")
    if not any(args.data.glob("*.mat")):
        parser.error(f"no .mat files in {args.data}")
    if args.quick:
        args.repeats, args.splits = 1, 2
    return args


def main() -> None:
    options = vars(parse())
    sections = options.pop("sections")
    print(describe(), flush=True)
    if options["quick"]:
        print("\n**Quick run: shrunken data and one repeat. These are not benchmark figures.**")
    for name in sections:
        section = importlib.import_module(f".{name}", __package__)
        print(f"\n## {name.capitalize()}\n\n{section.__doc__}".rstrip(), flush=True)
        start = time.perf_counter()
        with tempfile.TemporaryDirectory() as scratch:
            try:
                section.measure(Run(scratch=Path(scratch), **options))
            except FileNotFoundError as error:
                raise SystemExit(f"{name}: {error}") from None
        print(f"\nThis section took {time.perf_counter() - start:.0f} s.", flush=True)


if __name__ == "__main__":
    main()
