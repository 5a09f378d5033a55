"""Prints pip constraints for the oldest version of everything that pyproject.toml bounds."""

import re
import sys
import tomllib
from itertools import chain
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
if project["requires-python"] != ">={}.{}".format(*sys.version_info):
    sys.exit(f"Set SYSTEM_PYTHON to the oldest Python that is {project['requires-python']}")
# The benchmarks need a newer scikit-learn than the package does, and are not run here.
extras = (own for name, own in project["optional-dependencies"].items() if name != "bench")
for requirement in chain(project["dependencies"], *extras):
    if floor := re.match(r"([\w.-]+)(?:\[.*\])?>=([\d.]+)", requirement):
        print(*floor.groups(), sep="==")
