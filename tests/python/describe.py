"""Prints all that a binding says of a module: `python describe.py BINDING FILE`."""

import importlib
import re
import sys
from pathlib import Path

binding = importlib.import_module(sys.argv[1])
module = binding.parse_assembly(Path(sys.argv[2]).read_text())
module.verify()
layout = binding.create_target_data(module.data_layout)
ROLES = "is_global is_function is_block is_argument is_instruction is_operand is_constant"


def text(value):
    """The numbers of attribute groups and the lists of predecessors are the printer's own choice."""
    return repr(re.sub(r"#\d+| *; preds.*|; Function Attrs.*\n", "", str(value)))


def show_type(ty, indent):
    kinds = [name for name in ("struct", "pointer", "array", "vector", "function") if getattr(ty, f"is_{name}")]
    print(indent, "type", ty, repr(ty.name), ty.type_kind.name, ty.type_width, kinds)
    if ty.is_struct:
        print(indent, ty.is_packed_struct, ty.is_literal_struct, ty.is_opaque_struct)
    if ty.is_struct and not ty.is_opaque_struct:
        offsets = [layout.get_element_offset(ty, index) for index, _ in enumerate(ty.elements)]
        print(indent, layout.get_abi_size(ty), layout.get_abi_alignment(ty), offsets)
    if ty.is_array or ty.is_vector:
        print(indent, ty.element_count, layout.get_abi_size(ty))
    if ty.is_function:
        print(indent, ty.is_function_vararg, ty.get_function_return(), *ty.get_function_parameters())
    if kinds and not ty.is_pointer:
        print(indent, *ty.elements)


def show(value, indent):
    roles = [role for role in ROLES.split() if getattr(value, role)]
    print(indent, repr(value.name), value.value_kind.name, roles, value.type)
    print(indent, [it is not None and it.name for it in (value.function, value.block, value.instruction)])
    # LLVM gives its own attributes to each intrinsic.
    if not value.name.startswith("llvm."):
        print(indent, text(value), list(value.attributes))


for ty in sorted(module.struct_types, key=str):
    show_type(ty, "")
for value in [*module.global_variables, *module.functions]:
    show(value, "")
    print(value.linkage.name, value.visibility.name, value.storage_class.name, bool(value.is_declaration))
    show_type(value.global_value_type, " ")
for function in module.functions:
    for argument in function.arguments if not function.name.startswith("llvm.") else ():
        show(argument, " ")
        show_type(argument.type, " ")
    for block in function.blocks:
        show(block, " ")
        for instruction in block.instructions:
            show(instruction, "  ")
            print("  ", instruction.opcode)
            if instruction.opcode == "phi":
                print("  ", [incoming.name for incoming in instruction.incoming_blocks])
            for operand in instruction.operands:
                show(operand, "   ")
                if operand.is_constant and operand.value_kind.name != "function":
                    print("   ", operand.get_constant_value())
