"""Ctrl-C and the progress bar, both by way of the library's callback."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from ._library import CData, check, ffi, lib, text

_BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


@contextmanager
def watching(options: CData, *, verbose: bool) -> Iterator[None]:
    """Let signal handlers run, and cancel by raising, during the calls in a block."""
    if not verbose and threading.current_thread() is not threading.main_thread():
        # Only the main thread handles signals. Others need not queue for the GIL.
        yield
        return

    raised: list[BaseException] = []
    bar: Any = None

    def progress(_: CData, stage: CData, fraction: float) -> int:
        nonlocal bar
        if verbose:
            if bar is None or bar.desc != text(stage):
                close()
                bar = tqdm(desc=text(stage), total=1.0, bar_format=_BAR, miniters=0)
            bar.update(fraction - bar.n)
        return 0

    def close() -> None:
        if bar is not None:
            bar.close()

    # A pending signal raises on entry to `progress`, before any `try` in it could begin. So cffi
    # does the catching: it hands us the exception, and tells the library to cancel.
    callback = ffi.callback(
        "dpl_progress", progress, error=1, onerror=lambda _, error, __: raised.append(error)
    )
    check(lib.dpl_options_set_progress(options, callback, ffi.NULL))
    try:
        yield
    finally:
        close()
        if raised:
            raise raised[0] from None
