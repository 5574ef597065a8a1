"""The options of the calls. They are the fields of the driver's options, and a test holds the two lists equal."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

from ._errors import LlatheError


class Tuning(TypedDict, total=False):
    """Adjusts the passes of a pipeline. What is left out, the level decides."""

    inline_threshold: int | None
    unroll_loops: bool | None
    vectorize_loops: bool | None
    interleave_loops: bool | None
    vectorize_slp: bool | None
    simplify_library_calls: bool | None
    aa_pipeline: str | None
    public_symbols: Sequence[str]


class RunOptions(TypedDict, total=False):
    """How a pipeline is run, and what it reports."""

    ignore_optnone: bool
    verify_each: bool
    enforce: bool
    statistics: bool
    timings: bool
    remarks: bool


class PipelineOptions(RunOptions, total=False):
    """The options of `optimize`."""

    passes: str | None
    """A pipeline in LLVM's syntax. The default is `default<O2>`, and the empty string runs none."""
    tuning: Tuning


class CompileOptions(PipelineOptions, total=False):
    """The options of `compile`. Sizes are in bytes."""

    output: Literal["module", "object", "side-module"]
    exports: Sequence[str]
    stack_size: int | None
    initial_memory: int | None
    max_memory: int | None
    import_memory: bool
    strip_names: bool
    debug_info: bool
    features: str | None
    exceptions: Literal["legacy", "standard"]
    multivalue_abi: bool
    source_map: str | None
    print_stages: Sequence[str]
    print_functions: Sequence[str]
    wasm_opt: bool | Sequence[str] | None
    """The flags of Binaryen's `wasm-opt`, or `True` for `-O2`."""


class CheckOptions(PipelineOptions, total=False):
    """The options of `check`."""

    inputs: int | None
    seed: int
    proof_steps: int | None
    """The steps that the prover may take for each changed function. With 0, `check` only tests."""
    iterations: int | None
    """How many iterations of a loop a proof covers."""
    keep_going: bool


def to_request(options: object, known: type) -> dict[str, object]:
    """The options under the names that the service has for them."""
    if not isinstance(options, Mapping):
        raise LlatheError(f"expected options as a dict, not {type(options).__name__}")
    request = {}
    for name, value in options.items():
        if name not in known.__annotations__:
            raise LlatheError(f"there is no option `{name}`; there are {', '.join(known.__annotations__)}")
        first, *rest = name.split("_")
        request[first + "".join(map(str.title, rest))] = to_request(value, Tuning) if name == "tuning" else value
    return request
