import contextlib
import io
import os
import unittest

import llathe.binding as llvm
from support import DOUBLE_ALL, TWICE, builder, empty_folder, machine, opcodes, run

CALLER = "define i32 @f(i32 %x) { %y = call i32 @twice(i32 %x)  ret i32 %y }"
COUNTED = """
declare void @NRT_incref(ptr)
declare void @NRT_decref(ptr)
define void @f(ptr %p) {
  call void @NRT_incref(ptr %p)
  call void @NRT_decref(ptr %p)
  ret void
}"""


def optimized(text, pb):
    module = llvm.parse_assembly(text)
    pb.getModulePassManager().run(module, pb)
    return str(module)


class Managers(unittest.TestCase):
    def test_every_method_adds_a_pass_that_runs(self):
        for create in llvm.create_new_module_pass_manager, llvm.create_new_function_pass_manager:
            methods = [name for name in dir(create()) if name.startswith("add_") and name != "add_pass"]
            self.assertGreaterEqual(len(methods), 40)
            for method in (it for it in methods if "viewer" not in it):
                manager, module = create(), llvm.parse_assembly(DOUBLE_ALL)
                getattr(manager, method)()
                subject = module if isinstance(manager, llvm.ModulePassManager) else next(module.functions)
                with self.subTest(method), empty_folder(), contextlib.redirect_stderr(io.StringIO()):
                    self.assertTrue(manager.run(subject, builder(), timings=True, enforce=True).timings)

    def test_a_function_pass_manager_changes_only_its_function(self):
        module, pb = llvm.parse_assembly(TWICE + TWICE.replace("twice", "other") + "declare void @g()"), builder()
        twice, other, declared = module.functions
        self.assertTrue(pb.getFunctionPassManager().run(twice, pb).changed)
        self.assertFalse(pb.getFunctionPassManager().run(declared, pb).changed)
        self.assertEqual((opcodes(twice), len(opcodes(other))), (["shl", "ret"], 5))
        with self.assertRaisesRegex(RuntimeError, "globaldce"):
            llvm.FunctionPassManager().add_pass("globaldce").run(twice, pb)

    def test_levels_and_tuning_shape_the_default_pipeline(self):
        self.assertIn("alloca", optimized(TWICE, builder(0)))
        self.assertNotIn("call", optimized(TWICE + CALLER, builder()))
        self.assertIn("call", optimized(TWICE + CALLER, builder(inlining_threshold=-1000)))
        simd = machine(features="+simd128")
        self.assertIn("<4 x float>", optimized(DOUBLE_ALL, builder(tm=simd, loop_interleaving=False)))
        self.assertNotIn("x float>", optimized(DOUBLE_ALL, builder(tm=simd, loop_vectorization=False)))
        self.assertNotIn("x float>", optimized(DOUBLE_ALL, builder()))

    def test_refprune_adds_to_the_statistics_of_the_process(self):
        for flags, removed in (llvm.RefPruneSubpasses.PER_BB, 2), (llvm.RefPruneSubpasses.FANOUT, 0), (0, 0):
            module, manager, before = llvm.parse_assembly(COUNTED), llvm.ModulePassManager(), llvm.dump_refprune_stats()
            manager.add_refprune_pass(flags)
            manager.run(module, builder())
            self.assertEqual(llvm.dump_refprune_stats() - before, llvm.PruneStats(removed, 0, 0, 0))
            self.assertEqual(str(module).count("call"), 2 - removed)

    def test_timers_report_what_ran_while_they_were_on(self):
        pb, manager = builder(), llvm.ModulePassManager().add_pass("sroa")
        llvm.set_time_passes(True)
        self.addCleanup(llvm.set_time_passes, False)
        pb.start_pass_timing()
        manager.run(llvm.parse_assembly(TWICE), pb)
        for report in pb.finish_pass_timing(), llvm.report_and_reset_timings():
            self.assertRegex(report, r"--- Name ---\n +[\d.]+ \(.*%\)  sroa\n.*Total\n$")
        self.assertEqual(llvm.report_and_reset_timings(), "")

    def test_remarks_are_written_in_llvms_format(self):
        manager = llvm.ModulePassManager().add_pass("inline")
        changed, text = manager.run_with_remarks(llvm.parse_assembly(TWICE + CALLER), builder())
        self.assertEqual((changed, text.splitlines()[0]), (True, "--- !Passed"))
        filtered = manager.run_with_remarks(llvm.parse_assembly(TWICE + CALLER), builder(), remarks_filter="licm")
        self.assertEqual(filtered, (True, ""))

    def test_graphs_are_saved_and_reports_shown(self):
        with empty_folder(), contextlib.redirect_stderr(io.StringIO()) as shown:
            run(llvm.parse_assembly(DOUBLE_ALL), "dot-cfg,print<regions>")
            self.assertEqual(os.listdir(), ["cfg.double_all.dot"])
        self.assertIn("loop", shown.getvalue())

    def test_an_option_holds_for_later_runs_or_is_refused(self):
        self.addCleanup(llvm.options.tuning.clear)
        llvm.set_option("test", "-inline-threshold=-1000")
        self.assertIn("call", optimized(TWICE + CALLER, builder()))
        self.assertRaisesRegex(RuntimeError, "-vector-library=SVML", llvm.set_option, "test", "-vector-library=SVML")
