"""Puts the binding in the place of llvmlite's."""

import importlib
import sys


def install() -> None:
    """Makes `import llvmlite.binding` give this package, so that others run on it unchanged.

    It has to be called before they are imported. `llvmlite.ir` stays as it is.
    """
    own, theirs = str(__package__), "llvmlite.binding"
    llvmlite, binding = importlib.import_module("llvmlite"), sys.modules[own]
    loaded = sys.modules.get(theirs)
    if loaded is not binding and hasattr(loaded, "ffi"):
        raise RuntimeError(
            f"{theirs} is already in use, and its objects do not mix with llathe's; call install() first"
        )
    for name, module in list(sys.modules.items()):
        if name == own or name.startswith(f"{own}."):
            sys.modules[theirs + name.removeprefix(own)] = module
    vars(llvmlite)["binding"] = binding
