"""Shows or saves what passes print, as the command does."""

import os
import sys
from collections.abc import Iterable

from .._results import Printout


def deliver(printouts: Iterable[Printout]) -> None:
    for printout in printouts:
        if printout.file is None:
            sys.stderr.write(printout.text)
            continue
        with open(printout.file, "w", encoding="utf-8") as file:
            file.write(printout.text)
        if not (printout.file.endswith(".svg") and _show(printout.file)):
            print(f"Wrote '{printout.file}'", file=sys.stderr)


def _show(path: str) -> bool:
    if sys.platform not in ("darwin", "win32") and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return False
    import pathlib
    import webbrowser

    return webbrowser.open(pathlib.Path(path).resolve().as_uri())
