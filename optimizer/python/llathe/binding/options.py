"""The options of LLVM's command line that llathe has too. They hold for every later run of a pass manager."""

import shlex

from .._errors import LlatheError
from .._options import RunOptions, Tuning
from ._measures import set_time_passes

tuning: Tuning = {}
run_options: RunOptions = {}

_SWITCHES = {"": True, "true": True, "1": True, "false": False, "0": False}


def set_option(name: str, option: str) -> None:
    """`name` is that of the program, which only an error mentions. An option that llathe lacks is refused."""
    for word in shlex.split(option):
        flag, _, value = word.lstrip("-").partition("=")
        match flag, _SWITCHES.get(value):
            case "inline-threshold", _ if value.removeprefix("-").isdecimal():
                tuning["inline_threshold"] = int(value)
            case "disable-simplify-libcalls", bool(is_on):
                tuning["simplify_library_calls"] = not is_on
            case "aa-pipeline", _:
                tuning["aa_pipeline"] = value
            case "internalize-public-api-list", _:
                tuning["public_symbols"] = value.split(",")
            case "verify-each", bool(is_on):
                run_options["verify_each"] = is_on
            case "time-passes", bool(is_on):
                set_time_passes(is_on)
            case _:
                raise LlatheError(f"{name or 'llathe'}: llathe does not have the option `{word}`")
