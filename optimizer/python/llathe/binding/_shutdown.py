"""Keeps the interpreter from ending while a daemon thread is in a pass in Python.

It would end that thread by unwinding its stack, which aborts the process on reaching the compiler's frames.
"""

import atexit
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_changed = threading.Condition()
_inside: list[threading.Thread] = []
_exiting_thread: int | None = None


@contextmanager
def held_off() -> Iterator[None]:
    with _changed:
        end_thread_if_exiting()
        _inside.append(threading.current_thread())
    try:
        yield
    finally:
        with _changed:
            _inside.remove(threading.current_thread())
            _changed.notify_all()


def end_thread_if_exiting() -> None:
    if _exiting_thread not in (None, threading.get_ident()):
        raise SystemExit


@atexit.register
def _wait() -> None:
    global _exiting_thread
    with _changed:
        _exiting_thread = threading.get_ident()
        # In the child of a `fork`, the other threads are not alive.
        _changed.wait_for(lambda: not any(thread.is_alive() for thread in _inside))
