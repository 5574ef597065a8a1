"""Passes that are written in Python. They run in a pipeline beside the built-in ones.

If one raises or leaves invalid IR, the function or module that it was working on is put back,
and the run raises a `LlatheError` that names the pass, the step and the function.
"""

import abc
import inspect
from collections.abc import Callable, Sequence
from typing import Literal

from . import _shutdown
from .module import ModuleRef
from .value import ValueRef


class PassContext:
    """What a running pass can reach."""

    module: ModuleRef
    """A function pass can look up globals and make constants, but cannot print the module or reach other bodies."""

    def __init__(self, module: ModuleRef) -> None:
        self.module = module

    def count(self, counter: str, amount: int = 1) -> None:
        """Adds to the statistic `pass.counter`."""
        self.module._operate({"count": [counter, amount]})

    def remark(self, kind: Literal["passed", "missed", "analysis"], place: ValueRef, message: str) -> None:
        self.module._operate({"remark": [kind, self.module._handle_of(place), message]})

    def complete_pipeline(self) -> None:
        """Ends the pipeline with success. In a function pass, the other functions still get the rest of the group."""
        self.module._operate("completePipeline")


class Pass:
    name: str
    """Its name in pipeline text. The default is that of its class."""
    requires: Sequence[str] = ()
    """Passes that are put before it, unless their result still holds."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "name" not in vars(cls):
            cls.name = cls.__name__

    def initialize(self, module: ModuleRef, context: PassContext) -> None:
        """Runs once before the pass, and may edit the module: to declare a function that it will call, say."""

    def finalize(self, module: ModuleRef, context: PassContext) -> None:
        """Runs once after the pass, unless that failed."""


class FunctionPass(Pass, abc.ABC):
    @abc.abstractmethod
    def run_on_function(self, function: ValueRef, context: PassContext) -> None:
        """Works on one function that has a body."""


class ModulePass(Pass, abc.ABC):
    @abc.abstractmethod
    def run_on_module(self, module: ModuleRef, context: PassContext) -> None: ...


class Scripts:
    """The Python passes of one run, as the service asks for them."""

    def __init__(self, module: ModuleRef, passes: Sequence[FunctionPass | ModulePass]) -> None:
        self._module, self.passes = module, passes
        self.raised: BaseException | None = None

    def describe(self) -> list[dict[str, object]]:
        def has(script: Pass, stage: str) -> bool:
            # Each stage on the whole module costs a copy of it, to go back to.
            return getattr(getattr(script, stage), "__func__", None) is not getattr(Pass, stage)

        return [
            {
                "name": script.name,
                "onModule": isinstance(script, ModulePass),
                "initialize": has(script, "initialize"),
                "finalize": has(script, "finalize"),
                "requires": list(script.requires),
            }
            for script in self.passes
        ]

    def run(self, index: int, stage: str, function: int | None, operate: Callable[[str], str]) -> str | None:
        script, module = self.passes[index], self._module
        try:
            _shutdown.end_thread_if_exiting()
            with module._state.in_pass(operate):
                subject = module if function is None else ValueRef(module, ("function", function, 0))
                hook = stage if stage != "run" else "run_on_module" if function is None else "run_on_function"
                result = getattr(script, hook)(subject, PassContext(module))
                if inspect.iscoroutine(result) or inspect.isgenerator(result):
                    result.close()
                    raise TypeError("a pass must do its work before it returns")
        except BaseException as error:  # noqa: BLE001 - it is raised again once the compiler has returned
            self.raised = error
            return _describe(error)
        return None


def _describe(error: BaseException) -> str:
    import traceback

    return traceback.format_exception_only(error)[0].strip().encode(errors="replace").decode()
