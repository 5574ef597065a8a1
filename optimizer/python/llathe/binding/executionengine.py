"""The execution engine, which compiles modules to WebAssembly and links them into Pyodide."""

import copy
import os
from collections.abc import Callable

from .._jit import Linker, require_pyodide
from . import dylib, ffi
from .module import ModuleRef
from .object_file import ObjectFileRef
from .targets import TargetData, TargetMachine
from .value import ValueRef


def create_mcjit_compiler(
    module: ModuleRef, target_machine: TargetMachine, use_lmm: bool | None = None
) -> "ExecutionEngine":
    """Makes an engine, which owns `module` from then on.

    `use_lmm` chooses how native code is laid out in memory, and so means nothing here.
    """
    return ExecutionEngine(module, target_machine)


def check_jit_execution() -> None:
    """Raises a `RuntimeError` unless an engine can run code here, which is so inside Pyodide."""
    require_pyodide()


class ExecutionEngine(ffi.ObjectRef):
    """Compiles and links modules. Closing it closes them, and ends the use of every address that it has given."""

    def __init__(self, module: ModuleRef, target_machine: TargetMachine) -> None:
        target_machine._require_open()
        # The user may close what has been handed over, so the engine has handles of its own.
        self._machine = copy.copy(target_machine)
        self._modules: dict[ModuleRef, ModuleRef] = {}
        self._target_data: TargetData | None = None
        self._linker: Linker | None = None
        # What the linker knows each compiled module by.
        self._numbers: dict[ModuleRef, int] = {}
        self._pending: dict[ModuleRef, None] = {}
        # These could not be compiled. They are only tried again when one of their names is asked for.
        self._refused: dict[ModuleRef, None] = {}
        self._mappings: dict[str, int] = {}
        self._notify: Callable[[ModuleRef, bytes], object] | None = None
        self._get_buffer: Callable[[ModuleRef], bytes | None] | None = None
        self.add_module(module)

    @property
    def target_data(self) -> TargetData:
        """The data layout of the engine's target machine."""
        self._require_open()
        if self._target_data is None:
            self._target_data = self._machine.target_data
        return self._target_data

    def add_module(self, module: ModuleRef) -> None:
        """Takes over a module. It is compiled by `finalize_object`, or when an address is first asked for."""
        self._require_open()
        module._require_open()
        if module in self._modules:
            raise KeyError("the engine has this module already")
        if module._owned:
            raise ValueError("this module belongs to another engine; remove it from that, or add a clone")
        self._modules[module] = copy.copy(module)
        self._pending[module] = None
        module._owned = True

    def remove_module(self, module: ModuleRef) -> None:
        """Hands a module back, and frees its names for others. Code that has been linked keeps working."""
        self._require_open()
        if module not in self._modules:
            raise KeyError("the engine does not have this module")
        del self._modules[module]
        number = self._numbers.pop(module, None)
        self._pending.pop(module, None)
        self._refused.pop(module, None)
        module._owned = False
        if number is not None:
            with ffi.lock:
                self._require_linker().remove(number)

    def add_object_file(self, obj_file: ObjectFileRef | str | os.PathLike[str]) -> None:
        """Adds a relocatable object or a side module, or the one at a path."""
        if not isinstance(obj_file, ObjectFileRef):
            obj_file = ObjectFileRef.from_path(obj_file)
        obj_file._require_open()
        with ffi.lock:
            self._require_linker().add(obj_file._data)

    def add_global_mapping(self, gv: ValueRef, addr: int) -> None:
        """Has the name of `gv` stand for an address in this engine, unless one of its modules defines it."""
        self._require_open()
        self._mappings[gv.name] = dylib._as_address(addr)

    def set_object_cache(
        self,
        notify_func: Callable[[ModuleRef, bytes], object] | None = None,
        getbuffer_func: Callable[[ModuleRef], bytes | None] | None = None,
    ) -> None:
        """`getbuffer_func` may give a module's object, which saves compiling it. `notify_func` gets each new one."""
        self._require_open()
        self._notify, self._get_buffer = notify_func, getbuffer_func

    def finalize_object(self) -> None:
        """Compiles and links all that has been added. A symbol that nothing defines is a `RuntimeError`."""
        with ffi.lock:
            self._compile_pending().finalize(self._mapped_address)

    def get_function_address(self, name: str) -> int:
        """The function's index in Pyodide's table, which `ctypes` can call, or 0 if the engine has no such name."""
        return self.get_global_value_address(name)

    def get_global_value_address(self, name: str) -> int:
        """The address of a variable or function, or 0 if the engine has no such name."""
        with ffi.lock:
            # Modules that wait may still lack their mappings, so they are left alone if possible.
            address = self._require_linker().linked_address(name)
            if address is None:
                address = self._compile_pending().address(name, self._mapped_address)
            if address is None:
                for module in [module for module in self._refused if _defines(self._modules[module], name)]:
                    self._compile(module)
                    address = self._require_linker().address(name, self._mapped_address)
        return self._mappings.get(name, 0) if address is None else address

    def run_static_constructors(self) -> None:
        """Finalizes the engine, and runs the constructors that have not run yet."""
        self.finalize_object()
        with ffi.lock:
            self._require_linker().run_constructors()

    def run_static_destructors(self) -> None:
        """Finalizes the engine, and runs the destructors that have not run yet."""
        self.finalize_object()
        with ffi.lock:
            self._require_linker().run_destructors()

    def enable_jit_events(self) -> bool:
        """Always `False`. The profiler of a browser or of Node shows the functions by name without this."""
        self._require_open()
        return False

    def _require_linker(self) -> Linker:
        self._require_open()
        if self._linker is None:
            self._linker = Linker()
        return self._linker

    def _mapped_address(self, name: str) -> int | None:
        return self._mappings.get(name, dylib._added.get(name))

    def _compile_pending(self) -> Linker:
        linker = self._require_linker()
        for module in list(self._pending):
            # A function of the cache may have used the engine.
            if module in self._pending:
                self._compile(module)
        # Unlike a table that has been emptied, a new one takes no time to go through.
        self._pending = dict(self._pending)
        return linker

    def _compile(self, module: ModuleRef) -> None:
        self._pending.pop(module, None)
        self._refused[module] = None
        cached = self._get_buffer(module) if self._get_buffer else None
        data = self._machine.emit_object(self._modules[module]) if cached is None else bytes(cached)
        self._numbers[module] = self._require_linker().add(data)
        del self._refused[module]
        if cached is None and self._notify:
            self._notify(module, data)

    def _dispose(self) -> None:
        if self._linker is not None:
            self._linker.close()
        for module, own in self._modules.items():
            module.detach()
            own.close()
        for modules in (self._modules, self._numbers, self._pending, self._refused):
            modules.clear()
        self._notify = self._get_buffer = None


def _defines(module: ModuleRef, name: str) -> bool:
    return any(it.name == name and not it.is_declaration for it in (*module.functions, *module.global_variables))
