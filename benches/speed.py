"""The face sets against `dictlearn` at its default rounds, both called from Python. The rows on one
sample and on threads time the C API.
"""

from functools import partial

from . import datasets
from .datasets import Split
from .models import SETTINGS, Settings
from .native import fastest, probe, samples_file
from .run import Run
from .tables import Scoreboard, Target, digits, seconds, size
from .timing import best_of, timer


def against_dictlearn(run: Run, board: Scoreboard, data: Split, settings: Settings) -> None:
    ours, peer = settings.ours(), settings.dictlearn()
    fast, slow = best_of(
        run.repeats,
        timer(lambda: ours.fit(data.x, data.y), calls=run.size(10)),
        timer(lambda: peer.fit(data.x, data.y)),
    )
    board.speedup(f"{data.name}: train", fast, ("dictlearn", slow), Target("≥", 200))
    classify = (timer(partial(m.predict, data.test_x), calls=run.size(10)) for m in (ours, peer))
    fast, slow = best_of(run.repeats, *classify)
    board.speedup(f"{data.name}: classify the test set", fast, ("dictlearn", slow), Target("≥", 8))
    board.margin(f"{data.name}: accuracy", data.accuracy(ours), ("dictlearn", data.accuracy(peer)))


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
        board.speedup(name, two["seconds"], ("one thread", one["seconds"]), Target("≥", 1))


def measure(run: Run) -> None:
    board = Scoreboard(run)
    for stem in ["yaleb", "ar"]:
        data = datasets.mat(run, stem)
        for part in against_dictlearn, one_sample, two_threads:
            part(run, board, data, SETTINGS[stem])
    two_threads(run, board, datasets.digits(), Settings(atoms=30))
