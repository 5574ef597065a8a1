"""What only the native wheel has: other processes, threads, and llvmlite's own binding beside it."""

import multiprocessing
import os
import re
import subprocess
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import llathe
import llathe.binding as llvm
from support import DOUBLE_ALL, TWICE, builder, empty_folder, run

HERE, SCRIPTS = Path(__file__).parent, Path(sys.executable).parent
MANY = "".join(DOUBLE_ALL.replace("double_all", f"f{index}") for index in range(200))


def output(*words, **options):
    done = subprocess.run(words, capture_output=True, check=False, **options)
    if done.returncode != 0:
        raise AssertionError(done.stderr.decode())
    return done.stdout


def python(code):
    return output(sys.executable, "-B", "-c", code, cwd=HERE).decode().strip()


def compile_many():
    return llathe.compile(MANY).wasm


class Command(unittest.TestCase):
    def test_the_calls_and_both_commands_give_the_same_bytes(self):
        source = HERE / "../../examples/primes.ll"
        commands = [os.environ["LLATHE_NATIVE"]], [SCRIPTS / "llathe"], [sys.executable, "-m", "llathe"]
        for command in commands:
            self.assertEqual(output(*command, "opt", "-O2", source).decode(), llathe.optimize(source).ir)
            with empty_folder():
                output(*command, "compile", "-O2", "--strip-names", source, "-o", "out.wasm")
                self.assertEqual(Path("out.wasm").read_bytes(), llathe.compile(source, strip_names=True).wasm)

    def test_errors_and_exit_codes_are_the_commands(self):
        with empty_folder(), self.assertRaises(llathe.LlatheError) as caught:
            Path("bad.ll").write_text("@a = global i8 nonsense")
            done = subprocess.run([SCRIPTS / "llathe", "opt", "bad.ll"], capture_output=True, text=True, check=False)
            llathe.optimize(Path("bad.ll"))
        self.assertEqual((done.returncode, done.stderr.strip()), (1, f"error: {caught.exception}"))
        self.assertIn(llathe.__version__, output(SCRIPTS / "llathe", "--version").decode())

    def test_the_compilers_build_a_program(self):
        for compiler, source in ("llathe-cc", "a.c"), ("llathe-c++", "a.cpp"), ("llathe-cxx", "a.cpp"):
            with self.subTest(compiler), empty_folder():
                Path(source).write_text('#include <stdio.h>\nint main() { printf("%d", 6 * 7); }')
                output(SCRIPTS / compiler, "-O2", source, "-o", "a.wasm")
                self.assertEqual(output(SCRIPTS / "llathe", "run", "a.wasm"), b"42")

    def test_cargo_is_given_the_installed_linker(self):
        words = output(SCRIPTS / "cargo-llathe", "llathe", "build", env=os.environ | {"CARGO": "echo"}).decode()
        self.assertIn(f"-Clinker={SCRIPTS.resolve() / 'llathe-ld'}", words)

    def test_the_options_are_the_drivers(self):
        folder = HERE / "../../optimizer/driver/src/options"
        text = "".join(path.read_text() for path in folder.glob("*.rs"))

        def fields(name):
            body = re.search(rf"pub struct {name} {{(.*?)\n}}", text, re.DOTALL)[1]
            return set(re.findall(r"pub (\w+):", re.sub(r"serde\(skip\)(.|\n)*?pub", "", body)))

        pipeline = fields("PipelineOptions")
        self.assertEqual(set(llathe.Tuning.__annotations__), fields("TuningOptions"))
        self.assertEqual(set(llathe.PipelineOptions.__annotations__), pipeline)
        self.assertEqual(set(llathe.CompileOptions.__annotations__), pipeline | fields("CodeOptions"))
        self.assertEqual(set(llathe.CheckOptions.__annotations__), pipeline | fields("CheckOptions"))


class Manual(unittest.TestCase):
    def test_the_examples_of_the_readme_hold(self):
        readme = (HERE / "../../optimizer/python/README.md").read_text()
        examples = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
        self.assertEqual(python("".join(examples) + "print(len(found))"), "1")


