import unittest

import llathe
import llathe.binding as llvm
from support import DOUBLE_ALL, TWICE, builder, instructions, names, opcodes, run


class ReportProducts(llvm.FunctionPass):
    name = "report-products"

    def initialize(self, module, context):
        module.add_function("report", "void (i32)")

    def run_on_function(self, function, context):
        for product in (it for it in instructions(function) if it.opcode == "mul"):
            product.before().emit("call void @report($t $x)", t=product.type, x=next(product.operands))
            context.count("products")
            context.remark("passed", product, "reported")


def on_functions(work):
    return type("Work", (llvm.FunctionPass,), {"run_on_function": lambda _, function, context: work(function)})()


def on_module(work):
    return type("Work", (llvm.ModulePass,), {"run_on_module": lambda _, module, context: work(module)})()


class Passes(unittest.TestCase):
    def setUp(self):
        self.module = llvm.parse_assembly(TWICE)
        self.twice = self.module.get_function("twice")

    def failure(self, *passes):
        """The module has to be as it was before the last of the passes."""
        before = str(self.twice)
        with self.assertRaises(llathe.LlatheError) as caught:
            run(self.module, *passes)
        self.assertEqual(str(self.twice), before)
        return caught.exception

    def test_a_pass_runs_between_built_in_ones(self):
        manager = llvm.ModulePassManager().register(ReportProducts()).add_pass("sroa,report-products,instcombine")
        report = manager.run(self.module, builder(), statistics=True, remarks=True)
        self.assertEqual(opcodes(self.twice), ["call", "shl", "ret"])
        self.assertIn("call void @report(i32 %x)", str(self.twice))
        self.assertEqual(report.statistics["report-products.products"], 1)
        self.assertEqual([(it.pass_name, it.message) for it in report.remarks], [("report-products", "reported")])

    def test_a_pass_can_be_put_into_the_default_pipeline_of_either_manager(self):
        pb = builder()
        for manager, whole in (pb.getModulePassManager(), True), (pb.getFunctionPassManager(), False):
            module = llvm.parse_assembly(TWICE)
            manager.insert_after("sroa", ReportProducts()).run(module if whole else next(module.functions), pb)
            self.assertEqual(opcodes(module.get_function("twice")), ["call", "shl", "ret"])

    def test_what_a_pass_requires_runs_first(self):
        seen = []
        watch = on_functions(lambda function: seen.extend(opcodes(function)))
        watch.requires = ["sroa"]
        run(self.module, watch)
        self.assertEqual(seen, ["mul", "ret"])

    def test_an_exception_undoes_the_pass_and_is_the_cause(self):
        def fail(function):
            instructions(function)[1].erase()
            raise ZeroDivisionError("on purpose")

        error = self.failure("verify", on_functions(fail))
        self.assertEqual((error.kind, error.pass_name, error.step, error.function), ("pass", "Work", 1, "twice"))
        self.assertIn("ZeroDivisionError: on purpose", str(error))
        self.assertIsInstance(error.__cause__, ZeroDivisionError)

    def test_an_interrupt_stays_one(self):
        def interrupt(_):
            raise KeyboardInterrupt

        self.assertRaises(KeyboardInterrupt, run, self.module, on_module(interrupt))
        self.module.verify()

    def test_invalid_ir_is_undone(self):
        self.assertIn("terminator", str(self.failure(on_functions(lambda it: instructions(it)[-1].erase()))))

    def test_the_globals_of_a_failed_pass_do_not_come_back_as_others(self):
        added = []
        self.failure(on_module(lambda module: (added.append(module.add_function("lost", "void ()")), 1 / 0)))
        self.module.add_function("new", "void ()")
        self.assertFalse(added[0].exists)

    def test_a_value_does_not_outlive_its_pass(self):
        kept = []
        run(self.module, on_functions(lambda function: kept.extend(instructions(function))))
        self.assertRaises(llvm.StaleError, kept[0].erase)

    def test_a_pass_cannot_pull_its_module_away(self):
        other = llvm.parse_assembly("")
        for work in llvm.ModuleRef.close, llvm.ModuleRef.clone, other.link_in, lambda it: run(it, "gvn"):
            self.assertIn("a pass cannot", str(self.failure(on_module(work))))
        self.assertIn("only its own function", str(self.failure(on_functions(lambda it: str(it.module)))))

    def test_a_pass_may_run_a_pipeline_on_another_module_but_that_cannot_reach_back(self):
        other, seen = llvm.parse_assembly(DOUBLE_ALL), []
        inner = on_functions(lambda function: seen.append((function.name, self.twice.exists)))
        run(self.module, on_module(lambda _: (run(other, inner), seen.append(self.twice.name))))
        self.assertEqual(seen, [("double_all", False), "twice"])

    def test_a_pass_that_would_work_later_is_refused(self):
        async def later(_):
            pass

        self.assertIn("before it returns", str(self.failure(on_module(later))))


