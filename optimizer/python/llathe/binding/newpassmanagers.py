"""Tuning options, the pass builder and both pass managers."""

import re
from typing import Any, Self, Unpack

from .. import _core
from .._errors import LlatheError
from .._options import PipelineOptions, RunOptions, Tuning, to_request
from .._results import Report
from .._service import decode, encode
from . import _shutdown as shutdown
from . import options as process
from ._catalogue import FunctionSteps, ModuleSteps, RefPruneSubpasses
from ._measures import (
    PruneStats,
    TimePassesHandler,
    count_pruned,
    dump_refprune_stats,
    process_timers,
    report_and_reset_timings,
    set_time_passes,
)
from ._printouts import deliver
from ._state import stale_errors
from .ffi import ObjectRef, lock
from .module import ModuleRef
from .passes import FunctionPass, ModulePass, Scripts
from .targets import TargetMachine
from .value import ValueRef

__all__ = [
    "FunctionPassManager",
    "ModulePassManager",
    "NewPassManager",
    "PassBuilder",
    "PipelineTuningOptions",
    "PruneStats",
    "RefPruneSubpasses",
    "TimePassesHandler",
    "create_new_function_pass_manager",
    "create_new_module_pass_manager",
    "create_pass_builder",
    "create_pipeline_tuning_options",
    "dump_refprune_stats",
    "report_and_reset_timings",
    "set_time_passes",
]

PythonPass = FunctionPass | ModulePass


class PipelineTuningOptions(ObjectRef):
    """An `inlining_threshold` of -1 leaves it to the level."""

    def __init__(self, speed_level: int = 2) -> None:
        self.speed_level = speed_level
        self.loop_interleaving = self.loop_vectorization = self.loop_unrolling = True
        self.slp_vectorization = False
        self.inlining_threshold = -1

    @property
    def speed_level(self) -> int:
        return self._speed_level

    @speed_level.setter
    def speed_level(self, value: int) -> None:
        if not 0 <= value <= 3:
            raise ValueError(f"the speed level must be 0 to 3, not {value}")
        self._speed_level = value

    def _tuning(self) -> Tuning:
        self._require_open()
        tuning: Tuning = {
            "interleave_loops": bool(self.loop_interleaving),
            "vectorize_loops": bool(self.loop_vectorization),
            "vectorize_slp": bool(self.slp_vectorization),
            "unroll_loops": bool(self.loop_unrolling),
        }
        if self.inlining_threshold != -1:
            tuning["inline_threshold"] = self.inlining_threshold
        return tuning


class PassBuilder(ObjectRef):
    """A target machine and tuning options. As in llvmlite, only the speed level is read again from those."""

    def __init__(self, tm: TargetMachine, pto: PipelineTuningOptions) -> None:
        self._machine, self._tuning, self._pto = tm._description(), pto._tuning(), pto
        self._timers: TimePassesHandler | None = None

    @property
    def _level(self) -> str:
        self._require_open()
        return f"O{int(self._pto.speed_level)}"

    def getModulePassManager(self) -> "ModulePassManager":
        """A manager with the default pipeline of the level."""
        return ModulePassManager()._with_preset("default", self)

    def getFunctionPassManager(self) -> "FunctionPassManager":
        """A manager with the part of that pipeline that simplifies a function."""
        return FunctionPassManager()._with_preset("function-simplification", self)

    def start_pass_timing(self) -> None:
        if self._timers is not None:
            raise RuntimeError("the timing of passes can only be done once with one pass builder")
        self._timers = TimePassesHandler()

    def finish_pass_timing(self) -> str:
        if self._timers is None:
            raise RuntimeError("the timing of passes is not enabled; call start_pass_timing first")
        self._timers.is_on = False
        return self._timers._report_and_reset()


