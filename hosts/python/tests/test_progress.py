"""The GIL, Ctrl-C and the progress bar."""

import signal
import subprocess
import sys

import pytest

from dpl import DPLClassifier, DPLClassifierCV

# The main thread starts a job that would run for hours. A second thread, which can run only if
# that job releases the GIL, raises a signal when it sees the main thread inside the C call.
# The child signals itself because Windows cannot send these signals to another process.
CHILD = """
import faulthandler, linecache, signal, sys, threading, time
import numpy as np
import dpl

def signal_in_c(main=threading.get_ident()):
    seen = 0
    while seen < 10:
        frame = sys._current_frames()[main]
        line = linecache.getline(frame.f_code.co_filename, frame.f_lineno)
        seen = seen + 1 if "check(function(" in line else 0
        time.sleep(0.01)
    signal.raise_signal(int(sys.argv[2]))

faulthandler.dump_traceback_later(120, exit=True)  # fail, rather than hang, if the GIL is held
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGTERM, lambda *_: sys.exit("the handler's own exception"))
X, y = np.random.default_rng(0).random((400, 100)), np.arange(400) % 2
endless = dict(solver="paper", tolerance=0, max_iterations=10**7)
model = dpl.DPLClassifier(tau=0.05, threads=2).partial_fit(X, y)
before = model.residuals(X)
threading.Thread(target=signal_in_c, daemon=True).start()
try:
    exec(sys.argv[1])
except KeyboardInterrupt:
    assert np.array_equal(model.residuals(X), before)
    print("interrupted")
"""
FIT = "model.set_params(**endless).fit(X, y)"
SEARCH = "dpl.DPLClassifierCV(**endless, threads=1).fit(X, y)"

# Linux 6.3 can deny a process memory that is writable and executable, as Apple silicon does.
# Elsewhere only cffi's refusal is imitated.
HARDENED = """
import ctypes, sys, types
import dpl._progress as progress
def refuse(*_, **__):
    raise MemoryError
PR_SET_MDWE = 65
if sys.platform != "linux" or ctypes.CDLL(None).prctl(PR_SET_MDWE, 1, 0, 0, 0):
    ffi = progress.ffi
    progress.ffi = types.SimpleNamespace(callback=refuse, cast=ffi.cast, NULL=ffi.NULL)
try:
    progress.ffi.callback("dpl_progress", print)
    sys.exit("cffi did not refuse")
except MemoryError:
    pass
"""
SYSTEMS = pytest.mark.parametrize("system", ["", HARDENED], ids=["usual", "hardened"])


def interrupt(system, job, number):
    command = [sys.executable, "-c", system + CHILD, job, str(number.value)]
    child = subprocess.run(command, capture_output=True, text=True)
    return child.stdout, child.stderr


@SYSTEMS
@pytest.mark.parametrize("job", [FIT, SEARCH], ids=["fit", "search"])
def test_ctrl_c_stops_a_job_quietly_and_keeps_the_old_model(system, job):
    assert interrupt(system, job, signal.SIGINT) == ("interrupted\n", "")


@SYSTEMS
def test_another_handlers_exception_comes_through(system):
    assert interrupt(system, FIT, signal.SIGTERM) == ("", "the handler's own exception\n")


@pytest.mark.parametrize(
    ("kind", "stage"), [(DPLClassifier, "solving"), (DPLClassifierCV, "searching")]
)
def test_only_verbose_shows_a_bar(digits, capfd, kind, stage):
    kind().fit(digits.X[:100], digits.y[:100])
    assert capfd.readouterr() == ("", "")
    kind(verbose=True).fit(digits.X[:100], digits.y[:100])
    assert f"{stage}: 100%" in capfd.readouterr().err


@pytest.mark.parametrize("callbacks", [True, False])
def test_a_hardened_system_fits_and_has_a_bar_if_ctypes_gives_callbacks(callbacks):
    fit = """
import dpl
print(*dpl.DPLClassifier(verbose=True).fit([[1, 0], [0, 1]], ["a", "b"]).predict([[1, 9]]))
assert sys.unraisablehook is sys.__unraisablehook__
"""
    program = HARDENED + ("" if callbacks else "ctypes.CFUNCTYPE = lambda *_: refuse") + fit
    child = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (child.returncode, child.stdout) == (0, "b\n")
    assert ("solving: 100%" in child.stderr) == callbacks
