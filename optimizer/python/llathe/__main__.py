"""The `llathe` command, and the other names that builds know it by."""

import sys
from typing import NoReturn

from . import _core


def main() -> NoReturn:
    sys.exit(_core.run_command(sys.argv))


def cxx() -> NoReturn:
    sys.exit(_core.run_command([sys.argv[0].replace("llathe-cxx", "llathe"), "c++", *sys.argv[1:]]))


def cargo() -> NoReturn:
    # Cargo repeats the name of the command.
    words = sys.argv[2:] if sys.argv[1:2] == ["llathe"] else sys.argv[1:]
    sys.exit(_core.run_command([sys.argv[0], "cargo", *words]))


if __name__ == "__main__":
    sys.exit(_core.run_command(["llathe", *sys.argv[1:]]))
