"""The panel's contest on larger sets: all the training samples of both sets of intents, and the
first 10,000 of Fashion-MNIST's, since `SVC` needs many minutes for the whole. The trees are left
out, as they would take as long.
"""

from . import contest, datasets, peers
from .contest import LOGISTIC, OURS, SVM
from .run import Run
from .tables import header, percent, row, seconds, size


def measure(run: Run) -> None:
    peers.start_processes()
    sets = [datasets.intents(run, stem) for stem in datasets.INTENTS]
    sets.append(datasets.fashion(run).subset(slice(10_000)))
    header("Data", "Classifier", "Accuracy", "Training", "Final fit", "A sample", "Size", "Chosen")
    for data in sets:
        for name in *OURS, LOGISTIC, SVM:
            got = contest.result(name, data)
            times = map(seconds, [got.train_seconds, got.final_fit_seconds, got.sample_seconds])
            row(data.name, name, percent(got.accuracy), *times, size(got.size), got.settings)
