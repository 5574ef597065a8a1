"""Values, as llvmlite shows them."""

import struct
from collections.abc import Iterator

from .._errors import LlatheError
from ._state import GLOBAL_KINDS
from .editing import EditableValue
from .enums import Linkage, StorageClass, ValueKind, Visibility
from .typeref import TypeRef, read_types

# The linkages that IR spells in another way.
_KEYWORDS = {"linkonce_any": "linkonce", "weak_any": "weak", "external_weak": "extern_weak"}
_LINKAGES = {keyword: name for name, keyword in _KEYWORDS.items()}


class ValueRef(EditableValue):
    """A global, function, argument, block, instruction or operand.

    A global or function is good until it is removed. Any other value is good until it is removed, a pipeline starts,
    a module is linked in, or the pass that looked it up returns. After that, using it raises.
    """

    def __str__(self) -> str:
        return str(self._ask_as_llvm("text"))

    def __repr__(self) -> str:
        return f"<ValueRef {self._kind} {self.name!r}>" if self.exists else "<ValueRef, out of date>"

    # Where it was found. An operand is in the function and block of its user.

    @property
    def function(self) -> "ValueRef | None":
        if self._user is not None:
            return self._user.function
        is_local = self._kind in ("parameter", "block", "instruction")
        return ValueRef(self._module, ("function", self._handle[1], 0)) if is_local else None

    @property
    def block(self) -> "ValueRef | None":
        if self._user is not None:
            return self._user.block
        return self._list("block")[0] if self._kind == "instruction" else None

    @property
    def instruction(self) -> "ValueRef | None":
        return self._user

    def _is(self, kind: str) -> bool:
        return self._user is None and self._kind == kind

    @property
    def is_global(self) -> bool:
        return self._is("global")

    @property
    def is_function(self) -> bool:
        return self._is("function")

    @property
    def is_block(self) -> bool:
        return self._is("block")

    @property
    def is_argument(self) -> bool:
        return self._is("parameter")

    @property
    def is_instruction(self) -> bool:
        return self._is("instruction")

    @property
    def is_operand(self) -> bool:
        return self._user is not None

    # What it is.

    @property
    def value_kind(self) -> ValueKind:
        return ValueKind[self._ask_as_llvm("class")]

    @property
    def is_constant(self) -> bool:
        is_special = self._ask_as_llvm("class") in ("inline_asm", "metadata_as_value")
        return self._kind in ("constant", *GLOBAL_KINDS) and not is_special

    @property
    def name(self) -> str:
        return str(self._ask("name"))

    @name.setter
    def name(self, val: str) -> None:
        if self._is_global_value:
            self._edit_global("rename", val)
        else:
            self._expect("parameter", "block", "instruction")
            self._edit("rename", [val])

    @property
    def type(self) -> TypeRef:
        return read_types(self._ask_as_llvm("type"))[0]

    @property
    def attributes(self) -> Iterator[bytes]:
        """Each attribute of a variable or argument.

        A function or call has one entry for itself, its result and each argument, up to the first that has none.
        """
        return map(str.encode, [] if self.is_operand else self._ask_as_llvm("attributes"))

    def get_constant_value(self, signed_int: bool = False, round_fp: bool = False) -> int | float | str:
        """A number as such, and any other constant as text."""
        if not self.is_constant:
            raise ValueError(f"expected constant value, got {self.value_kind.name}")
        kind = self._ask_as_llvm("class")
        if kind not in ("constant_int", "constant_fp"):
            return str(self)
        data, width, is_exact = self._ask_as_llvm("number")
        if kind == "constant_int":
            number = int.from_bytes(data, "little")
            return number - (1 << width) if signed_int and number >> (width - 1) else number
        if not (is_exact or round_fp):
            raise ValueError(f"a float cannot hold {self} exactly; pass round_fp=True for the nearest one")
        return float(struct.unpack("<d", bytes(data))[0])

    # Of a global or function.

    @property
    def global_value_type(self) -> TypeRef:
        self._expect(*GLOBAL_KINDS)
        return read_types(self._ask_as_llvm("valueType"))[0]

    @property
    def is_declaration(self) -> bool:
        self._expect(*GLOBAL_KINDS)
        return bool(self._ask("isDeclaration"))

    @property
    def linkage(self) -> Linkage:
        self._expect(*GLOBAL_KINDS)
        keyword: str = self._ask("linkage")
        return Linkage[_LINKAGES.get(keyword, keyword)]

    @linkage.setter
    def linkage(self, value: Linkage | str) -> None:
        name = (value if isinstance(value, Linkage) else Linkage[value]).name
        self._edit_global("setLinkage", _KEYWORDS.get(name, name))

    @property
    def visibility(self) -> Visibility:
        self._expect(*GLOBAL_KINDS)
        return Visibility[self._ask_as_llvm("visibility")]

    @visibility.setter
    def visibility(self, value: Visibility | str) -> None:
        self._edit_global("setVisibility", (value if isinstance(value, Visibility) else Visibility[value]).name)

    @property
    def storage_class(self) -> StorageClass:
        self._expect(*GLOBAL_KINDS)
        return StorageClass[self._ask_as_llvm("storage")]

    @storage_class.setter
    def storage_class(self, value: StorageClass | str) -> None:
        self._edit_global("setStorage", (value if isinstance(value, StorageClass) else StorageClass[value]).name)

    def add_function_attribute(self, attr: str) -> None:
        """Adds a keyword such as `noinline`."""
        self._expect("function")
        try:
            self._edit_global("addAttribute", str(attr))
        except LlatheError as error:
            if error.message.startswith(f"`{attr}` is not"):
                raise ValueError(f"no such attribute {str(attr)!r}") from None
            raise

    # Its parts.

    @property
    def arguments(self) -> Iterator["ValueRef"]:
        self._expect("function")
        indices = range(len(self.global_value_type.get_function_parameters()))
        return iter([ValueRef(self._module, ("parameter", self._handle[1], index)) for index in indices])

    @property
    def blocks(self) -> Iterator["ValueRef"]:
        self._expect("function")
        return iter(self._list("blocks"))

    @property
    def instructions(self) -> Iterator["ValueRef"]:
        self._expect("block")
        return iter(self._list("instructions"))

    @property
    def opcode(self) -> str:
        self._expect("instruction")
        return str(self._ask("opcode"))

    @property
    def operands(self) -> Iterator["ValueRef"]:
        """In LLVM's order, so the callee comes last."""
        self._expect("instruction")
        user = self.as_value()
        return iter([ValueRef(self._module, handle, user) for _, handle in self._ask_as_llvm("operands")])

    @property
    def incoming_blocks(self) -> Iterator["ValueRef"]:
        """The block of each operand of a phi."""
        if self.opcode != "phi":
            raise ValueError(f"expected phi instruction value, got {self.opcode}")
        return iter(self._list("operands")[1::2])
