"""Making and saving figures."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from .run import Run


def panels(count: int, width: float = 4.4, height: float = 3.8) -> tuple[Figure, list[Axes]]:
    """A figure with `count` panels side by side, each of this size in inches."""
    figure = Figure(figsize=(count * width, height), dpi=100, layout="constrained")
    return figure, list(figure.subplots(1, count, squeeze=False)[0])


def save(run: Run, figure: Figure, name: str) -> None:
    if run.quick:
        figure.suptitle("Quick run on shrunken data")
    run.images.mkdir(parents=True, exist_ok=True)
    path = run.images / f"{name}.png"
    figure.savefig(path)
    # A palette cuts the file to about a third, which suits a repository.
    Image.open(path).convert("RGB").quantize(256).save(path, optimize=True)
    print(f"\n![{name}]({path})", flush=True)
