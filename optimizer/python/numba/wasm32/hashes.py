"""Numbers and tuples hash as on a 64-bit machine, so a set has the order that it has natively.

A string brings along the hash that the interpreter has cached for it. So one that compiled code builds has to be hashed by
the interpreter's function too, which in Pyodide is one that Numba lacks.
"""

import sys
from types import SimpleNamespace
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.extending import intrinsic

# Stands for `sys.hash_info`. Numba warns about other algorithms, though `hash_bytes` replaces its own.
INFO = SimpleNamespace(
    width=64, modulus=2**61 - 1, inf=sys.hash_info.inf, nan=sys.hash_info.nan, algorithm="siphash13", cutoff=0
)


def _hash_bytes(typing_context: Any, data: Any, length: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        function_type = ir.FunctionType(cgutils.intp_t, [cgutils.voidptr_t, cgutils.intp_t])
        return builder.call(cgutils.get_or_insert_function(builder.module, function_type, "Py_HashBuffer"), arguments)

    return types.intp(types.voidptr, types.intp), generate


hash_bytes = intrinsic(_hash_bytes)
