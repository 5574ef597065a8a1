"""What all objects of the binding share: a lifetime, and the lock around the compiler."""

import ctypes
import threading
from collections.abc import Callable
from typing import Self

from .._errors import LlatheError


class StaleError(LlatheError, ctypes.ArgumentError):
    """The use of something that has been closed or removed. llvmlite raises an `ArgumentError`, where it notices."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "stale")


class _Lock:
    """One thread at a time works on modules, as in llvmlite. Others go on running Python meanwhile."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self.callbacks: list[tuple[Callable[[], object], Callable[[], object]]] = []

    def __enter__(self) -> None:
        self._lock.acquire()
        try:
            for acquired, _ in self.callbacks:
                acquired()
        except BaseException:
            self._lock.release()
            raise

    def __exit__(self, *_: object) -> None:
        try:
            for _acquired, released in self.callbacks:
                released()
        finally:
            self._lock.release()


lock = _Lock()


def register_lock_callback(acq_fn: Callable[[], object], rel_fn: Callable[[], object]) -> None:
    """Has these called whenever the lock has been acquired, and is about to be released."""
    lock.callbacks.append((acq_fn, rel_fn))


def unregister_lock_callback(acq_fn: Callable[[], object], rel_fn: Callable[[], object]) -> None:
    lock.callbacks.remove((acq_fn, rel_fn))


class ObjectRef:
    """Something that can be closed, by `close` or a `with` statement. It is false afterwards."""

    _closed = False
    _owned = False
    """Whether another object disposes of it."""

    def close(self) -> None:
        is_ours = not (self._closed or self._owned)
        self.detach()
        if is_ours:
            self._dispose()

    def detach(self) -> None:
        """Closes it without disposing of what it stands for."""
        self._closed = True

    @property
    def closed(self) -> bool:
        return self._closed

    def _dispose(self) -> None:
        """Frees what it stands for."""

    def _require_open(self) -> None:
        if self._closed:
            raise StaleError(f"this {type(self).__name__} is closed")

    def __enter__(self) -> Self:
        self._require_open()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __bool__(self) -> bool:
        return not self._closed
