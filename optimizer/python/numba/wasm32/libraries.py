"""Calls of a shared library's functions through ctypes.

Natively it does no harm to leave `restype` as `c_int` for a function that returns nothing. In Wasm such a call traps if it goes
through a pointer, but the engine adapts a direct call, or refuses it by name. So compiled code gets the address of a function
that makes a direct call.
"""

import ctypes
import functools
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir

from .callbacks import returner
from .calls import WIDE, WORD


def checked_by_the_engine(get_pointer: Callable[[Any], int]) -> Callable[[Any], int]:
    @functools.wraps(get_pointer)
    def get(function: Any) -> int:
        address = get_pointer(function)
        # Only a library's function has a name. A callback's address is used again once it is freed.
        if not hasattr(function, "__name__"):
            return address
        return _forwarder(function.__name__, address, function.restype, tuple(function.argtypes))[0]

    return get


def _wasm_type(c_type: Any) -> Any:
    if c_type is None:
        return ir.VoidType()
    floats = {ctypes.c_float: ir.FloatType(), ctypes.c_double: ir.DoubleType()}
    return floats.get(c_type, WIDE if ctypes.sizeof(c_type) == 8 else WORD)


@functools.cache
def _forwarder(name: str, address: int, result: Any, parameters: tuple[Any, ...]) -> tuple[int, object]:
    """Its address, and the engine that keeps it alive."""
    module = ir.Module()
    module.triple = binding.get_process_triple()
    function_type = ir.FunctionType(_wasm_type(result), map(_wasm_type, parameters))
    target = ir.Function(module, function_type, f"ctypes.{name}")
    builder = ir.IRBuilder(ir.Function(module, function_type, "forward").append_basic_block())
    value = builder.call(target, builder.function.args)
    returner(builder)(value)

    parsed = binding.parse_assembly(str(module))
    engine = binding.create_mcjit_compiler(parsed, binding.Target.from_default_triple().create_target_machine())
    engine.add_global_mapping(parsed.get_function(target.name), address)
    engine.finalize_object()
    return engine.get_function_address("forward"), engine
