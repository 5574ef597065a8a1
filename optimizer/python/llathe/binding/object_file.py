"""Object files of WebAssembly, and their sections."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple, Self

from .._errors import LlatheError
from . import ffi

_HEADER = b"\0asm\1\0\0\0"
_CUSTOM, _CODE = 0, 10
_NAMES = b"CUSTOM TYPE IMPORT FUNCTION TABLE MEMORY GLOBAL EXPORT START ELEM CODE DATA DATACOUNT TAG".split()
_OTHER_FORMATS = {b"\x7fELF": "ELF", b"\xcf\xfa\xed\xfe": "Mach-O", b"\x64\x86": "COFF", b"BC\xc0\xde": "bitcode"}


class _Section(NamedTuple):
    id: int
    name: bytes
    data: memoryview


class SectionIteratorRef(ffi.ObjectRef):
    """A position among the sections of an object file."""

    def __init__(self, sections: list[_Section], index: int) -> None:
        self._sections, self._index = sections, index

    def name(self) -> bytes:
        """The name of a custom section, or one such as `b"CODE"`."""
        return self._section().name

    def is_text(self) -> bool:
        """Whether this is the section of code."""
        return self._section().id == _CODE

    def size(self) -> int:
        return len(self._section().data)

    def address(self) -> int:
        """Always 0, as no section of WebAssembly is mapped into memory."""
        self._section()
        return 0

    def data(self) -> bytes:
        return bytes(self._section().data)

    def is_end(self, object_file: ObjectFileRef) -> bool:
        return self._index >= len(self._sections)

    def next(self) -> None:
        self._index += 1

    def _section(self) -> _Section:
        self._require_open()
        return self._sections[self._index]


class ObjectFileRef(ffi.ObjectRef):
    """A relocatable object or a side module, as `TargetMachine.emit_object` makes them."""

    def __init__(self, data: bytes) -> None:
        self._data = bytes(data)
        self._sections = _read_sections(self._data)

    @classmethod
    def from_data(cls, data: bytes) -> Self:
        return cls(data)

    @classmethod
    def from_path(cls, path: str | os.PathLike[str]) -> Self:
        with open(path, "rb") as file:
            return cls(file.read())

    def sections(self) -> Iterator[SectionIteratorRef]:
        self._require_open()
        return (SectionIteratorRef(self._sections, index) for index in range(len(self._sections)))


def _read_sections(data: bytes) -> list[_Section]:
    if not data.startswith(_HEADER):
        known = [name for magic, name in _OTHER_FORMATS.items() if data.startswith(magic)]
        found = known[0] if known else "no object file"
        raise LlatheError(f"llathe reads only object files of WebAssembly, and this is {found}", "input")
    sections, rest = [], memoryview(data)[len(_HEADER) :]
    while rest:
        kind = rest[0]
        if kind >= len(_NAMES):
            raise LlatheError(f"the object file has a section of the unknown kind {kind}", "input")
        contents, rest = _split_sized(rest[1:])
        name, contents = _split_sized(contents) if kind == _CUSTOM else (_NAMES[kind], contents)
        sections.append(_Section(kind, bytes(name), contents))
    return sections


def _split_sized(data: memoryview) -> tuple[memoryview, memoryview]:
    """The bytes that follow their number in LEB128, and the rest."""
    size = 0
    for index, byte in enumerate(data[:5]):
        size |= (byte & 0x7F) << 7 * index
        rest = data[index + 1 :]
        if byte < 0x80:
            if size <= len(rest):
                return rest[:size], rest[size:]
            break
    raise LlatheError("the object file is damaged", "input")
