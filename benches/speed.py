"""The paper's model against `dictlearn` at its default rounds, both called from Python, on samples
of unit length. The last column times training through the C API.
"""

from functools import partial

from . import datasets
from .datasets import Split
from .models import SETTINGS, Settings
from .native import fastest, probe, samples_file
from .run import Run
from .tables import header, points, row, seconds, times
from .timing import best_of, timer


def beside(ours: float, peer: float) -> list[str]:
    return [seconds(ours), f"{seconds(peer)}, {times(peer / ours)}"]


def compare(run: Run, data: Split, settings: Settings, turns: int, calls: int) -> None:
    ours, peer = settings.ours(), settings.dictlearn()
    fit, peer_fit = (partial(model.fit, data.x, data.y) for model in (ours, peer))
    train = best_of(turns, timer(fit, calls), timer(peer_fit))
    predicts = (timer(partial(model.predict, data.test_x), calls) for model in (ours, peer))
    classify = best_of(run.repeats, *predicts)
    lead = points(data.accuracy(ours) - data.accuracy(peer))

    job = partial(probe, run, "train", samples_file(run, "train", data.x, data.y), settings)
    two, one = fastest(turns, *(partial(job, calls=calls, threads=n) for n in (2, 1)))
    gain = times(one["seconds"] / two["seconds"])
    row(data.name, *beside(*train), *beside(*classify), lead, gain)


def measure(run: Run) -> None:
    header(
        *("Data", "Train", "`dictlearn`", "Classify the test set", "`dictlearn`"),
        *("Our accuracy less its", "Two threads against one"),
    )
    for stem in "yaleb", "ar":
        compare(run, datasets.mat(run, stem), SETTINGS[stem], run.repeats, run.size(10))
    # `dictlearn` needs most of a minute for this one.
    compare(run, datasets.fashion(run).unit(), SETTINGS["fashion"], turns=1, calls=run.repeats)
