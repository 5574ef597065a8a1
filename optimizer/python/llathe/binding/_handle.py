"""What a reference to a value holds, and how it asks its module for everything else."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from ._state import GLOBAL_KINDS, Handle
from .ffi import ObjectRef, StaleError

if TYPE_CHECKING:
    from .module import ModuleRef

# llvmlite's word for each kind of handle.
ROLES = {"parameter": "argument", "constant": "operand"}


class ValueHandle(ObjectRef):
    def __init__(self, module: "ModuleRef", handle: Sequence[Any], user: Self | None = None) -> None:
        """`user` is the instruction that it was found as an operand of."""
        self._module, self._user = module, user
        self._handle: Handle = (handle[0], handle[1], handle[2])
        self._token = module._state.token(self._handle)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ValueHandle):
            return NotImplemented
        return self._token is other._token and self._handle == other._handle

    def __hash__(self) -> int:
        return hash(self._handle)

    @property
    def module(self) -> "ModuleRef":
        return self._module

    @property
    def _kind(self) -> str:
        return self._handle[0]

    @property
    def _is_global_value(self) -> bool:
        return self._kind in GLOBAL_KINDS

    def _current(self) -> Handle:
        self._require_open()
        if not self._module._state.is_current(self._handle, self._token):
            raise StaleError(
                "this value is out of date, as passes have run or modules were linked since it was looked up"
            )
        return self._handle

    def _expect(self, *kinds: str) -> None:
        if self._kind not in kinds:
            expected = " or ".join(ROLES.get(kind, kind) for kind in kinds)
            raise ValueError(f"expected {expected} value, got {ROLES.get(self._kind, self._kind)}")

    def _ask(self, question: str) -> Any:
        return self._module._operate({"ask": [question, self._current()]})

    def _ask_as_llvm(self, question: str) -> Any:
        return self._module._operate({"askAsLlvm": [question, self._current()]})

    def _list(self, question: str) -> list[Self]:
        return [type(self)(self._module, handle) for handle in self._ask(question)]

    def _edit(self, verb: object, words: Sequence[str] = (), values: Sequence[object] = ()) -> Any:
        """Gives the handle of what was made, if anything."""
        handles = [self._module._handle_of(value) for value in values]
        return self._module._operate({"editBody": [self._current(), [verb, words, handles]]})

    def _edit_global(self, edit: str, argument: object) -> Any:
        self._expect(*GLOBAL_KINDS)
        return self._module._operate({"editModule": {edit: [self._current(), argument]}})