class Edits(unittest.TestCase):
    def test_a_function_can_be_built(self):
        module = llvm.parse_assembly("")
        function = module.add_function("absolute", "i32 (i32)")
        entry, negative, done = map(function.add_block, ["entry", "negative", "done"])
        (x,) = function.arguments
        test = entry.at_end().emit("%test = icmp slt i32 $x, $zero", x=x, zero=0)
        entry.at_end().emit("br i1 $test, label $yes, label $no", test=test, yes=negative, no=done)
        negated = negative.at_end().emit("sub nsw i32 0, $x", x=x)
        negative.at_end().emit("br label $done", done=done)
        phi = done.at_end().emit("phi i32 [ $x, $entry ]", x=x, entry=entry)
        self.assertRaises(RuntimeError, module.verify)
        phi.add_incoming(negated, negative)
        done.at_end().emit("ret i32 $phi", phi=phi)
        self.assertEqual((test.predicate, negated.flags, negated.users), ("slt", ["nsw"], [phi]))
        self.assertEqual(
            (names(entry.successors), sorted(names(done.predecessors))), (["negative", "done"], ["entry", "negative"])
        )
        expected = """
            declare i32 @llvm.abs.i32(i32, i1)
            define i32 @absolute(i32 noundef %x) { %y = call i32 @llvm.abs.i32(i32 %x, i1 true)  ret i32 %y }"""
        report = llathe.check(expected, against=str(module))
        self.assertEqual((report.checked, report.counterexamples), (1, []))

    def test_operands_are_set_in_the_order_in_which_they_are_listed(self):
        module = llvm.parse_assembly("declare void @g(i8, i8)\ndefine void @f() { call void @g(i8 1, i8 2)  ret void }")
        call = instructions(module.get_function("f"))[0]
        call.set_operand(0, module.constant("i8 7"))
        self.assertEqual(str(call), "  call void @g(i8 7, i8 2)")
        self.assertRaisesRegex(RuntimeError, "type `i8`", call.set_operand, 1, module.constant("i16 7"))
        self.assertRaises(ValueError, call.set_operand, 1, llvm.parse_assembly("").constant("i8 7"))

    def test_a_visitor_skips_what_it_has_removed(self):
        class Forward(llvm.Visitor):
            def visit_Instruction(self, instr):
                seen.append(instr.opcode)
                if instr.opcode == "store":
                    value, slot = (it.as_value() for it in instr.operands)
                    next(it for it in slot.users if it.opcode == "load").replace_with(value)

        module, seen = llvm.parse_assembly(TWICE), []
        run(module, on_module(Forward().visit))
        self.assertEqual(seen, ["alloca", "store", "mul", "ret"])
        self.assertIn("mul i32 %x, 2", str(module))

    def test_calls_are_visited_and_redirected(self):
        class Callees(llvm.CallVisitor):
            def visit_Call(self, instr):
                seen.append((self.function.name, instr.callee.name, len(instr.call_arguments)))

        module, seen = llvm.parse_assembly(TWICE + "define i32 @f() { %y = call i32 @twice(i32 1)  ret i32 %y }"), []
        calls = module.get_function("twice").replace_calls_with(module.add_function("other", "i32 (i32)"))
        Callees().visit(module)
        self.assertEqual((len(calls), seen), (1, [("f", "other", 1)]))
