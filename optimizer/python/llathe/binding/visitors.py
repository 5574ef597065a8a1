"""Walks over a module, with the hooks of `llvmlite.ir.transforms`, but on IR that was parsed or optimized."""

import abc

from .module import ModuleRef
from .value import ValueRef


class Visitor:
    """Each hook walks on by default, so one that is overridden calls `super()` to go deeper.

    A hook may edit the IR. What it removes is skipped, and what it adds to a list that is being walked is not visited.
    """

    # Where the walk is.
    module: ModuleRef | None = None
    function: ValueRef | None = None
    basic_block: ValueRef | None = None

    def visit(self, module: ModuleRef) -> None:
        self.module = module
        for function in module.functions:
            self.visit_Function(function)

    def visit_Function(self, func: ValueRef) -> None:
        """Declarations are visited too."""
        self.module, self.function = func.module, func
        for block in func.blocks:
            if block.exists:
                self.visit_BasicBlock(block)

    def visit_BasicBlock(self, bb: ValueRef) -> None:
        self.basic_block = bb
        for instruction in bb.instructions:
            if instruction.exists:
                self.visit_Instruction(instruction)

    def visit_Instruction(self, instr: ValueRef) -> None:
        pass


class CallVisitor(Visitor, abc.ABC):
    """A visitor that sees only `call`, `invoke` and `callbr`."""

    def visit_Instruction(self, instr: ValueRef) -> None:
        if instr.callee is not None:
            self.visit_Call(instr)

    @abc.abstractmethod
    def visit_Call(self, instr: ValueRef) -> None: ...
