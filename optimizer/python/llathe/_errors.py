from typing import Literal

ErrorKind = Literal["input", "pipeline", "usage", "pass", "stale", "program", "memory", "internal"]


class LlatheError(RuntimeError):
    """Why a call failed. The next call works, whatever the kind.

    As a string it is what the command shows, with the line at fault.
    """

    kind: ErrorKind
    """What is at fault."""
    message: str
    """What is wrong, without its place."""
    file: str | None = None
    line: int | None = None
    column: int | None = None
    help: str | None = None
    """What could be done about it."""
    pass_name: str | None = None
    """The pass that failed, whose position in its pipeline is `step`."""
    step: int | None = None
    function: str | None = None

    def __init__(self, message: str, kind: ErrorKind = "usage") -> None:
        super().__init__(message)
        self.message, self.kind = message, kind
