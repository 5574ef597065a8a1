"""The `llathe` command on Pyodide's files and streams."""

import contextlib
import io
import runpy
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import llathe

SUM = "define i32 @main() {\n  %r = add i32 3, 4\n  ret i32 %r\n}\n"


def command(*words, given=""):
    """Gives the exit code, the output and the errors."""
    output, errors = io.StringIO(), io.StringIO()
    with mock.patch.multiple(sys, argv=["", *words], stdin=io.StringIO(given), stdout=output, stderr=errors):
        try:
            runpy.run_module("llathe", run_name="__main__")
        except SystemExit as end:
            return end.code, output.getvalue(), errors.getvalue()


class Command(unittest.TestCase):
    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        Path("sum.ll").write_text(SUM)

    def test_opt_compile_check_and_passes(self):
        self.assertIn("ret i32 7", command("opt", "-O2", "-", given=SUM)[1])
        self.assertEqual(command("compile", "sum.ll", "-o", "sum.wasm"), (0, "", ""))
        self.assertEqual(Path("sum.wasm").read_bytes(), llathe.compile(Path("sum.ll")).wasm)
        self.assertEqual(command("check", "-O2", "sum.ll")[0], 0)
        self.assertIn("instcombine", command("passes")[1])

    def test_run(self):
        text = '@s = constant [3 x i8] c"hi\\00"\ndeclare i32 @puts(ptr)\n' + SUM.replace(
            "{", "{ call i32 @puts(ptr @s)"
        )
        for how in [], ["--interpret"]:
            self.assertEqual(command("run", *how, "-", given=text), (7, "hi\n", ""))

    def test_errors(self):
        for words, code, message in [
            (["opt", "absent.ll"], 1, "No such file"),
            (["compile", "sum.ll", "-o", "-"], 1, "only text"),
            (["compile", "sum.ll", "--wasm-opt", "-o", "sum.wasm"], 1, "cannot start other programs"),
            (["run", "--dir", ".", "sum.ll"], 1, "cannot be given folders"),
            (["cc", "a.c"], 2, "only the native"),
        ]:
            with self.subTest(words):
                ended, _, errors = command(*words)
                self.assertIn(message, errors)
                self.assertEqual(ended, code)

    def test_all_files_are_written_or_none(self):
        Path("sum.wasm").write_text("old")
        Path("sum.wasm.map").mkdir()
        code, _, errors = command("compile", "sum.ll", "--source-map", "-o", "sum.wasm")
        self.assertEqual([code, Path("sum.wasm").read_text()], [1, "old"])
        self.assertIn("sum.wasm.map", errors)
