"""Python's files and standard streams, for the `llathe` command inside Pyodide.

`web/pyodide/js/command.ts` calls these methods. One that has failed gives the reason, as a string.
"""

import codecs
import contextlib
import os
import sys
from pathlib import Path
from typing import Any, TextIO

from pyodide.ffi import to_js


class System:
    """The system of one run of the command."""

    def __init__(self) -> None:
        self._replaced: list[tuple[Path, bytes | None]] = []
        self._decoders = {descriptor: codecs.getincrementaldecoder("utf-8")() for descriptor in (1, 2)}

    def read_file(self, path: str) -> object:
        try:
            return to_js(Path(path).read_bytes())
        except OSError as error:
            return _reason(error)

    def write_file(self, path: str, data: Any) -> str | None:
        file = Path(path)
        try:
            if file.is_file() or not file.exists():
                self._replaced.append((file, file.read_bytes() if file.exists() else None))
            file.write_bytes(data.to_bytes())
        except OSError as error:
            return _reason(error)
        return None

    def restore_files(self) -> None:
        """Undoes what has been written, since a command writes all its files or none."""
        for file, data in reversed(self._replaced):
            with contextlib.suppress(OSError):
                if data is None:
                    file.resolve().unlink()
                else:
                    file.write_bytes(data)

    def identify(self, path: str) -> str | None:
        return os.path.realpath(path) if os.path.isfile(path) or not os.path.exists(path) else None

    def read_input(self) -> object:
        try:
            return to_js(sys.stdin.buffer.read() if hasattr(sys.stdin, "buffer") else sys.stdin.read().encode())
        except OSError as error:
            return _reason(error)

    def write_stream(self, descriptor: int, data: Any) -> str | None:
        stream = _stream(descriptor)
        try:
            # A notebook or a test may have put a stream there that takes only text.
            if hasattr(stream, "buffer"):
                stream.flush()
                stream.buffer.write(data.to_bytes())
            else:
                stream.write(self._decoders[descriptor].decode(data.to_bytes()))
            stream.flush()
        except OSError as error:
            return _reason(error)
        except UnicodeDecodeError:
            return "it takes only text; name a file with `-o`"
        return None

    def is_terminal(self, descriptor: int) -> bool:
        return _stream(descriptor).isatty()

    def variable(self, name: str) -> str | None:
        return os.environ.get(name)


def _stream(descriptor: int) -> TextIO:
    return sys.stdout if descriptor == 1 else sys.stderr


def _reason(error: OSError) -> str:
    """Words an error as Rust does, without the path, which the message around it names."""
    return f"{error.strerror} (os error {error.errno})" if error.errno else str(error)
