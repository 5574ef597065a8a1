"""What a pass needs of a value beyond llvmlite's interface: its uses, its edges, and edits.

An edit that fails changes nothing. One that succeeds may leave the IR unfinished for a while.
"""

import string
from typing import Generic, Self, TypeVar

from ._handle import ValueHandle
from .ffi import StaleError
from .typeref import TypeRef

Value = TypeVar("Value", bound="EditableValue")


class EditableValue(ValueHandle):
    @property
    def exists(self) -> bool:
        """Whether this reference can still be used."""
        try:
            self._ask("name")
        except StaleError:
            return False
        return True

    def as_value(self) -> Self:
        """An operand as the instruction, block, argument or global that it is, and not as a part of its user."""
        return type(self)(self._module, self._current())

    @property
    def users(self) -> list[Self]:
        """The instruction of each use. A function pass sees only those in its own function."""
        return self._list("users")

    @property
    def initializer(self) -> Self | None:
        """The first value of a variable."""
        self._expect("global")
        return next(iter(self._list("initializer")), None)

    @property
    def successors(self) -> list[Self]:
        """The target of each edge out of a block."""
        self._expect("block")
        return self._list("successors")

    @property
    def predecessors(self) -> list[Self]:
        """The origin of each edge into a block, in no particular order."""
        self._expect("block")
        return self._list("predecessors")

    @property
    def predicate(self) -> str | None:
        """The condition of an `icmp` or `fcmp`, such as `slt`."""
        self._expect("instruction")
        predicate: str | None = self._ask("predicate")
        return predicate

    @property
    def flags(self) -> list[str]:
        """The keywords of an instruction, such as `nsw` and `inbounds`."""
        self._expect("instruction")
        return str(self._ask("flags")).split()

    @property
    def has_side_effects(self) -> bool:
        """Whether an instruction must stay even if its result is unused."""
        self._expect("instruction")
        return bool(self._ask("hasSideEffects"))

    @property
    def callee(self) -> Self | None:
        """What a `call`, `invoke` or `callbr` calls."""
        self._expect("instruction")
        if self._ask("opcode") not in ("call", "invoke", "callbr"):
            return None
        return type(self)(self._module, self._ask_as_llvm("operands")[-1][1])

    @property
    def call_arguments(self) -> list[Self]:
        self._expect("instruction")
        return self._list("arguments")

    def set_operand(self, index: int, value: Self) -> None:
        """Changes one of `operands` to another of the same type."""
        self._expect("instruction")
        self._edit({"setOperand": self._ask_as_llvm("operands")[index][0]}, values=[value])

    def add_incoming(self, value: Self, block: Self) -> None:
        """Adds an entry to a phi."""
        self._edit("addIncoming", values=[value, block])

    def replace_all_uses_with(self, other: Self) -> None:
        """Makes every use of an instruction, argument or block use `other`, which must have the same type."""
        self._expect("instruction", "parameter", "block")
        self._edit("replaceAllUses", values=[other])

    def replace_with(self, other: Self) -> None:
        """Makes every use of an instruction use `other`, and erases it."""
        self._expect("instruction")
        if other != self:
            self.replace_all_uses_with(other)
            self.erase()

    def replace_calls_with(self, other: Self) -> list[Self]:
        """Makes every direct call of a function call `other`, which has the same signature. Gives those calls."""
        self._expect("function")
        calls = self._edit_global("replaceCalls", self._module._handle_of(other))
        return [type(self)(self._module, call) for call in calls]

    def erase(self) -> None:
        """Removes an instruction that nothing uses, or a block that nothing branches to."""
        self._expect("instruction", "block")
        self._edit("erase")

    def move_before(self, instruction: Self) -> None:
        self._edit("move", values=[instruction])

    def split_block(self) -> Self:
        """Moves an instruction and the rest of its block to a new block, which the old one then branches to."""
        return type(self)(self._module, self._edit("split"))

    def add_block(self, name: str = "") -> Self:
        """Adds an empty block at the end of a function. This gives a declaration its body."""
        self._expect("function")
        if not self._ask("isDeclaration"):
            return type(self)(self._module, self._edit("addBlock", [name]))
        entry = type(self)(self._module, self._module._operate({"editModule": {"define": self._current()}})[0])
        entry._edit("rename", [name])
        return entry

    def before(self) -> "Builder[Self]":
        """A builder that emits just before an instruction, with its debug location."""
        self._expect("instruction")
        return Builder(self)

    def at_end(self) -> "Builder[Self]":
        """A builder that appends to a block."""
        self._expect("block")
        return Builder(self)


class Builder(Generic[Value]):
    """Emits instructions, in order, at one point of a function."""

    def __init__(self, point: Value) -> None:
        self._point = point

    def emit(self, template: str, /, **parts: Value | TypeRef | str | int) -> Value:
        """Emits one instruction that is written as IR: `emit("%twice = shl $t $x, 1", t=x.type, x=x)`.

        The template is that of `string.Template`. A value becomes an operand, and anything else becomes text.
        """
        values: list[ValueHandle] = []

        class Parts(dict[str, str]):
            def __missing__(self, name: str) -> str:
                part = parts[name]
                if isinstance(part, ValueHandle):
                    values.append(part)
                    return "\0"
                return part._spelling if isinstance(part, TypeRef) else str(part)

        words = string.Template(template).substitute(Parts()).split("\0")
        if len(words) != len(values) + 1:
            raise ValueError("an instruction cannot contain a zero byte")
        return type(self._point)(self._point.module, self._point._edit("insert", words, values))
