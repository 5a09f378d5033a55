"""What the command line asked for, as each section sees it."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    data: Path
    fashion: Path
    images: Path
    probe: Path
    scratch: Path
    quick: bool
    repeats: int
    splits: int
    dictlearn_splits: int
    results: Path
    resume: bool

    def size(self, full: int) -> int:
        """A size, which a quick run cuts to a tenth."""
        return max(1, full // 10) if self.quick else full
