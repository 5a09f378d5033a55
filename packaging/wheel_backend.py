"""The build backend for the Python package: maturin's, with third-party licences in the wheel.

Run as a program, it adds the licences to a wheel that maturin has already built.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import maturin

import licences

ROOT = Path(__file__).resolve().parent.parent


def __getattr__(hook: str) -> Any:
    return getattr(maturin, hook)


def add_licences(wheel: Path) -> None:
    host = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
    tool = [sys.executable, "-m", "wheel"]
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([*tool, "unpack", "--dest", scratch, str(wheel)], check=True)
        (metadata,) = Path(scratch).glob("*/*.dist-info")
        notices = licences.notices([ROOT], [host])
        (metadata / "licenses" / "LICENSE-THIRD-PARTY").write_bytes(notices.encode())
        # Packing lists the new file in RECORD. It may put the tags of the name in another order.
        subprocess.run([*tool, "pack", "--dest-dir", scratch, str(metadata.parent)], check=True)
        (packed,) = Path(scratch).glob("*.whl")
        wheel.write_bytes(packed.read_bytes())


def build_wheel(wheel_directory: str, *arguments: Any, **options: Any) -> str:
    name: str = maturin.build_wheel(wheel_directory, *arguments, **options)
    add_licences(Path(wheel_directory, name))
    return name


if __name__ == "__main__":
    add_licences(Path(sys.argv[1]))
