"""The face sets against `dictlearn` at its default rounds, both called from Python. The rows on one
sample and on threads time the C API.
"""

from functools import partial

import numpy as np

from . import datasets
from .datasets import Split
from .models import SETTINGS, Settings
from .native import fastest, probe, samples_file
from .run import Run
from .tables import Scoreboard, Target, digits, seconds, size
from .timing import best_of, timer


def against_dictlearn(run: Run, board: Scoreboard, data: Split, settings: Settings) -> None:
    ours, peer = settings.ours(), settings.dictlearn()
    least = {"YaleB": 160, "AR": 250}[data.name]
    fast, slow = best_of(
        run.repeats,
        timer(lambda: ours.fit(data.x, data.y), calls=run.size(10)),
        timer(lambda: peer.fit(data.x, data.y)),
    )
    board.speedup(f"{data.name}: train", fast, ("dictlearn", slow), Target("≥", least))
    classify = (timer(partial(m.predict, data.test_x), calls=run.size(10)) for m in (ours, peer))
    fast, slow = best_of(run.repeats, *classify)
    board.speedup(f"{data.name}: classify the test set", fast, ("dictlearn", slow))
    board.margin(f"{data.name}: accuracy", data.accuracy(ours), ("dictlearn", data.accuracy(peer)))


def against_its_product(run: Run, board: Scoreboard, data: Split, settings: Settings) -> None:
    ours = settings.ours().fit(data.x, data.y)
    filters, y = np.concatenate(ours.analysis_).astype(np.float32), data.test_x.astype(np.float32)
    product = partial(np.matmul, y, filters.T, out=y @ filters.T)
    works = partial(ours.predict, data.test_x), product
    time, floor = best_of(3 * run.repeats, *(timer(work, calls=run.size(10)) for work in works))
    name, target = f"{data.name}: classify", Target("≤", 1.5) if data.name == "YaleB" else None
    board.ratio(name, time, ("P·Y in f32 by BLAS", floor), seconds, target)


def one_sample(run: Run, board: Scoreboard, data: Split, settings: Settings) -> None:
    model, name = run.scratch / "model", f"{data.name}, one sample"
    probe(run, "train", samples_file(run, "train", data.x, data.y), settings, model=model)
    test = samples_file(run, "test", data.test_x, data.test_y)
    got = probe(run, "single", test, model=model, calls=run.repeats)
    read = ("reading K·m·p doubles", got["read_seconds"])
    board.ratio(f"{name}: classify", got["seconds"], read, seconds, Target("≤", 1.5))
    board.figure(f"{name}: threads started", got["threads"], digits, Target("≤", 0))
    board.figure(f"{name}: largest allocation, first call", got["first_allocation"], size)
    board.figure(f"{name}: largest allocation, later calls", got["allocation"], size)


def two_threads(run: Run, board: Scoreboard, data: Split, settings: Settings) -> None:
    for job, x, y in [("train", data.x, data.y), ("classify", data.test_x, data.test_y)]:
        samples, model = samples_file(run, job, x, y), run.scratch / "model"
        work = partial(probe, run, job, samples, settings, model=model, calls=run.size(10))
        two, one = fastest(2 * run.repeats, partial(work, threads=2), partial(work, threads=1))
        name = f"{data.name}: {job} on two threads"
        least = 1.7 if (data.name, job) == ("YaleB", "classify") else 1
        board.speedup(name, two["seconds"], ("one thread", one["seconds"]), Target("≥", least))


def measure(run: Run) -> None:
    board = Scoreboard(run)
    for stem in ["yaleb", "ar"]:
        data = datasets.mat(run, stem)
        for part in against_dictlearn, against_its_product, one_sample, two_threads:
            part(run, board, data, SETTINGS[stem])
    two_threads(run, board, datasets.digits(), Settings(atoms=30))
