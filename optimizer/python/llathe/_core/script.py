"""The package's JavaScript inside Pyodide, whose source is in `web/pyodide`."""

import functools
import os
from typing import Any

from pyodide.code import run_js

FOLDER = os.path.dirname(__file__)


@functools.cache
def exports() -> Any:
    """What `main.ts` exports. The script is evaluated, as importing a module would have to wait."""
    with open(os.path.join(FOLDER, "llathe.js"), encoding="utf-8") as file:
        return run_js(f'(() => {{ "use strict"; {file.read()}\nreturn llathe; }})()\n//# sourceURL=llathe.js')
