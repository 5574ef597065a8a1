"""Every change to Numba's sources.

Numba types a Python `int`, a length and an index as `intp`, and on wasm32 that would have 32 bits. So it is told that the
machine has 64. Each function then has the types that it has natively, and what is left to mend is each place where
compiled code meets C, whose words still have 32 bits.
"""

from functools import cache
from pathlib import Path

from .edit import CFile, PythonFile

# Numba asks for NumPy below 2.6, and the only one for Pyodide on PyPI is 2.6.
NUMPY_REQUIREMENT = "numpy>=2.0,<2.7"


class Sources:
    def __init__(self, package: Path) -> None:
        self.python = cache(lambda name: PythonFile(package / name))
        self.c = cache(lambda name: CFile(package / name))


def apply(package: Path, version: str) -> None:
    sources = Sources(package)
    top = sources.python("__init__.py")
    top.assign("numpy_version", "wasm32.limits.checked_numpy({})", "_ensure_critical_deps")
    # Numba would read the local version as part of the last number.
    top.assign("version_info", f"generate_version_info({version.partition('+')[0]!r})._replace(string=__version__)")
    sources.python("_version.py").assign("version_json", f"json.dumps(json.loads({{}}) | dict(version={version!r}))")
    for change in (widen_integers, widen_hashes, widen_c_structures, adapt_calls, adapt_callbacks, refuse):
        change(sources)


def widen_integers(sources: Sources) -> None:
    sources.python("core/config.py").assign("MACHINE_BITS", "64")
    sources.python("core/runtime/nrtdynmod.py").assign("_word_type", "wasm32.calls.WORD")
    sources.c("_typeof.cpp").rename("tc_intp", "tc_int64", "typeof_typecode")

    # `np.intp`, `sys.maxsize` and the like, in compiled code.
    attribute = "wasm32.integers.attribute"
    sources.python("core/typing/context.py").rename("getattr", attribute, "BaseContext.resolve_module_constants")
    sources.python("core/base.py").rename("getattr", attribute, "BaseContext.get_getattr")
    sources.python("core/consts.py").rename("getattr", attribute, "ConstantInference._infer_getattr")

    # Where Numba itself asks NumPy or C for the default integer.
    sources.python("core/typing/npydecl.py").rename("np.dtype", "wasm32.integers.dtype", "parse_dtype")
    sources.python("np/npyimpl.py").rename("np.dtype", "wasm32.integers.dtype", "_make_dtype_object")
    sources.python("np/arraymath.py").assign("dtype", "np.promote_types({}, np.int64)", "np_vander")
    sources.python("np/arrayobj.py").rename("np.dtype", "wasm32.integers.dtype", "_arange_dtype")
    sources.python("np/numpy_support.py").rename("np.dtype", "wasm32.integers.dtype", "map_arrayscalar_type")
    sources.python("np/random/legacy.py").rename("np.intp", "np.int64")
    sources.python("np/random/_constants.py").rename("ctypes.c_long", "ctypes.c_int64")
    # As on Windows, NumPy's loops over 64-bit integers are those of `long long`.
    sources.python("np/ufunc_db.py").rename("IS_WIN32", "True")

    # Where NumPy infers a dtype before Numba sees the value.
    sources.python("np/ufunc/dufunc.py").decorate("DUFunc", "wasm32.ufuncs.with_wide_integers")
    sources.python("np/ufunc/gufunc.py").decorate("GUFunc", "wasm32.ufuncs.with_wide_integers")


def widen_hashes(sources: Sources) -> None:
    hashing = sources.python("cpython/hashing.py")
    hashing.rename("sys.hash_info", "wasm32.hashes.INFO")
    hashing.rename("sys.maxsize", "wasm32.integers.MAXSIZE")
    hashing.rename("_Py_HashBytes", "wasm32.hashes.hash_bytes")


