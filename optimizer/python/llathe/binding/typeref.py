"""Types. A reference is plain data, so it outlives its module."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .enums import TypeKind
from .ffi import ObjectRef

if TYPE_CHECKING:
    from llvmlite import ir


# The class in `llvmlite.ir` of each kind that has one.
_IR_CLASSES = {
    "void": "VoidType",
    "half": "HalfType",
    "float": "FloatType",
    "double": "DoubleType",
    "integer": "IntType",
    "function": "FunctionType",
    "pointer": "PointerType",
    "array": "ArrayType",
    "vector": "VectorType",
    "struct": "LiteralStructType",
}


class TypeTable:
    """Types and all their parts, as rows that name earlier rows."""

    def __init__(self, rows: list[dict[str, Any]]) -> None:
        self.rows = rows
        self.measures: dict[str, list[tuple[int, int, list[int]] | None]] = {}
        """The size, alignment and field offsets of each row, by data layout."""


def read_types(reply: tuple[list[dict[str, Any]], list[int]]) -> list["TypeRef"]:
    table = TypeTable(reply[0])
    return [TypeRef(table, index) for index in reply[1]]


class TypeRef(ObjectRef):
    def __init__(self, table: TypeTable, index: int) -> None:
        self._table, self._index, self._row = table, index, table.rows[index]

    def __str__(self) -> str:
        """As in IR. That of a named struct is its definition."""
        if self._row["name"] is None:
            return self._spelling
        fields = ", ".join(part._spelling for part in self._parts)
        body = f"{{ {fields} }}" if fields else "{}"
        body = "opaque" if self._row["opaque"] else f"<{body}>" if self._row["packed"] else body
        return f"{self._spelling} = type {body}"

    def __repr__(self) -> str:
        return f"<TypeRef {self._spelling}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TypeRef) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(self._spelling)

    @property
    def _spelling(self) -> str:
        return str(self._row["text"])

    @property
    def _parts(self) -> list["TypeRef"]:
        return [TypeRef(self._table, index) for index in self._row["parts"]]

    @property
    def name(self) -> str:
        """That of a named struct, or else the empty string."""
        return self._row["name"] or ""

    @property
    def type_kind(self) -> TypeKind:
        return TypeKind[self._row["kind"]]

    def _is(self, *kinds: str) -> bool:
        return self._row["kind"] in kinds

    @property
    def is_struct(self) -> bool:
        return self._is("struct")

    @property
    def is_pointer(self) -> bool:
        return self._is("pointer")

    @property
    def is_array(self) -> bool:
        return self._is("array")

    @property
    def is_vector(self) -> bool:
        return self._is("vector", "scalable_vector")

    @property
    def is_function(self) -> bool:
        return self._is("function")

    @property
    def is_packed_struct(self) -> bool:
        return bool(self._row["packed"])

    @property
    def is_literal_struct(self) -> bool:
        return self.is_struct and self._row["name"] is None

    @property
    def is_opaque_struct(self) -> bool:
        return bool(self._row["opaque"])

    @property
    def is_function_vararg(self) -> bool:
        self._require_function()
        return bool(self._row["variadic"])

    @property
    def elements(self) -> Iterator["TypeRef"]:
        """The fields, the element, or the result and the parameters."""
        if self.is_pointer:
            raise ValueError(f"Type {self} has no elements")
        return iter(self._parts)

    @property
    def element_count(self) -> int:
        if not (self.is_array or self.is_vector):
            raise ValueError(f"Type {self} is neither an array nor a vector")
        return int(self._row["count"])

    @property
    def type_width(self) -> int:
        """The bits of a number or a vector of numbers, or else 0."""
        return int(self._row["width"])

    def get_function_parameters(self) -> tuple["TypeRef", ...]:
        self._require_function()
        return tuple(self._parts[1:])

    def get_function_return(self) -> "TypeRef":
        self._require_function()
        return self._parts[0]

    def _require_function(self) -> None:
        if not self.is_function:
            raise ValueError(f"Type {self} is not a function")

    def as_ir(self, ir_ctx: "ir.Context") -> "ir.Type":
        """The same type in `llvmlite.ir`."""
        from llvmlite import ir

        if self._row["kind"] not in _IR_CLASSES:
            raise TypeError(f"llvmlite.ir has no type for {self}")
        return getattr(ir, _IR_CLASSES[self._row["kind"]]).from_llvm(self, ir_ctx)