class NewPassManager(FunctionSteps, ObjectRef):
    """Passes in order. Their names are checked when they are run."""

    def __init__(self) -> None:
        if type(self) is NewPassManager:
            raise TypeError("make a ModulePassManager or a FunctionPassManager")
        # Pipeline text, each with the pass that it follows unless it comes last.
        self._parts: list[tuple[str, str | None]] = []
        self._scripts: list[PythonPass] = []
        self._tuning: Tuning | None = None

    def add_pass(self, passes: str | PythonPass) -> Self:
        """Appends pipeline text such as `sroa,licm`, or a pass in Python."""
        self._append(self._text(passes))
        return self

    def insert_after(self, anchor: str, passes: str | PythonPass) -> Self:
        """Like `add_pass`, but right after the first step whose pass is named `anchor`."""
        self._parts.append((self._text(passes), anchor))
        return self

    def register(self, script: PythonPass) -> Self:
        """Lets this manager's pipeline text name a pass in Python."""
        if not isinstance(script, PythonPass):
            raise TypeError(f"expected a FunctionPass or a ModulePass, not {script!r}")
        namesake = next((it for it in self._scripts if it.name == script.name), None)
        if namesake is None:
            self._scripts.append(script)
        elif namesake is not script:
            raise ValueError(f"another pass named `{script.name}` is registered; give each its own `name`")
        return self

    def _append(self, text: str) -> None:
        self._require_open()
        self._parts.append((text, None))

    def _text(self, passes: str | PythonPass) -> str:
        self._require_open()
        if isinstance(passes, str):
            return passes
        self.register(passes)
        return passes.name

    def _with_preset(self, name: str, builder: PassBuilder) -> Self:
        self._tuning = builder._tuning
        return self.add_pass(f"{name}<{builder._level}>")

    def run(self, IR: ModuleRef | ValueRef, pb: PassBuilder, **options: Unpack[RunOptions]) -> Report:
        """Runs the passes on a module, or for a function pass manager on a function. A declaration is left alone."""
        return self._run(IR, pb, options)[0]

    def run_with_remarks(
        self, IR: ModuleRef | ValueRef, pb: PassBuilder, remarks_format: str = "yaml", remarks_filter: str = ""
    ) -> tuple[bool, str]:
        """Gives whether the IR changed, and the remarks of the passes whose names match, in LLVM's format."""
        if remarks_format != "yaml":
            raise ValueError(f"the only format of remarks is `yaml`, not `{remarks_format}`")
        pattern = re.compile(remarks_filter)
        report, documents = self._run(IR, pb, {"remarks": True}, yaml=True)
        pairs = zip(report.remarks, documents, strict=True)
        return report.changed, "".join(text for remark, text in pairs if pattern.search(remark.pass_name))

    def _subject(self, IR: ModuleRef | ValueRef) -> tuple[ModuleRef, ValueRef | None]:
        raise NotImplementedError

    def _run(
        self, IR: ModuleRef | ValueRef, pb: PassBuilder, given: RunOptions, yaml: bool = False
    ) -> tuple[Report, list[str]]:
        self._require_open()
        to_request(given, RunOptions)
        timers = [it for it in (pb._timers, process_timers) if it is not None and it.is_on]
        options: dict[str, object] = {**process.run_options, **given}
        options["tuning"] = process.tuning | (pb._tuning if self._tuning is None else self._tuning)
        options["timings"] = bool(timers or given.get("timings"))
        options["statistics"] = given.get("statistics") or any("refprune" in text for text, _ in self._parts)
        # Passes in Python may wait for other threads, which then need the lock.
        with shutdown.held_off() if self._scripts else lock:
            module, function = self._subject(IR)
            if function is not None and function.is_declaration:
                return Report(False, False, [], {}, [], [], [], 0, 0), []
            scripts = Scripts(module, list(self._scripts))
            plan = {
                "level": pb._level,
                "parts": self._parts,
                "scripts": scripts.describe(),
                "function": function and function._current(),
                "options": to_request(options, PipelineOptions),
                "machine": pb._machine,
                "yaml": yaml,
            }
            summary = _run_plan(module, encode(plan), scripts)
            report = Report._read(summary)
        with lock:
            count_pruned(report.statistics)
            for handler in timers:
                handler._record(report.timings)
        deliver(report.printouts)
        return report, summary.get("yaml", [])


def _run_plan(module: ModuleRef, plan: str, scripts: Scripts) -> Any:
    state = module._state
    with lock:
        module._require_idle("start a pipeline on")
        # An unfinished module is refused while its values can still be used to finish it.
        module._operate("verifyIfEdited")
        state.expire_values()
        state.is_in_pipeline = True
    try:
        reply = _core.run_pipeline(state.id, plan, scripts.run if scripts.passes else None)
    finally:
        state.is_in_pipeline = False
    try:
        with stale_errors:
            return decode(reply)
    except LlatheError as error:
        if error.kind != "pass":
            raise
        state.expire_undone_globals()
        if scripts.raised is not None and not isinstance(scripts.raised, Exception):
            raise scripts.raised from None
        raise error from scripts.raised


class ModulePassManager(NewPassManager, ModuleSteps):
    def _subject(self, IR: ModuleRef | ValueRef) -> tuple[ModuleRef, None]:
        if not isinstance(IR, ModuleRef):
            raise TypeError(f"expected a ModuleRef, not {type(IR).__name__}")
        return IR, None


class FunctionPassManager(NewPassManager):
    """Holds only function, loop and analysis passes."""

    def _subject(self, IR: ModuleRef | ValueRef) -> tuple[ModuleRef, ValueRef]:
        if not isinstance(IR, ValueRef):
            raise TypeError(f"expected a function, not {type(IR).__name__}")
        IR._expect("function")
        return IR.module, IR


def create_new_module_pass_manager() -> ModulePassManager:
    return ModulePassManager()


def create_new_function_pass_manager() -> FunctionPassManager:
    return FunctionPassManager()


def create_pass_builder(tm: TargetMachine, pto: PipelineTuningOptions) -> PassBuilder:
    return PassBuilder(tm, pto)


def create_pipeline_tuning_options(speed_level: int = 2) -> PipelineTuningOptions:
    return PipelineTuningOptions(speed_level)
