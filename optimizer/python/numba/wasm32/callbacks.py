"""Gives compiled functions that C calls the types and the data that the C has."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir

from .calls import WIDE, WORD

_POINTER = ir.IntType(8).as_pointer()

Allocate = Callable[[Any, Any, Any, Any], Any]


def with_destructor(allocate: Allocate) -> Allocate:
    """The runtime calls the destructor of an allocation with its data, its size and a pointer."""
    return _with_destructor_of_type(allocate, ir.FunctionType(ir.VoidType(), [_POINTER, WORD, _POINTER]))


def with_item_destructor(allocate: Allocate) -> Allocate:
    """The runtime calls the destructor of a list's or set's items with the data alone."""
    return _with_destructor_of_type(allocate, ir.FunctionType(ir.VoidType(), [_POINTER]))


def _with_destructor_of_type(allocate: Allocate, c_type: Any) -> Allocate:
    @functools.wraps(allocate)
    def adapted(runtime: Any, builder: Any, size: Any, dtor: Any) -> Any:
        function = dtor.operands[0] if isinstance(dtor, ir.CastInstr) else dtor
        if isinstance(function, ir.Function) and function.ftype != c_type:
            dtor = builder.bitcast(_forwarder(function, c_type), _POINTER)
        return allocate(runtime, builder, size, dtor)

    return adapted


def _forwarder(function: Any, c_type: Any) -> Any:
    """A function of C's type that calls `function`, with zero for each argument that C does not pass."""
    name = f"{function.name}.from_c"
    if name not in function.module.globals:
        forwarder = ir.Function(function.module, c_type, name)
        forwarder.linkage = "internal"
        builder = ir.IRBuilder(forwarder.append_basic_block())
        arguments = [
            builder.zext(value, type) if value.type == WORD else builder.bitcast(value, type)
            for value, type in zip(forwarder.args, function.ftype.args, strict=False)
        ]
        builder.call(function, arguments + [type(None) for type in function.ftype.args[len(arguments) :]])
        builder.ret_void()
    return function.module.globals[name]


def returner(builder: Any) -> Callable[[Any], Any]:
    """As `builder.ret`, but drops the value in a function that returns nothing."""
    is_void = builder.function.ftype.return_type == ir.VoidType()
    return lambda value: builder.ret_void() if is_void else builder.ret(value)


def loop_arguments(builder: Any, lengths: Any, steps: Any, shapes: Sequence[Sequence[str]]) -> tuple[Any, Any]:
    """Wide copies of the arrays that NumPy passes to a ufunc's loop. `shapes` has the core dimensions of each operand."""
    dimensions = [name for shape in shapes for name in shape]
    return _widened(builder, lengths, 1 + len(set(dimensions))), _widened(builder, steps, len(shapes) + len(dimensions))


def _widened(builder: Any, words: Any, count: int) -> Any:
    words = builder.bitcast(words, WORD.as_pointer())
    copy = builder.bitcast(builder.alloca(ir.ArrayType(WIDE, count)), WIDE.as_pointer())
    for index in map(WORD, range(count)):
        builder.store(builder.sext(builder.load(builder.gep(words, [index])), WIDE), builder.gep(copy, [index]))
    return copy
