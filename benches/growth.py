"""Many classes, many features, many samples and many callers, on generated data, through the C API.

Each figure stands beside the same job at a tenth of the size. Memory is the peak beyond the input.
Every model is the paper's, with τ = 0.05, so that both sizes train with the same settings.
The callers share YaleB's model, and each asks for one sample's label at a time.
"""

from functools import partial
from pathlib import Path

from . import datasets
from .models import PAPER
from .native import Figures, fastest, probe, samples_file
from .run import Run
from .tables import Scoreboard, Target, digits, seconds, size

Shape = tuple[int, int, int]  # N, p, K
BATCH = 1000
RBF = 3


def life(run: Run, shape: Shape, **settings: object) -> dict[str, Figures]:
    """What each step of a model's life costs."""
    (x, y), model = datasets.generated(*shape), run.scratch / "model"
    batch = x[:BATCH]
    every, some = samples_file(run, "all", x, y), samples_file(run, "some", batch, y[: len(batch)])
    del x, batch

    def job(name: str, samples: Path, **more: int) -> Figures:
        return probe(run, name, samples, None, model=model, **PAPER, **settings, **more)

    steps = {
        "train and calibrate": partial(job, "train", every, calibrate=1),
        "train": partial(job, "train", every),
        "load": partial(job, "load", some),
        "classify a batch": partial(job, "classify", some, calls=2),
    }
    costs = dict(zip(steps, fastest(run.slow_repeats, *steps.values()), strict=True))
    costs["save"] = {"seconds": costs["train"]["save_seconds"]}
    costs["classify one"] = {"seconds": job("crowd", some, calls=100)["median"]}
    return costs


def compare(
    run: Run, board: Scoreboard, names: tuple[str, str], shapes: list[Shape], **settings: object
) -> None:
    (name, tenth), (large, small) = names, (life(run, shape, **settings) for shape in shapes)
    for step, got in large.items():
        board.ratio(f"{name}: {step}", got["seconds"], (tenth, small[step]["seconds"]), seconds)
        if step.startswith(("train", "classify a")):
            board.ratio(
                f"{name}: {step}, memory", got["growth"], (tenth, small[step]["growth"]), size
            )
    file = large["train"]["model_bytes"]
    board.ratio(f"{name}: file", file, (tenth, small["train"]["model_bytes"]), size)
    target = Target("≤", 1.2) if file > 1e7 else None
    board.ratio(f"{name}: load, memory", large["load"]["growth"], ("the file", file), size, target)


def callers(run: Run, board: Scoreboard) -> None:
    data, model = datasets.mat(run, "yaleb"), run.scratch / "model"
    probe(run, "train", samples_file(run, "train", data.x, data.y), model=model, **PAPER)
    job = partial(
        probe, run, "crowd", samples_file(run, "test", data.test_x, data.test_y), model=model
    )
    one, eight = job(calls=run.size(50_000)), job(calls=run.size(1_000_000), callers=8)
    two = job(calls=run.size(100_000), callers=2)
    for figure, name in [("median", "median"), ("p99", "99th percentile")]:
        board.ratio(f"Two callers: {name}", two[figure], ("one", one[figure]), seconds)
        board.ratio(f"Eight callers: {name}", eight[figure], ("one", one[figure]), seconds)
    board.figure("Eight callers: threads started", eight["threads"], digits, Target("≤", 0))
    name, early = "Eight callers: memory after a million calls", ("a tenth", eight["early_memory"])
    board.ratio(name, eight["late_memory"], early, size, Target("≤", 1.01))


def measure(run: Run) -> None:
    board, both = Scoreboard(run), [run.size(10), run.size(10) / 10]
    many = [(int(5000 * s), 512, int(1000 * s)) for s in both]
    compare(run, board, ("10,000 classes of 5 × 512", "1,000"), many)
    kernel = [(int(1000 * s), 100, int(100 * s)) for s in both]
    compare(run, board, ("RBF, 1,000 classes of 10 × 100", "100"), kernel, kernel=RBF)
    compare(
        run, board, ("The same, with 1,000 landmarks", "100"), kernel, kernel=RBF, landmarks=1000
    )
    wide = [(200, int(50_000 * s), 10) for s in both]
    compare(run, board, ("200 × 500,000 in 10 classes", "50,000 features"), wide)
    tall = [(int(500_000 * s), 10, 10) for s in both]
    compare(run, board, ("5,000,000 × 10 in 10 classes", "500,000 samples"), tall)
    callers(run, board)
