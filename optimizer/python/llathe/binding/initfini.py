"""llathe has nothing to set up or tear down. Programs for llvmlite call these all the same."""

# The LLVM whose IR and bitcode llathe writes.
llvm_version_info = (22, 1, 0)


def initialize() -> None:
    raise RuntimeError("llvmlite.binding.initialize() is deprecated, as nothing needs it; remove the call")


def _nothing_to_do() -> None:
    pass


initialize_all_targets = initialize_all_asmprinters = shutdown = _nothing_to_do
initialize_native_target = initialize_native_asmprinter = initialize_native_asmparser = _nothing_to_do
