"""The command, in the native extension."""

import signal
import sys
from pathlib import Path

from .. import _native


def run_command(words: list[str]) -> int:
    # Python's handler would only note Ctrl+C, for when the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    script = _scripts_folder(Path(words[0])) / ("llathe.exe" if sys.platform == "win32" else "llathe")
    return _native.run_command(words, script, Path(_native.__file__))


def _scripts_folder(started: Path) -> Path:
    """Where pip has put the commands. Under `python -m`, none of them was started."""
    if started.parent != Path():
        return started.resolve().parent
    import sysconfig

    return Path(sysconfig.get_path("scripts"))
