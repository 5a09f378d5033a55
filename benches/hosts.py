"""What each host adds to the C API's time, on YaleB in double precision."""

import subprocess

import numpy as np
from scipy.io import savemat

from . import datasets
from .models import SETTINGS
from .native import probe, samples_file
from .run import Run
from .tables import Scoreboard, Target, seconds
from .timing import timer


def measure(run: Run) -> None:
    data, settings = datasets.mat(run, "yaleb"), SETTINGS["yaleb"]
    calls = 15  # as octave_host.m makes
    train = samples_file(run, "train", data.x, data.y)
    test = samples_file(run, "test", data.test_x, data.test_y)
    model, mat = run.scratch / "model", run.scratch / "yaleb.mat"
    samples = {"TrData": data.x.T, "TtData": data.test_x.T}
    savemat(mat, {**samples, "TrLabel": data.y + 1.0, "TtLabel": data.test_y + 1.0})

    def c() -> list[float]:
        return [
            probe(run, job, file, settings, model=model, calls=calls)["seconds"]
            for job, file in [("train", train), ("classify", test)]
        ]

    def python() -> list[float]:
        ours = settings.ours()
        fit = timer(lambda: ours.fit(data.x, data.y), calls)
        return [fit(), timer(lambda: ours.predict(data.test_x), calls)()]

    def octave() -> list[float]:
        script = ["benches/octave_host.m", str(mat), str(settings.atoms), str(settings.lam)]
        command = ["octave", "--no-window-system", *script]
        output = subprocess.check_output(command, cwd=datasets.ROOT, text=True)
        return [float(word) for word in output.split()]

    board = Scoreboard(run)
    turns = [(c(), python(), octave()) for _ in range(run.repeats)]
    api, in_python, in_octave = (np.min(times, axis=0) for times in zip(*turns, strict=True))
    column, plain = in_octave[2], ("its formula in plain Octave", in_octave[3])
    board.ratio("ClassificationDPL: one column", column, plain, seconds, Target("≤", 1))
    for host, times in [("Python", in_python), ("Octave", in_octave[:2])]:
        for job, ours, bare in zip(["train", "classify the test set"], times, api, strict=True):
            board.ratio(f"{host}: {job}", ours, ("C API", bare), seconds, Target("<", 1.2))
