"""Running code once an optional package has been imported, without importing it ourselves."""

import sys
from collections.abc import Callable, Sequence
from copy import copy
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class AfterImport(MetaPathFinder):
    """Calls functions as soon as one package is there, whichever of us is imported first."""

    def __init__(self, package: str) -> None:
        self._package = package
        self._waiting: list[Callable[[], None]] = []

    def call(self, function: Callable[[], None]) -> None:
        if sys.modules.get(self._package):
            function()
            return
        if not self._waiting:
            sys.meta_path.insert(0, self)
        self._waiting.append(function)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != self._package:
            return None
        specs = (
            other.find_spec(name, path, target) for other in sys.meta_path if other is not self
        )
        spec: Any = next(filter(None, specs), None)
        if spec and spec.loader:
            spec.loader = loader = copy(spec.loader)  # a frozen program's packages share one
            execute = loader.exec_module

            def execute_and_call(module: ModuleType) -> None:
                execute(module)
                sys.meta_path.remove(self)
                while self._waiting:
                    self._waiting.pop()()

            loader.exec_module = execute_and_call
        return spec if spec else None
