"""Gives calls from compiled code to C the types that the C has.

Numba declares every machine word as `i64`. The build reads the real prototypes from the C, and writes a letter for the
result and for each parameter to `prototypes.json`:

    n   a signed size or index     clamped, so that what is out of range stays so
    z   an unsigned size           one of 2 GiB or more becomes one that no allocation can meet
    h   a hash                     folded
    o   a pointer to `n` or `h`    C writes the low half of the word, and the sign is extended afterwards
    .   anything else              left alone
"""

import functools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from llvmlite import ir
from numba.core import types

WORD = ir.IntType(32)
WIDE = ir.IntType(64)

_LARGEST = 2**31 - 1
# Far enough below 2**32 that it does not wrap when the allocator adds a header.
_IMPOSSIBLE_SIZE = 2**32 - 2**16

_PROTOTYPES: dict[str, str] = json.loads(Path(__file__).with_name("prototypes.json").read_text())


def with_c_prototypes(add_ir_module: Callable[[Any, Any], None]) -> Callable[[Any, Any], None]:
    @functools.wraps(add_ir_module)
    def add(library: Any, module: Any) -> None:
        _adapt_module(module)
        add_ir_module(library, module)

    return add


def _adapt_module(module: Any) -> None:
    functions = module.functions
    declared = {old.name: _redeclare(old) for old in functions if old.is_declaration and old.name in _PROTOTYPES}
    if not declared:
        return
    module.globals.update(declared)
    for block in (block for function in functions for block in function.blocks):
        for call in [instruction for instruction in block.instructions if isinstance(instruction, ir.CallInstr)]:
            if isinstance(call.callee, ir.Function) and call.callee.name in declared:
                _adapt_call(call, declared[call.callee.name])


def _letters(name: str, count: int) -> str:
    """The letters of the result and of `count` arguments, of which some may be variadic."""
    return _PROTOTYPES[name].ljust(count + 1, ".")[: count + 1]


def _redeclare(old: Any) -> Any:
    letters = _letters(old.name, len(old.args))
    given = zip(letters, [old.ftype.return_type, *old.ftype.args], strict=True)
    result, *parameters = (WORD if letter in "nzh" and type == WIDE else type for letter, type in given)
    # The name is taken in the function's own module.
    new = ir.Function(ir.Module(), ir.FunctionType(result, parameters, old.ftype.var_arg), old.name)
    new.attributes = old.attributes
    new.return_value.attributes = old.return_value.attributes
    return new


def _adapt_call(call: Any, callee: Any) -> None:
    builder = ir.IRBuilder(call.parent)
    builder.position_before(call)
    builder.debug_metadata = call.metadata.get("dbg")
    letters = _letters(callee.name, len(call.args))
    arguments = list(zip(letters[1:], call.args, strict=True))

    result = builder.call(callee, [_narrow(builder, letter, value) for letter, value in arguments])
    for letter, pointer in arguments:
        if letter == "o" and pointer.type == WIDE.as_pointer() and not isinstance(pointer, ir.Constant):
            builder.store(builder.sext(builder.load(builder.bitcast(pointer, WORD.as_pointer())), WIDE), pointer)
    if result.type != call.type:
        result = builder.zext(result, WIDE) if letters[0] == "z" else builder.sext(result, WIDE)

    # The users of the old call print its name, so taking that over saves a search for them.
    result._name = call.name
    call.parent.instructions.remove(call)


def _narrow(builder: Any, letter: str, value: Any) -> Any:
    if letter not in "nzh" or value.type != WIDE:
        return value
    if isinstance(value, ir.Constant) and isinstance(value.constant, int) and 0 <= value.constant <= _LARGEST:
        return WORD(value.constant)
    if letter == "h":
        folded = builder.trunc(builder.add(value, builder.mul(builder.lshr(value, WIDE(32)), WIDE(1000003))), WORD)
        # -1 marks an empty slot.
        return builder.select(builder.icmp_signed("==", folded, WORD(-1)), WORD(-2), folded)
    low = builder.trunc(value, WORD)
    if letter == "z":
        return builder.select(builder.icmp_unsigned("<=", value, WIDE(_LARGEST)), low, WORD(_IMPOSSIBLE_SIZE))
    limit = builder.select(builder.icmp_signed("<", value, WIDE(0)), WORD(-_LARGEST), WORD(_LARGEST))
    return builder.select(builder.icmp_signed("==", builder.sext(low, WIDE), value), low, limit)


def c_result(numba_type: Any, ir_type: Any) -> Any:
    """Numba passes `None` as a null pointer, where a C function returns nothing."""
    return ir.VoidType() if numba_type == types.none else ir_type


def through_pointer(signature: Any) -> Callable[..., Any]:
    """Gives a function that calls a pointer to a C function with this signature."""

    def call(builder: Any, pointer: Any, arguments: Any, cconv: str | None = None) -> Any:
        given = pointer.type.pointee
        c_type = ir.FunctionType(c_result(signature.return_type, given.return_type), given.args, given.var_arg)
        result = builder.call(builder.bitcast(pointer, c_type.as_pointer()), arguments, cconv=cconv)
        return result if result.type == given.return_type else given.return_type(None)

    return call


def raising_if_unresolved(call_unresolved: Callable[..., Any]) -> Callable[..., Any]:
    """The address of a function that was never compiled is null, and calling it raises."""

    @functools.wraps(call_unresolved)
    def call(context: Any, builder: Any, name: str, signature: Any, arguments: Any) -> Any:
        function_type = context.call_conv.get_function_type(signature.return_type, signature.args)
        address = context.codegen().insert_unresolved_ref(builder, function_type, name)
        with builder.if_then(builder.icmp_unsigned("==", address, address.type(None)), likely=False):
            message = "a recursive call has an unresolved symbol: the function that it names failed to compile"
            context.call_conv.return_user_exc(builder, RuntimeError, (message,))
        return call_unresolved(context, builder, name, signature, arguments)

    return call
