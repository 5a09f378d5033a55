"""Linear DPL with 50 atoms on Fashion-MNIST, against `dictlearn` at its default rounds."""

from functools import partial

from . import datasets
from .models import SETTINGS
from .run import Run
from .tables import Scoreboard, Target, percent
from .timing import best_of, timer


def measure(run: Run) -> None:
    board, data = Scoreboard(run), datasets.fashion(run).unit()
    ours, peer = SETTINGS["fashion"].ours(), SETTINGS["fashion"].dictlearn()
    fast, slow = best_of(
        run.slow_repeats,
        timer(lambda: ours.fit(data.x, data.y), calls=run.repeats),
        timer(lambda: peer.fit(data.x, data.y)),
    )
    board.speedup("Train", fast, ("dictlearn", slow), Target("≥", 35))
    fast, slow = best_of(
        run.repeats, *(timer(partial(m.predict, data.test_x)) for m in (ours, peer))
    )
    board.speedup("Classify the test set", fast, ("dictlearn", slow))
    accuracy = data.accuracy(ours)
    board.figure("Accuracy", accuracy, percent, Target("≥", 0.84))
    board.margin("Accuracy", accuracy, ("dictlearn", data.accuracy(peer)))