class Concurrency(unittest.TestCase):
    def test_python_runs_during_a_long_call(self):
        # With this interval, a thread gives up the GIL only when it chooses to.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        events = []
        worker = threading.Thread(target=lambda: (compile_many(), events.append("compiled")))
        worker.start()
        events.append("meanwhile")
        worker.join()
        self.assertEqual(events, ["meanwhile", "compiled"])

    def test_threads_may_share_a_module(self):
        module, pb = llvm.parse_assembly(MANY), builder()

        def simplify(function):
            pb.getFunctionPassManager().run(function, pb)
            return function.name

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(simplify, module.functions)), [f"f{index}" for index in range(200)])

    def test_a_pass_may_wait_for_a_thread_which_cannot_reach_its_module(self):
        class Delegate(llvm.FunctionPass):
            def run_on_function(self, function, context):
                seen.append(pool.submit(lambda: len(list(llvm.parse_assembly(MANY).functions))).result(120))
                seen.append(type(pool.submit(lambda: function.name).exception(120)))

        seen = []
        with ThreadPoolExecutor(1) as pool:
            run(llvm.parse_assembly(TWICE), Delegate())
        self.assertEqual(seen, [200, llvm.StaleError])

    def test_the_interpreter_ends_cleanly_while_a_daemon_thread_is_in_a_pass(self):
        code = """
import threading, time
import llathe.binding as llvm
from support import TWICE, run
class Slow(llvm.FunctionPass):
    def run_on_function(self, function, context):
        started.set()
        for _ in range(50): time.sleep(0.001)
def work():
    while True: run(llvm.parse_assembly(TWICE), Slow())
started = threading.Event()
threading.Thread(target=work, daemon=True).start()
print(started.wait())"""
        self.assertEqual(python(code), "True")

    def test_a_thread_with_a_small_stack_reads_the_deepest_input(self):
        code = """
import threading
import llathe, llathe.binding as llvm
from support import run
def work():
    text = "@h = global i8 0 @g = global ptr " + "getelementptr (i8, ptr " * 250 + "@h" + ", i32 1)" * 250
    module = llvm.parse_assembly(text)
    run(module, "default<O2>")
    print(str(module).count("global"), llathe.compile(text).wasm[1:4].decode())
    try:
        run(module, type("Idle", (llvm.ModulePass,), {"run_on_module": print})())
    except llathe.LlatheError as error:
        print("stack_size" in error.message)
threading.stack_size(128 << 10)
threading.Thread(target=work).start()"""
        self.assertEqual(python(code).split(), ["2", "asm", "True"])

    def test_a_forked_process_starts_threads_of_its_own(self):
        expected = compile_many()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            self.assertEqual(pool.apply_async(compile_many).get(timeout=120), expected)


class BesideLlvmlite(unittest.TestCase):
    def test_both_bindings_describe_a_module_alike(self):
        ours, theirs = (
            output(sys.executable, "-B", HERE / "describe.py", binding, HERE / "sample.ll").decode()
            for binding in ("llathe.binding", "llvmlite.binding")
        )
        self.assertGreater(len(theirs.splitlines()), 400)
        self.assertEqual(ours.splitlines(), theirs.splitlines())

    def test_every_name_is_there_with_its_parameters(self):
        self.assertEqual(output(sys.executable, "-B", HERE / "missing_names.py").decode().split(), LEFT_OUT.split())

    def test_install_makes_every_way_to_import_give_ours(self):
        code = f"""
import llathe.binding
llathe.binding.install()
llathe.binding.install()
import llvmlite.binding.targets
from llvmlite import binding, ir
from llvmlite.binding.value import ValueRef
function = binding.parse_assembly({TWICE!r}).get_function("twice")
print(binding is llvmlite.binding is llathe.binding, type(function) is ValueRef, llvmlite.binding.targets.__name__)
print(function.global_value_type.as_ir(ir.Context()) == ir.FunctionType(ir.IntType(32), [ir.IntType(32)]))"""
        self.assertEqual(python(code).split(), ["True", "True", "llathe.binding.targets", "True"])

    def test_install_is_refused_once_the_other_is_in_use(self):
        with self.assertRaisesRegex(AssertionError, "already in use"):
            python("import llvmlite.binding, llathe.binding; llathe.binding.install()")


# docs/from-llvmlite.md says why.
LEFT_OUT = "JITLibraryBuilder LLJIT ResourceTracker TargetMachine.add_analysis_passes create_lljit_compiler get_sysinfo"
