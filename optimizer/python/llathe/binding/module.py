"""Modules."""

from collections.abc import Iterator
from typing import Any

from .._errors import LlatheError
from .._service import call
from .._sources import to_input
from ._state import ModuleState, stale_errors
from .context import ContextRef
from .ffi import ObjectRef, lock
from .typeref import TypeRef, read_types
from .value import ValueRef


def parse_assembly(llvmir: str, context: ContextRef | None = None) -> "ModuleRef":
    """Reads IR as text. It is verified by `verify`, and before anything relies on it."""
    return _parse(llvmir, context, "<string>", is_bitcode=False)


def parse_bitcode(bitcode: bytes, context: ContextRef | None = None) -> "ModuleRef":
    return _parse(bitcode, context, "", is_bitcode=True)


def _parse(source: str | bytes, context: ContextRef | None, name: str, *, is_bitcode: bool) -> "ModuleRef":
    if not isinstance(source, str | bytes | bytearray | memoryview):
        raise TypeError(f"expected a string or bytes, not {type(source).__name__}")
    if context is not None:
        context._require_open()
    module = ModuleRef(ModuleState(), name)
    try:
        module._call("parseModule", {"bitcode": is_bitcode}, [to_input(source, name or "<bitcode>")])
    except LlatheError as error:
        if error.kind == "input":
            error.args = (f"LLVM {'bitcode' if is_bitcode else 'IR'} parsing error\n{error}",)
        raise
    return module


class ModuleRef(ObjectRef):
    """A module of IR. Its values keep it alive."""

    def __init__(self, state: ModuleState, name: str) -> None:
        self._state, self._name = state, name

    def __str__(self) -> str:
        text: str = self._operate("print")
        if text.startswith("; ModuleID"):
            return self._heading() + text.partition("\n")[2]
        return self._heading() + text

    def _heading(self) -> str:
        name = self._name if self._name.isprintable() else self._name.encode("unicode_escape").decode()
        return f"; ModuleID = '{name}'\n"

    def as_bitcode(self) -> bytes:
        return self._call("writeBitcode", {})[1]

    def verify(self) -> None:
        """Raises unless the module is valid. Edits may leave it invalid for a while, but no pipeline runs on it then."""
        self._operate("verify")

    def clone(self) -> "ModuleRef":
        copy = ModuleRef(ModuleState(), self._name)
        with lock:
            self._require_idle("clone")
            copy._call("cloneModule", {"original": self._state.id})
        return copy

    def link_in(self, other: "ModuleRef", preserve: bool = False) -> None:
        """Links `other` into this module, and closes it unless it is to be preserved."""
        link_modules(self, other.clone() if preserve else other)

    @property
    def name(self) -> str:
        self._require_open()
        return self._name

    @name.setter
    def name(self, value: str) -> None:
        self._require_open()
        self._name = str(value)

    @property
    def source_file(self) -> str:
        name: str | None = self._operate("sourceFile")
        return "<string>" if name is None else name

    @property
    def data_layout(self) -> str:
        return str(self._operate("dataLayout"))

    @data_layout.setter
    def data_layout(self, strrep: str) -> None:
        self._operate({"editModule": {"setDataLayout": strrep}})

    @property
    def triple(self) -> str:
        return str(self._operate("triple"))

    @triple.setter
    def triple(self, strrep: str) -> None:
        self._operate({"editModule": {"setTriple": strrep}})

    @property
    def functions(self) -> Iterator[ValueRef]:
        return iter([ValueRef(self, handle) for handle in self._operate("globals") if handle[0] == "function"])

    @property
    def global_variables(self) -> Iterator[ValueRef]:
        return iter([ValueRef(self, handle) for handle in self._operate("variables")])

    @property
    def struct_types(self) -> Iterator[TypeRef]:
        return iter(read_types(self._operate("structs")))

    def get_function(self, name: str) -> ValueRef:
        handle = self._operate({"find": name})
        if handle is None or handle[0] != "function":
            raise NameError(name)
        return ValueRef(self, handle)

    def get_global_variable(self, name: str) -> ValueRef:
        handle = self._operate({"find": name})
        if handle is None or self._operate({"askAsLlvm": ["class", handle]}) != "global_variable":
            raise NameError(name)
        return ValueRef(self, handle)

    def get_struct_type(self, name: str) -> TypeRef:
        found = read_types(self._operate({"findStruct": name}))
        if not found or not name:
            raise NameError(name)
        return found[0]

    # llvmlite has none of these three.

    def constant(self, text: str) -> ValueRef:
        """The constant that IR spells as `text`, with its type: `i32 7`, `ptr null`, `[2 x i8] c"hi"`."""
        return ValueRef(self, self._operate({"constant": text}))

    def add_function(self, name: str, type: str) -> ValueRef:
        """Declares a function of a type such as `i32 (ptr, ...)`. Adding a block defines it."""
        return self._edit("addFunction", [name, type])[0]

    def add_global_variable(self, name: str, initializer: ValueRef, constant: bool = False) -> ValueRef:
        return self._edit("addVariable", [name, self._handle_of(initializer), constant])[0]

    def _operate(self, operation: object) -> Any:
        self._require_open()
        return self._state.operate(operation)

    def _edit(self, edit: str, arguments: object) -> list[ValueRef]:
        return [ValueRef(self, handle) for handle in self._operate({"editModule": {edit: arguments}})]

    def _call(self, request: str, fields: dict[str, object], *inputs: list[tuple[str, bytes]]) -> tuple[Any, bytes]:
        with lock, stale_errors:
            self._require_idle("compile, write or link")
            return call(request, {"id": self._state.id, **fields}, *inputs)

    def _require_idle(self, action: str) -> None:
        self._require_open()
        self._state.require_idle(action)

    def _handle_of(self, value: object) -> object:
        if not isinstance(value, ValueRef):
            raise TypeError(f"expected a ValueRef, not {type(value).__name__}")
        if value.module is not self:
            raise ValueError("this value belongs to another module")
        return value._current()

    def close(self) -> None:
        with lock:
            if not self._closed and not self._state.is_closed:
                self._state.require_idle("close")
            super().close()

    def _dispose(self) -> None:
        self._state.close()


def link_modules(dst: ModuleRef, src: ModuleRef) -> None:
    """Links `src` into `dst`, and closes it. If that fails, `dst` stays as it was."""
    if dst is src:
        raise ValueError("a module cannot be linked into itself")
    with lock:
        dst._require_idle("link into")
        src._require_idle("link")
        try:
            dst._call("linkModules", {"other": src._state.id})
        except LlatheError as error:
            if error.message.endswith("is defined twice"):
                # Programs tell this case from the others by these words.
                error.args = (f"symbol multiply defined: {error}",)
            raise
        finally:
            dst._state.expire_values()
            src._state.close()
            src.detach()
