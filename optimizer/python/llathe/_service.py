"""Requests to the compiler, and their replies."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from . import _core
from ._errors import LlatheError
from ._sources import Input


def call(name: str, fields: Mapping[str, object], inputs: Sequence[Input] = ()) -> tuple[Any, bytes]:
    """Gives the value of the reply, and the text or WebAssembly that was made."""
    names = [{"name": name, "length": len(data)} for name, data in inputs]
    reply, output = _core.call(encode({name: fields}), encode(names), b"".join(data for _, data in inputs))
    return decode(reply), output


def encode(request: object) -> str:
    try:
        return json.dumps(request)
    except TypeError as error:
        raise LlatheError(f"bad argument: {error}") from None


def decode(text: str) -> Any:
    """The value of a reply. A failure is raised."""
    reply = json.loads(text)
    if "failure" not in reply:
        return reply["value"]
    details = reply["failure"]
    error = LlatheError(details["message"], details["kind"])
    for field in "file", "line", "column", "help", "step", "function":
        setattr(error, field, details.get(field))
    error.pass_name = details.get("pass")
    if rendered := reply.get("rendered"):
        error.args = (rendered.removeprefix("error: ").rstrip(),)
    elif error.help:
        error.args = (f"{error.message}\nhelp: {error.help}",)
    raise error
