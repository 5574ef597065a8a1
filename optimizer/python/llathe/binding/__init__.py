"""`llvmlite.binding` on llathe, with its names, arguments, results and errors, and with passes in Python."""

# ruff: noqa: F401

from . import ffi
from ._install import install
from .analysis import get_function_cfg, view_dot_graph
from .config import has_svml, package_format
from .context import ContextRef, GlobalContextRef, create_context, get_global_context
from .dylib import add_symbol, address_of_symbol, load_library_permanently
from .editing import Builder
from .enums import Linkage, StorageClass, TypeKind, ValueKind, Visibility
from .executionengine import ExecutionEngine, check_jit_execution, create_mcjit_compiler
from .ffi import StaleError
from .initfini import (
    initialize,
    initialize_all_asmprinters,
    initialize_all_targets,
    initialize_native_asmparser,
    initialize_native_asmprinter,
    initialize_native_target,
    llvm_version_info,
    shutdown,
)
from .linker import link_modules
from .module import ModuleRef, parse_assembly, parse_bitcode
from .newpassmanagers import *
from .object_file import ObjectFileRef, SectionIteratorRef
from .options import set_option
from .passes import FunctionPass, ModulePass, PassContext
from .targets import *
from .typeref import TypeRef
from .value import ValueRef
from .visitors import CallVisitor, Visitor