def widen_c_structures(sources: Sources) -> None:
    """Compiled code reads and writes these in memory, so the C is made to match it."""
    header, helpers = sources.c("_arraystruct.h"), sources.c("_helperlib.c")
    runtime = sources.c("core/runtime/_nrt_python.c")
    header.include_ours()
    for source in (header, helpers, runtime):
        source.rename("npy_intp", "int64_t")
    helpers.rename("PyArray_New", "wasm32_array_new", "numba_ndarray_new")
    runtime.rename("PyArray_NewFromDescr", "wasm32_array_from_descr", "NRT_adapt_ndarray_to_python_acqref")

    helpers.rename("Py_ssize_t", "int64_t", "numba_unpack_slice")
    helpers.rename("PY_SSIZE_T_MIN", "INT64_MIN", "numba_unpack_slice")
    helpers.rename("PY_SSIZE_T_MAX", "INT64_MAX", "numba_unpack_slice")
    helpers.rename("PyNumber_AsSsize_t", "wasm32_as_index", "numba_unpack_slice")

    lists = sources.c("cext/listobject.c")
    sources.c("cext/listobject.h").rename("Py_ssize_t", "int64_t")
    lists.rename("Py_ssize_t", "int64_t")
    lists.rename("size_t", "uint64_t", "valid_index")

    # The size of a container's table would wrap, where natively it is only large. A slot has a hash and an index too.
    def guard(source: CFile, function: str, count: str, size: str, error: str) -> None:
        source.begin(function, f"if ((double){count} * ({size}) > PY_SSIZE_T_MAX) return {error};")

    dicts, sets = sources.c("cext/dictobject.c"), sources.c("cext/setobject.c")
    guard(lists, "numba_list_new", "allocated", "item_size", "LIST_ERR_NO_MEMORY")
    guard(dicts, "numba_dict_new_sized", "n_keys", "key_size + val_size + 16", "ERR_NO_MEMORY")
    guard(dicts, "numba_dictkeys_new", "size", "key_size + val_size + 16", "ERR_NO_MEMORY")
    guard(sets, "numba_set_new_sized", "n_keys", "key_size + 16", "ERR_NO_MEMORY")
    guard(sets, "numba_setkeys_new", "size", "key_size + 16", "ERR_NO_MEMORY")


def adapt_calls(sources: Sources) -> None:
    """Compiled code calls C. In Wasm a call with the wrong type traps."""
    sources.python("core/codegen.py").decorate("CPUCodeLibrary.add_ir_module", "wasm32.calls.with_c_prototypes")

    # These go through pointers.
    lowering = sources.python("core/lowering.py")
    external, first_class = "Lower._lower_call_ExternalFunctionPointer", "Lower.__call_first_class_function_pointer"
    lowering.rename("self.context.call_function_pointer", "wasm32.calls.through_pointer(signature)", external)
    lowering.rename("builder.call", "(lambda *call: wasm32.calls.through_pointer(sig)(builder, *call))", first_class)
    ctypes = sources.python("core/typing/ctypes_utils.py")
    ctypes.rename("types.uintp", "types.size_t", "make_function_type")
    ctypes.decorate("get_pointer", "wasm32.libraries.checked_by_the_engine")
    cffi = sources.python("core/typing/cffi_utils.py")
    cffi.rename("types.intp", "types.ssize_t", "_type_map")
    cffi.rename("types.uintp", "types.size_t", "_type_map")
    generators = sources.python("np/random/generator_core.py")
    draw = "_generate_next_binding.intrin_NumPyRandomBitGeneratorType_next_ty.codegen"
    generators.assign("state", "builder.trunc({}, wasm32.calls.WORD)", draw)
    generators.assign("ll_uintp_t", "wasm32.calls.WORD", draw)

    # A recursive call of a function that failed to compile goes to one stub, whatever its type.
    sources.python("core/codegen.py").assign("abortfn", "None", "RuntimeLinker.scan_unresolved_symbols")
    sources.python("core/base.py").decorate("BaseContext.call_unresolved", "wasm32.calls.raising_if_unresolved")


def adapt_callbacks(sources: Sources) -> None:
    """C calls compiled code."""
    runtime = sources.python("core/runtime/context.py")
    runtime.decorate("NRTContext.meminfo_alloc_dtor_unchecked", "wasm32.callbacks.with_destructor")
    runtime.decorate("NRTContext.meminfo_new_varsize_dtor_unchecked", "wasm32.callbacks.with_item_destructor")

    cpu, cfunc = sources.python("core/cpu.py"), "CPUContext.create_cfunc_wrapper"
    cpu.assign("ll_return_type", "wasm32.calls.c_result(fndesc.restype, {})", cfunc)
    cpu.rename("builder.ret", "wasm32.callbacks.returner(builder)", cfunc)

    loops = sources.python("np/ufunc/wrappers.py")
    for scope, shapes in [
        ("build_ufunc_wrapper", "[()] * (len(signature.args) + 1)"),
        ("_GufuncWrapper._build_wrapper", "[*self.sin, *self.sout]"),
    ]:
        widen = f"wasm32.callbacks.loop_arguments(builder, arg_dims, arg_steps, {shapes})"
        loops.follow("builder", f"arg_dims, arg_steps = {widen}", scope)


def refuse(sources: Sources) -> None:
    sources.python("parfors/parfor.py").decorate("ensure_parallel_support", "wasm32.limits.needs_threads")
    sources.python("np/ufunc/parallel.py").decorate("_launch_threads", "wasm32.limits.needs_threads")
    for function in ("ensure_blas", "ensure_lapack"):
        sources.python("np/linalg.py").decorate(function, "wasm32.limits.needs_scipy")
