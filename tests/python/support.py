import contextlib
import os
import tempfile

import llathe.binding as llvm

TWICE = """
define i32 @twice(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %copy = load i32, ptr %slot
  %product = mul i32 %copy, 2
  ret i32 %product
}
"""

# Its loop can be vectorized.
DOUBLE_ALL = """
define void @double_all(ptr %values, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr inbounds float, ptr %values, i32 %i
  %x = load float, ptr %place
  %y = fadd float %x, %x
  store float %y, ptr %place
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}
"""


def machine(triple="wasm32-unknown-emscripten", **options):
    return llvm.Target.from_triple(triple).create_target_machine(**options)


def builder(level=2, tm=None, **tuning):
    options = llvm.create_pipeline_tuning_options(level)
    for name, value in tuning.items():
        setattr(options, name, value)
    return llvm.create_pass_builder(tm or machine(), options)


def run(module, *passes, **options):
    manager = llvm.create_new_module_pass_manager()
    for step in passes:
        manager.add_pass(step)
    return manager.run(module, builder(), **options)


def instructions(function):
    return [instruction for block in function.blocks for instruction in block.instructions]


def opcodes(function):
    return [instruction.opcode for instruction in instructions(function)]


def names(values):
    return [value.name for value in values]


@contextlib.contextmanager
def empty_folder():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        yield os.getcwd()
