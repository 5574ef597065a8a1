"""The inputs of a call."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from ._errors import LlatheError


class Source(NamedTuple):
    """IR as text or bitcode, with a name for error messages."""

    name: str
    text: str | bytes


OneSource = str | bytes | bytearray | memoryview | os.PathLike[str] | Source
Sources = OneSource | Sequence[OneSource]
"""A string is IR, never the name of a file. Several sources are linked into one module."""

Input = tuple[str, bytes]


def to_inputs(sources: Sources) -> list[Input]:
    if isinstance(sources, str | bytes | bytearray | memoryview | Source) or not isinstance(sources, Sequence):
        return [to_input(sources, "<input>")]
    return [
        to_input(it, f"<input {number}>" if len(sources) > 1 else "<input>") for number, it in enumerate(sources, 1)
    ]


def to_input(source: object, name: str) -> Input:
    if isinstance(source, Source):
        return to_input(source.text, source.name)
    if isinstance(source, str):
        # What was read from a file with this handler gets its bytes back.
        return name, source.encode(errors="surrogateescape")
    if isinstance(source, bytes | bytearray | memoryview):
        return name, bytes(source)
    if not isinstance(source, os.PathLike):
        raise LlatheError(f"an input must be a string, bytes, a path or a Source, not {type(source).__name__}")
    name = os.fsencode(source).decode(errors="replace")
    try:
        with open(source, "rb") as file:
            return name, file.read()
    except OSError as error:
        raise LlatheError(f"cannot read `{name}`: {error.strerror}", "input") from error
