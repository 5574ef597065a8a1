"""Any sequence of calls ends in results and exceptions, never in a fault of llathe's own."""

import os
import random
import unittest
from pathlib import Path

import llathe
import llathe.binding as llvm
from support import DOUBLE_ALL, TWICE, builder, machine, run

SEEDS = range(int(os.environ.get("SEEDS", "60")))
TEXTS = DOUBLE_ALL, TWICE, (Path(__file__).parent / "sample.ll").read_text()
PROPERTIES = [name for name, member in vars(llvm.ValueRef).items() if isinstance(member, property)]
PROPERTIES += ["users", "initializer", "successors", "predecessors", "callee", "call_arguments", "has_side_effects"]
TEMPLATES = "ret void", "br label $x", "phi i32 [ $x, $y ]", "add $t $x, $y", "call void $x()", "store $t $x, ptr $y"


def actions(choose, module, x, y):
    yield from [lambda: getattr(x, choose(PROPERTIES))] * 12
    yield from (lambda: str(x), lambda: str(module), x.get_constant_value, x.erase, x.split_block, x.add_block)
    yield from (module.verify, module.clone, module.as_bitcode, lambda: list(module.struct_types))
    yield lambda: llvm.get_function_cfg(x)
    yield lambda: x.set_operand(choose([0, 1, -1]), y)
    yield lambda: x.add_incoming(x, y)
    yield lambda: x.replace_all_uses_with(y)
    yield lambda: x.replace_calls_with(y)
    yield lambda: x.move_before(y)
    yield lambda: setattr(x, "name", choose(["", "twice", "llvm.x", "\n"]))
    yield lambda: setattr(x, "linkage", choose(list(llvm.Linkage)))
    yield lambda: x.add_function_attribute(choose(["noinline", "noalias", "optnone", "naked"]))
    yield lambda: choose([x.before, x.at_end])().emit(choose(TEMPLATES), x=x, y=y, t=x.type)
    yield lambda: module.add_global_variable(choose(["", "g"]), x)
    yield lambda: module.add_function("h", choose(["void ()", "i32 (i32, ...)"]))
    yield lambda: module.link_in(llvm.parse_assembly(choose(TEXTS)))
    yield lambda: setattr(module, "data_layout", choose(["", "E-p:16:16"]))
    yield lambda: run(module, choose(["default<O2>", "globaldce", "deadargelim"]))
    yield lambda: builder().getFunctionPassManager().run(x, builder())
    yield lambda: machine().emit_object(module)


def misuse(module, values, choose, steps):
    for _ in range(steps):
        try:
            if choose(range(4)) == 0:
                functions = list(module.functions)
                blocks = list(choose(functions).blocks)
                values += [*functions, *blocks, *(choose(blocks).instructions if blocks else ())]
            recent = values[-40:] if choose(range(8)) else values
            result = choose(list(actions(choose, module, choose(recent), choose(recent))))()
            found = [result] if isinstance(result, llvm.ValueRef) else result if hasattr(result, "__iter__") else ()
            values += [it for it in found if isinstance(it, llvm.ValueRef)]
        except llathe.LlatheError as error:
            if error.kind == "internal":
                raise
        except (ValueError, IndexError):
            pass


class Misuse(unittest.TestCase):
    def test_outside_a_pass(self):
        for seed in SEEDS:
            choose = random.Random(seed).choice
            module = llvm.parse_assembly(choose(TEXTS))
            with self.subTest(seed=seed):
                misuse(module, list(module.functions), choose, 100)
                self.assertIn("ModuleID", str(module))

    def test_a_pass_leaves_valid_ir_or_is_undone(self):
        class OnFunction(llvm.FunctionPass):
            def run_on_function(self, function, context):
                misuse(context.module, [function], choose, 30)

        class OnModule(llvm.ModulePass):
            def run_on_module(self, module, context):
                misuse(module, list(module.functions), choose, 30)

        for seed in SEEDS:
            choose = random.Random(seed).choice
            module = llvm.parse_assembly(choose(TEXTS))
            with self.subTest(seed=seed):
                try:
                    run(module, choose([OnFunction, OnModule])())
                except llathe.LlatheError as error:
                    self.assertEqual((error.kind, error.__cause__), ("pass", None))
                module.verify()
