"""The default search on Fashion-MNIST's bytes, in a process of its own, against `SVC(C=10)` on the
same samples at unit length. Our time is the search and the final training together.
"""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from sklearn.svm import SVC

import dpl

from . import datasets, machine
from .calibration import calibration
from .models import chosen
from .run import Run
from .tables import Scoreboard, Target, digits, percent, seconds, size
from .timing import timed

SVC_CACHE_MB = 8000


def search(run: Run) -> tuple[dict[str, float], str]:
    data, model = datasets.fashion(run), dpl.DPLClassifierCV()
    figures = {"train": timed(lambda: model.fit(data.x, data.y))}
    figures["classify"] = timed(lambda: figures.update(accuracy=data.accuracy(model)))
    figures["loss"], figures["error"] = calibration(model, data)
    figures["peak"] = machine.peak_memory()
    return figures, chosen(model)


def measure(run: Run) -> None:
    with ProcessPoolExecutor(1, get_context("spawn")) as child:
        ours, settings = child.submit(search, run).result()
    print(f"\nChosen: {settings}.")
    board = Scoreboard(run)
    board.figure("Accuracy", ours["accuracy"], percent, Target("≥", 0.88))
    board.figure("Peak memory", ours["peak"], size, Target("<", 4e9))
    board.figure("Log-loss", ours["loss"], digits)
    board.figure("Calibration error", ours["error"], percent)
    board.figure("Search and train", ours["train"], seconds)
    board.figure("Classify the test set", ours["classify"], seconds)
    if run.svc == "skip":
        return

    data, peer = datasets.fashion(run).unit(), SVC(C=10, cache_size=SVC_CACHE_MB)
    time = timed(lambda: peer.fit(data.x, data.y))
    board.speedup("Search and train", ours["train"], ("SVC", time), Target("≥", 3))
    if run.svc == "classify":
        accuracy: list[float] = []
        time = timed(lambda: accuracy.append(data.accuracy(peer)))
        board.speedup("Classify the test set", ours["classify"], ("SVC", time))
        board.margin("Accuracy", ours["accuracy"], ("SVC", accuracy[0]))
