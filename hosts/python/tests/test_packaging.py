"""Installing from a git repository gives a package that works away from the checkout."""

import os
import subprocess
import sys
from importlib.metadata import distribution, version
from pathlib import Path

import dpl

USE = """
import sys
sys.modules["dask"] = sys.modules["pandas"] = sys.modules["onnx"] = None  # all are optional
import dpl
print(dpl.__file__)
print(*dpl.DPLClassifier().fit([[1, 0], [0, 1]], ["a", "b"]).predict([[1, 9], [9, 1]]))
"""


def pip(*args):
    subprocess.run([sys.executable, "-m", "pip", *args, "--quiet", "--no-deps"], check=True)


def repository(root, scratch):
    """The working tree as a repository, so that uncommitted changes are tested too."""
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    git = ["git", *identity, "-c", "commit.gpgsign=false", f"--git-dir={scratch}"]
    subprocess.run([*git, "init", "--quiet", "--bare"], check=True)
    for command in (["add", "."], ["commit", "--quiet", "--no-verify", "--message=Snapshot"]):
        subprocess.run([*git, "--work-tree=.", *command], cwd=root, check=True)
    return f"git+{scratch.as_uri()}"


def test_the_suite_runs_on_what_pip_installed(root):
    assert not Path(dpl.__file__).is_relative_to(root / "hosts")
    assert dpl.__version__ == version("dpl-classifier")


def test_the_wheel_has_the_licences_of_what_is_linked_into_it():
    notices = distribution("dpl-classifier").read_text("licenses/LICENSE-THIRD-PARTY")
    assert "\n  faer " in notices
    assert "\n  clap " not in notices  # Only the command has that.


def test_install(root, tmp_path):
    site = tmp_path / "site"
    pip("install", "--target", site, repository(root, tmp_path / "source"))
    env = {"PYTHONPATH": str(site), "PATH": os.defpath}
    output = subprocess.check_output([sys.executable, "-c", USE], cwd=tmp_path, env=env, text=True)
    assert output.splitlines() == [str(site / "dpl/__init__.py"), "b a"]
    assert (site / "dpl/py.typed").exists()
    assert list(site.glob("*.dist-info/licenses/LICENSE-THIRD-PARTY"))
