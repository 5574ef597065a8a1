"""The link between the objects of one module and the module itself, which lives in the compiler."""

import itertools
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, NoReturn

from .. import _core
from .._errors import LlatheError
from .._service import decode, encode
from .ffi import StaleError, lock

Handle = tuple[str, int, int]
"""The kind of a value, the number of the function that it is or belongs to, and its own number."""

GLOBAL_KINDS = ("function", "global")


class _RunningPasses(threading.local):
    def __init__(self) -> None:
        self.stack: list[tuple[ModuleState, Callable[[str], str]]] = []
        """This thread's passes in Python, each inside the one before, and their ways into their modules."""


_running = _RunningPasses()


class ModuleState:
    _ids: ClassVar = itertools.count()

    def __init__(self) -> None:
        self.id = next(self._ids)
        self.is_closed = self.is_in_pipeline = False
        self._free = weakref.finalize(self, _core.close_module, self.id)
        self._free.atexit = False
        # A handle is good for as long as these hold the token that it was given out with.
        self._globals: dict[Handle, object] = {}
        self._others = object()

    def __reduce__(self) -> NoReturn:
        # The number would stand for this very module in a copy, and for any other in another process.
        raise ValueError("a module cannot be pickled or deep-copied; use `clone`, `str` or `as_bitcode`")

    def operate(self, operation: object) -> Any:
        request = encode(operation)
        with lock:
            self.require_open()
            if _running.stack and _running.stack[-1][0] is self:
                reply = _running.stack[-1][1](request)
            elif self.is_in_pipeline:
                raise StaleError("only the pass that is running on this module can use it, and only on its own thread")
            else:
                reply = _core.operate(self.id, request)
        with stale_errors:
            return decode(reply)

    def require_open(self) -> None:
        if self.is_closed:
            raise StaleError("the module is closed")

    def require_idle(self, action: str) -> None:
        self.require_open()
        if self.is_in_pipeline:
            raise LlatheError(f"a pass cannot {action} the module that it runs on")

    def token(self, handle: Handle) -> object:
        return self._globals.setdefault(handle, object()) if handle[0] in GLOBAL_KINDS else self._others

    def is_current(self, handle: Handle, token: object) -> bool:
        return token is (self._globals.get(handle) if handle[0] in GLOBAL_KINDS else self._others)

    def expire_values(self) -> None:
        """Passes may number a body's values anew, and delete what a constant refers to. Globals keep their numbers."""
        self._others = object()

    def expire_undone_globals(self) -> None:
        """The globals that a failed pass added are undone, and their numbers will be given out again."""
        left = set(map(tuple, self.operate("globals")))
        self._globals = {handle: token for handle, token in self._globals.items() if handle in left}

    @contextmanager
    def in_pass(self, operate: Callable[[str], str]) -> Iterator[None]:
        _running.stack.append((self, operate))
        try:
            yield
        finally:
            _running.stack.pop()
            self.expire_values()

    def close(self) -> None:
        with lock:
            if not self.is_closed:
                self.require_idle("close")
            self.is_closed = True
            self._free()


class _StaleErrors:
    """Gives an error of the kind `stale` the class that llvmlite's users catch."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, _class: object, error: BaseException | None, _traceback: object) -> None:
        if type(error) is LlatheError and error.kind == "stale":
            raise StaleError(error.message) from None


stale_errors = _StaleErrors()
