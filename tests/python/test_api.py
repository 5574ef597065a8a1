import json
import pickle
import unittest
from pathlib import Path

import llathe
from support import TWICE, empty_folder

WRONG = """
define i8 @src(i8 %x) { %y = sdiv i8 %x, 2  ret i8 %y }
define i8 @tgt(i8 %x) { %y = ashr i8 %x, 1  ret i8 %y }
"""

LOOP = """
define i8 @src(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %done = icmp eq i8 %i, %n
  br i1 %done, label %end, label %loop
end:
  ret i8 %i
}
define i8 @tgt(i8 noundef %n) { ret i8 %n }
"""


class Calls(unittest.TestCase):
    def failure(self, call, *arguments, **options):
        with self.assertRaises(llathe.LlatheError) as caught:
            call(*arguments, **options)
        return caught.exception

    def test_optimize_gives_ir_and_a_report(self):
        result = llathe.optimize(TWICE, passes="sroa,instcombine", statistics=True, timings=True)
        self.assertIn("shl i32 %x, 1", result.ir)
        self.assertEqual((result.changed, result.instructions_before, result.instructions_after), (True, 5, 2))
        self.assertEqual([(it.step, it.pass_name) for it in result.timings], [(0, "sroa"), (1, "instcombine")])
        self.assertTrue(any(name.startswith("sroa.") for name in result.statistics), result.statistics)
        self.assertFalse(llathe.optimize(TWICE, passes="").changed)

    def test_tuning_reaches_the_passes_and_remarks_have_their_line(self):
        text = TWICE + "define i32 @f(i32 %x) {\n  %y = call i32 @twice(i32 %x)\n  ret i32 %y\n}"
        inlined = llathe.optimize(text, remarks=True)
        remark = next(it for it in inlined.remarks if it.pass_name == "inline")
        self.assertEqual((remark.kind, remark.function, remark.line), ("passed", "f", 10))
        self.assertNotIn("call", inlined.ir)
        self.assertIn("call", llathe.optimize(text, tuning={"inline_threshold": -1000}).ir)

    def test_compile_writes_each_kind_of_file(self):
        marks = {"module": b"memory", "object": b"linking", "side-module": b"dylink.0"}
        for output, mark in marks.items():
            wasm = llathe.compile(TWICE, output=output).wasm
            self.assertEqual((wasm[:4], mark in wasm), (b"\0asm", True), output)
        self.assertEqual(json.loads(llathe.compile(TWICE, source_map="a.map").source_map)["version"], 3)

    def test_check_finds_a_counterexample_or_counts_what_it_tried(self):
        (found,) = llathe.check(WRONG).counterexamples
        self.assertIn("+  %y = ashr", found.diff)
        report = llathe.check(TWICE, passes="sroa", inputs=5)
        self.assertEqual((report.counterexamples, report.checked, report.steps[0].inputs), ([], 1, 5))
        self.assertEqual(llathe.check(TWICE, against=TWICE.replace(", 2", ", 3")).counterexamples[0].function, "twice")

    def test_check_gives_each_change_a_verdict(self):
        report = llathe.check(TWICE, passes="sroa", inputs=5, proof_steps=0)
        (change,) = report.changes
        self.assertEqual((change.function, change.pass_name, change.step, change.inputs), ("twice", "sroa", 0, 5))
        self.assertEqual((change.verdict, bool(change.reason), report.proved), ("tested", True, 0))
        self.assertEqual(llathe.check(TWICE, passes="sroa").steps[0].proved, 1)
        (change,) = llathe.check(LOOP, iterations=3).changes
        self.assertEqual((change.verdict, change.iterations, change.loops, change.step), ("bounded", 3, True, None))
        self.assertEqual(llathe.check(WRONG).changes[0].verdict, "wrong")
        self.assertEqual(llathe.check(WRONG).counterexamples[0].replay.invoke, ["src", "tgt"])
        self.assertIn("`iterations`", str(self.failure(llathe.check, WRONG, iterations=0)))

    def test_sources_of_every_form_are_linked(self):
        with empty_folder():
            Path("c.ll").write_bytes(b"\xef\xbb\xbf@c = global i8 3\r\n")
            sources = ["@a = global i8 1", b"@b = global i8 2", Path("c.ll"), llathe.Source("d", "@d = global i8 4")]
            self.assertEqual(llathe.optimize(sources).ir.count("global i8"), 4)
            self.assertIn("cannot read `absent.ll`", str(self.failure(llathe.verify, Path("absent.ll"))))
        self.assertIn("not int", str(self.failure(llathe.optimize, 7)))
        self.assertIn("no input", str(self.failure(llathe.optimize, [])))

    def test_an_error_has_its_place_and_survives_pickling(self):
        error = self.failure(llathe.optimize, llathe.Source("bad.ll", "\n@a = global i8 nonsense"))
        for it in error, pickle.loads(pickle.dumps(error)):
            self.assertEqual((it.kind, it.file, it.line, it.column), ("input", "bad.ll", 2, 16))
            self.assertIn("2 | @a = global i8 nonsense", str(it))
        self.assertEqual(self.failure(llathe.optimize, TWICE, passes="sroa,gnv").kind, "pipeline")

    def test_options_are_named_as_python_spells_them(self):
        error = self.failure(llathe.compile, TWICE, output="object", stack_size=1024)
        self.assertEqual((error.kind, "`stack_size`" in error.message), ("usage", True))
        self.assertIn("no option `stackSize`", str(self.failure(llathe.compile, TWICE, stackSize=1)))
        self.assertIn("no option `unroll`", str(self.failure(llathe.optimize, TWICE, tuning={"unroll": True})))
        self.assertEqual(self.failure(llathe.compile, TWICE, stack_size="large").kind, "usage")
        (warning,) = llathe.optimize(TWICE.replace(") {", ") noinline optnone {")).warnings
        self.assertIn("`ignore_optnone`", warning.help)

    def test_passes_are_listed(self):
        self.assertEqual({it.name: it.kind for it in llathe.list_passes()}["globaldce"], "module")
