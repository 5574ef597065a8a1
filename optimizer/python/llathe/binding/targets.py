"""Targets. Passes run for any machine whose data layout llathe knows, and code is generated for wasm32."""

import sys
from typing import Any

from .. import _core
from .._errors import LlatheError
from .._results import Report
from .._service import call
from .ffi import ObjectRef
from .module import ModuleRef
from .triple import Triple, get_default_triple, get_object_format, get_process_triple, get_triple_parts
from .typeref import TypeRef

__all__ = [
    "CODEMODEL",
    "RELOC",
    "FeatureMap",
    "Target",
    "TargetData",
    "TargetMachine",
    "Triple",
    "create_target_data",
    "get_default_triple",
    "get_host_cpu_features",
    "get_host_cpu_name",
    "get_object_format",
    "get_process_triple",
    "get_triple_parts",
]

RELOC = frozenset(["default", "static", "pic", "dynamicnopic"])
CODEMODEL = frozenset(["default", "jitdefault", "small", "kernel", "medium", "large"])

# llathe itself runs there only in an engine that has these.
_PYODIDE_FEATURES = ("bulk-memory", "mutable-globals", "nontrapping-fptoint", "sign-ext", "simd128")
# The names that programs know these architectures by, as targets.
_TARGET_NAMES = {"x86_64": "x86-64", "i386": "x86", "powerpc64le": "ppc64le", "powerpc64": "ppc64", "s390x": "systemz"}


class FeatureMap(dict[str, bool]):
    def flatten(self, sort: bool = True) -> str:
        """As the `features` of a target machine: `+simd128,-atomics`."""
        return ",".join(("+" if self[name] else "-") + name for name in (sorted(self) if sort else self))


def get_host_cpu_features() -> FeatureMap:
    """Those of a native machine are not detected, as no code is generated for it."""
    return FeatureMap(dict.fromkeys(_PYODIDE_FEATURES if _core.IS_PYODIDE else (), True))


def get_host_cpu_name() -> str:
    return "generic"


def create_target_data(layout: str) -> "TargetData":
    call("measure", {"layout": layout, "types": []})
    return TargetData(layout)


class TargetData(ObjectRef):
    """A data layout."""

    def __init__(self, layout: str) -> None:
        self._layout = layout

    def __str__(self) -> str:
        return "<dead TargetData>" if self._closed else self._layout

    def get_abi_size(self, ty: TypeRef) -> int:
        return self._measure(ty)[0]

    def get_abi_alignment(self, ty: TypeRef) -> int:
        return self._measure(ty)[1]

    def get_element_offset(self, ty: TypeRef, position: int) -> int:
        offsets = self._measure(ty)[2]
        if not 0 <= position < len(offsets):
            raise ValueError(f"the type {ty} is no struct with a field {position}")
        return offsets[position]

    def _measure(self, ty: TypeRef) -> tuple[int, int, list[int]]:
        self._require_open()
        table = ty._table
        if self._layout not in table.measures:
            table.measures[self._layout] = call("measure", {"layout": self._layout, "types": table.rows})[0]
        measures = table.measures[self._layout][ty._index]
        if measures is None:
            raise ValueError(f"the type {ty} has no size")
        return measures


class Target(ObjectRef):
    def __init__(self, triple: str, layout: str) -> None:
        self._triple, self._layout = triple, layout

    @classmethod
    def from_default_triple(cls) -> "Target":
        return cls.from_triple(get_default_triple())

    @classmethod
    def from_triple(cls, triple: str) -> "Target":
        layout: str = call("dataLayout", {"triple": triple})[0] if triple.partition("-")[0] else ""
        if not layout:
            raise LlatheError(f'No available targets are compatible with triple "{triple}"')
        return cls(triple, layout)

    @property
    def triple(self) -> str:
        return self._triple

    @property
    def name(self) -> str:
        arch = get_triple_parts(self._triple).Arch
        return _TARGET_NAMES.get(arch, arch)

    @property
    def description(self) -> str:
        return "WebAssembly 32-bit" if self.name == "wasm32" else f"{self.name}, for passes only"

    def __str__(self) -> str:
        return f"<Target {self.name} ({self.description})>"

    def create_target_machine(
        self,
        cpu: str = "",
        features: str = "",
        opt: int = 2,
        reloc: str = "default",
        codemodel: str = "jitdefault",
        printmc: bool = False,
        jit: bool = False,
        abiname: str = "",
    ) -> "TargetMachine":
        """llathe writes one kind of object at one level, so `opt`, `reloc`, `codemodel` and `jit` change nothing."""
        if opt not in range(4) or reloc not in RELOC or codemodel not in CODEMODEL:
            raise ValueError(f"`opt` must be 0 to 3, `reloc` in {sorted(RELOC)} and `codemodel` in {sorted(CODEMODEL)}")
        if self.name == "wasm32" and abiname not in ("", "mvp"):
            raise LlatheError(f"wasm32 has no ABI `{abiname}`")
        return TargetMachine(self, cpu, features, prints_stages=printmc)


class TargetMachine(ObjectRef):
    """It fills in what a module leaves open: its triple, and on wasm32 the CPU and features of each function."""

    def __init__(self, target: Target, cpu: str, features: str, *, prints_stages: bool) -> None:
        self._target, self._cpu, self._features = target, cpu, features
        self._prints_stages = prints_stages
        self._is_wasm, self._is_verbose = target.name == "wasm32", False

    @property
    def triple(self) -> str:
        return self._target.triple

    @property
    def target_data(self) -> TargetData:
        self._require_open()
        return TargetData(self._target._layout)

    def set_asm_verbosity(self, verbose: bool) -> None:
        """Has `emit_assembly` also show each function after the earlier stages of the code generator."""
        self._is_verbose = verbose

    def emit_object(self, module: ModuleRef) -> bytes:
        """A relocatable object, for `wasm-ld` or an execution engine. The module stays as it is."""
        summary, wasm = self._generate(module, ["all"] if self._prints_stages else [])
        if self._prints_stages:
            sys.stderr.write(self._listing(summary))
        return wasm

    def emit_assembly(self, module: ModuleRef) -> str:
        """A listing of the Wasm instructions of each function. It is for people: no assembler reads it."""
        return self._listing(self._generate(module, ["all" if self._is_verbose else "flow"])[0])

    def _generate(self, module: ModuleRef, stages: list[str]) -> tuple[Any, bytes]:
        self._require_wasm()
        # Even this level lowers coroutines, which the code generator cannot.
        options = {"passes": "default<O0>", "output": "object", "printStages": stages}
        return module._call("compileModule", {"machine": self._description(), "options": options})

    def _require_wasm(self) -> None:
        if not self._is_wasm:
            raise LlatheError(
                f"llathe generates only WebAssembly, and this target machine is for `{self.triple}`; "
                "use the triple `wasm32-unknown-unknown` or `wasm32-wasip1`, or run in Pyodide"
            )

    def _description(self) -> dict[str, str]:
        self._require_open()
        cpu, features = (self._cpu, self._features) if self._is_wasm else ("", "")
        return {"triple": self.triple, "cpu": "" if cpu == "generic" else cpu, "features": features}

    @staticmethod
    def _listing(summary: Any) -> str:
        return "".join(printout.text for printout in Report._read(summary).printouts)
