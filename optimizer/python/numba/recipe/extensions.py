"""Compiles Numba's C extensions as Emscripten side modules, against Pyodide's Python and NumPy."""

import re
import shutil
import subprocess
import sysconfig
import zipfile
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path
from typing import Any

# Those for threads and CUDA are left out.
SOURCES = {
    "_helperlib": ["_helpermod.c", "cext/utils.c", "cext/dictobject.c", "cext/listobject.c", "cext/setobject.c"],
    "_dispatcher": ["_dispatcher.cpp", "_typeof.cpp", "_hashtable.cpp", "core/typeconv/typeconv.cpp"],
    "_devicearray": ["_devicearray.cpp"],
    "_dynfunc": ["_dynfuncmod.c"],
    "mviewbuf": ["mviewbuf.c"],
    "core/runtime/_nrt_python": ["core/runtime/_nrt_pythonmod.c", "core/runtime/nrt.cpp"],
    "core/typeconv/_typeconv": ["core/typeconv/typeconv.cpp", "core/typeconv/_typeconv.cpp"],
    "experimental/jitclass/_box": ["experimental/jitclass/_box.c"],
    "np/ufunc/_internal": ["np/ufunc/_internal.c"],
}

# Between them, these declare all that compiled code calls: Python's API, the C library and Numba's helpers.
DECLARING_SOURCES = [
    "_helpermod.c",
    "_dynfuncmod.c",
    "core/runtime/_nrt_pythonmod.c",
    str(Path(__file__).with_name("declarations.c")),
]
# A builtin's type would be spelled without `size_t`.
DUMP_DECLARATIONS = ["-fsyntax-only", "-fno-builtin", "-fno-color-diagnostics", "-Xclang", "-ast-dump"]

PYODIDE_ABI = ["-fPIC", "-fwasm-exceptions", "-sSUPPORT_LONGJMP=wasm"]
# At -O2 emcc would also run wasm-opt, and conda-forge pairs it with one that is too old.
OPTIMIZE = ["-O1", "-Xclang", "-O2"]
DEFINES = [
    "-DNDEBUG",
    "-DNUMBA_LAPACK_BUILD_ILP64=0",
    # Only what NumPy 2.0 has is used, so the modules load in Pyodide's own NumPy, which is older than the headers.
    "-DNPY_TARGET_VERSION=NPY_2_0_API_VERSION",
]

# The letters are explained in `wasm32/calls.py`.
WORD_LETTERS = {"Py_ssize_t": "n", "ssize_t": "n", "size_t": "z", "Py_hash_t": "h"}


class Compiler:
    def __init__(self, package: Path, headers: Path, pyodide: Path, numpy_wheel: Path) -> None:
        self._package = package
        self._python = _pyodide_configuration(pyodide)
        self._flags = [
            *PYODIDE_ABI,
            *DEFINES,
            "-Werror=incompatible-pointer-types",
            "-I.",
            f"-I{_python_headers(headers, self._python)}",
        ]
        self._flags.append(f"-I{_numpy_headers(headers, numpy_wheel)}")
        # The same bytes, wherever the project is.
        self._flags.append(f"-ffile-prefix-map={headers}=include")

    def build_all(self) -> None:
        with ThreadPoolExecutor(cpu_count()) as pool:
            list(pool.map(self._build, SOURCES))

    def _build(self, name: str) -> None:
        self._emcc(*OPTIMIZE, "-sSIDE_MODULE=1", *SOURCES[name], "-o", name + self._python["EXT_SUFFIX"])

    def prototypes(self) -> dict[str, str]:
        """For each C function whose type has a machine word, a letter for its result and one for each parameter."""
        found = {}
        for source in DECLARING_SOURCES:
            tree = self._emcc(*DUMP_DECLARATIONS, source)
            for name, result, parameters in re.findall(
                r"^.-FunctionDecl .* (\w+) '([^'(]*)\(([^']*)\)'", tree, re.MULTILINE
            ):
                # A pointer to a function has commas of its own.
                parameters = re.sub(r"\(\*\)\([^()]*\)", "*", parameters)
                letters = "".join(map(_letter, [result, *parameters.split(",")]))
                if letters.strip("."):
                    found[name] = letters
        return dict(sorted(found.items()))

    def _emcc(self, *arguments: str) -> str:
        command = ["emcc", *self._flags, *arguments]
        return subprocess.run(command, cwd=self._package, check=True, stdout=subprocess.PIPE, text=True).stdout


def _letter(c_type: str) -> str:
    match re.findall(r"\*|\w+", re.sub(r"\b(const|restrict)\b", "", c_type)):
        case [name]:
            return WORD_LETTERS.get(name, ".")
        case [name, "*"] if WORD_LETTERS.get(name) in ("n", "h"):
            return "o"
        case _:
            return "."


def _pyodide_configuration(pyodide: Path) -> dict[str, Any]:
    """What `sysconfig.get_config_vars()` gives in Pyodide."""
    names: dict[str, Any] = {}
    with zipfile.ZipFile(pyodide / "python_stdlib.zip") as library:
        exec(library.read("_sysconfigdata__emscripten_wasm32-emscripten.py"), names)  # noqa: S102
    return dict(names["build_time_vars"])


def _python_headers(headers: Path, configuration: dict[str, Any]) -> Path:
    """This Python's headers, with Pyodide's value for each macro of `pyconfig.h`."""
    if configuration["VERSION"] != sysconfig.get_python_version():
        raise SystemExit(f"the build needs the headers of Pyodide's Python {configuration['VERSION']}")
    folder = Path(shutil.copytree(sysconfig.get_path("include"), headers / "python"))
    names = set(re.findall(r"#\s*(?:define|undef) ([A-Z_]\w+)", (folder / "pyconfig.h").read_text()))
    # `sysconfig` records a macro that is not defined as 0.
    macros = [f"#define {name} {configuration[name]}\n" for name in sorted(names) if configuration.get(name)]
    (folder / "pyconfig.h").write_text("#pragma once\n#define _GNU_SOURCE 1\n" + "".join(macros))
    return folder


def _numpy_headers(headers: Path, wheel: Path) -> Path:
    folder = "numpy/_core/include/"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(headers, [name for name in archive.namelist() if name.startswith(folder)])
    return headers / folder
