"""The Python side of the cross-host check: `interop.py save FILE` or `interop.py predict FILE`."""

import sys

import numpy as np

from dpl import DPLClassifier

digits = np.loadtxt("data/digits.csv", delimiter=",")
X, y = digits[:, :-1], digits[:, -1].astype(np.int64)

match sys.argv[1:]:
    case ["save", path]:
        DPLClassifier().fit(X[::2], y[::2]).save(path)
    case ["predict", path]:
        np.savetxt(sys.stdout, DPLClassifier.load(path).predict(X[1::2]), fmt="%d")
    case _:
        sys.exit(__doc__)
