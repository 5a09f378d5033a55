"""Prints the licences of the code that is linked into some of our crates.

That is Rust's standard library, and each crate that a build for any of the targets depends on.
Build scripts and macros run only at compile time, so their dependencies are left out.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

LICENCE_FILE = re.compile(r"(licen[cs]e|copying|copyright|notice|unlicense)", re.IGNORECASE)
RULE = "=" * 100

RUNTIMES = """\
This software contains Rust's standard library, which is copyright the Rust Project contributors and
is licensed under MIT OR Apache-2.0. LICENSE-MIT and LICENSE-APACHE give the terms of those two
licences. Builds that GCC linked contain parts of its runtime, under the GCC Runtime Library
Exception.

It also contains the Rust crates below. The licence files that they come with follow the list. For a
crate that comes with none, the list names its authors, and the licence's standard terms apply.
"""

Package = dict[str, Any]


def cargo(folder: Path, *arguments: str) -> str:
    command = ["cargo", *arguments, "--locked", "--manifest-path", str(folder / "Cargo.toml")]
    return subprocess.check_output(command, encoding="utf-8")


def linked_packages(folder: Path, targets: list[str]) -> dict[str, Package]:
    """The packages from a registry that end up in the crate's code, by name and version."""
    options = ["--edges=normal,no-proc-macro", "--prefix=none", *(f"--target={t}" for t in targets)]
    options += ["--package", cargo(folder, "pkgid").strip()]
    linked = {tuple(line.split()[:2]) for line in cargo(folder, "tree", *options).splitlines()}
    platforms = (f"--filter-platform={target}" for target in targets)
    known = json.loads(cargo(folder, "metadata", "--format-version=1", *platforms))["packages"]
    chosen = (p for p in known if p["source"] and (p["name"], f"v{p['version']}") in linked)
    return {f"{package['name']} {package['version']}": package for package in chosen}


def licence_texts(package: Package) -> list[str]:
    folder = Path(package["manifest_path"]).parent
    files = [*folder.iterdir(), *folder.glob("licenses/*"), *folder.glob("LICENSES/*")]
    named = (file for file in files if file.is_file())
    chosen = (f for f in named if LICENCE_FILE.match(f.name) or f.parent != folder)
    return [file.read_text("utf-8", errors="replace").strip() for file in sorted(chosen)]


def notices(folders: list[Path], targets: list[str]) -> str:
    packages: dict[str, Package] = {}
    for folder in folders:
        packages |= linked_packages(folder, targets)

    lines, users = [RUNTIMES], defaultdict(list)
    for name, package in sorted(packages.items()):
        texts = licence_texts(package)
        if not package["license"] and not texts:
            sys.exit(f"{name} states no licence")
        authors = "" if texts else f", by {', '.join(package['authors']) or package['repository']}"
        lines.append(f"  {name}: {package['license'] or 'see below'}{authors}")
        for text in texts:
            users[text].append(name)
    for text, names in users.items():
        lines += ["", RULE, ", ".join(names), RULE, text]
    return "\n".join([*lines, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="the folder of each crate")
    parser.add_argument("--target", action="append", required=True, help="a platform's Rust name")
    arguments = parser.parse_args()
    sys.stdout.buffer.write(notices(arguments.folders, arguments.target).encode())


if __name__ == "__main__":
    main()
