"""Usage: python -m recipe DOWNLOADS PYODIDE WORK DIST

It needs `emcc` on PATH, the package `wheel`, and the version of Python that Pyodide has.
"""

import json
import shutil
import sys
from pathlib import Path

from . import changes
from .edit import MissingPlace, PythonFile
from .extensions import Compiler
from .wheels import Distribution

OURS = Path(__file__).parent.parent


def build(downloads: Path, pyodide: Path, work: Path, dist: Path) -> None:
    shutil.rmtree(work, ignore_errors=True)
    dist.mkdir(exist_ok=True)

    llvmlite = Distribution("llvmlite", downloads, work)
    shutil.rmtree(llvmlite.package / "binding")
    shutil.copy(OURS / "llvmlite_binding.py", llvmlite.package / "binding.py")
    PythonFile(llvmlite.package / "_version.py").assign("version_version", repr(llvmlite.version))
    llvmlite.write_wheel(dist, "py3-none-any", ["llathe"])

    numba = Distribution("numba", downloads, work)
    shutil.copytree(OURS / "wasm32", numba.package / "wasm32", ignore=shutil.ignore_patterns("__pycache__"))
    changes.apply(numba.package, numba.version)
    [numpy_wheel] = downloads.glob("numpy-*.whl")
    compiler = Compiler(numba.package, work / "include", pyodide, numpy_wheel)
    compiler.build_all()
    (numba.package / "wasm32/prototypes.json").write_text(json.dumps(compiler.prototypes(), indent=0))
    # The modules have the ABI of the NumPy that they are built against.
    tag = numpy_wheel.stem.split("-", 2)[2]
    numba.write_wheel(dist, tag, [f"llvmlite=={llvmlite.version}", "llathe", changes.NUMPY_REQUIREMENT])


try:
    build(*map(Path, sys.argv[1:]))
except MissingPlace as error:
    sys.exit(f"error: {error}")
