"""PyTorch's tensors. `make test-python-torch` runs this file, which pytest does not collect."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

from dpl import DPLClassifier, DPLClassifierCV, _arrays

TENSORS = {
    "float32": lambda x: x.float(),
    "transposed": lambda x: x.T.contiguous().T,
    "uint8": lambda x: x.byte(),
    "int64": lambda x: x.long(),
    "float16": lambda x: x.half(),
    "bfloat16": lambda x: x.bfloat16(),
    "needs grad": lambda x: x.requires_grad_() * 1,
    "parameter": torch.nn.Parameter,
    "sparse": lambda x: x.to_sparse(),
    "sparse rows": lambda x: x.to_sparse_csr(),
    "list of rows": lambda x: list(x.requires_grad_()),
    "quantized": lambda x: torch.quantize_per_tensor(x.float(), 0.5, 3, torch.quint8),
}


@pytest.mark.filterwarnings("ignore:.*([Ss]parse|quantiz)")
@pytest.mark.parametrize("name", TENSORS)
def test_samples(digits, fitted, name):
    X, test = (TENSORS[name](torch.tensor(x)) for x in (digits.X, digits.test))
    model = DPLClassifier().fit(X, torch.tensor(digits.y))
    assert_allclose(model.residuals(test), fitted.residuals(digits.test), atol=1e-9)
    assert model.score(test, torch.tensor(digits.truth)) == fitted.score(digits.test, digits.truth)


def test_a_tensor_is_read_in_place():
    x = torch.ones(3, 2, requires_grad=True)
    assert _arrays.samples(x).ctypes.data == x.data_ptr()


@pytest.mark.parametrize("dtype", ["bool", "int16", "int64", "float32", "bfloat16"])
def test_labels_come_back(digits, dtype):
    index = digits.y % 2
    y = torch.tensor(index).to(getattr(torch, dtype))
    expected = DPLClassifier(3).fit(digits.X, index).predict(digits.test)
    expected = expected.astype(dtype.replace("bfloat16", "float32"))
    for held in y, list(y):
        assert_array_equal(
            DPLClassifier(3).fit(digits.X, held).predict(digits.test), expected, strict=True
        )


def test_weights_groups_and_landmarks(digits, assert_same):
    def tuned(hold):
        search = DPLClassifierCV(
            3, gamma=1e-3, kernel="rbf", width=1, landmarks=hold(digits.X[:50])
        )
        turn = np.arange(200) % 3 + 1.0
        return search.fit(digits.X[:200], digits.y[:200], hold(turn), hold(turn))

    assert_same(tuned(lambda x: torch.tensor(x, requires_grad=True).bfloat16()), tuned(np.array))


def test_dictionaries(fitted, assert_same):
    D, P = (torch.nn.Parameter(torch.tensor(x)) for x in (fitted.synthesis_, fitted.analysis_))
    assert_same(DPLClassifier.from_dictionaries(D, P, torch.arange(10)), fitted)
