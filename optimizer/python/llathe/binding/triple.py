"""The parts of a target triple, and the triple of this machine."""

import platform
import re
import sys
from typing import NamedTuple

_ARCHITECTURES = {
    "i386": r"i[3-9]86",
    "x86_64": r"amd64|x86_64h?",
    "aarch64_be": r"aarch64_be",
    "aarch64": r"aarch64|arm64(e|ec)?",
    "armeb": r"armeb(v.*)?",
    "arm": r"arm(v.*)?|xscale",
    "thumb": r"thumb(v.*)?",
    "powerpc64le": r"(powerpc|ppc)64le",
    "powerpc64": r"(powerpc|ppc)64",
    "powerpc": r"powerpc(spe)?|ppc(32)?",
    "s390x": r"s390x|systemz",
}
_PLAIN_ARCHITECTURES = (
    r"amdgcn|avr|hexagon|loongarch(32|64)|m68k|mips(64)?(el)?|msp430|nvptx(64)?|riscv(32|64)|sparc(v9)?|spirv(32|64)?|"
    r"wasm(32|64)|xtensa"
)
_VENDORS = r"amd$|apple$|ibm$|intel$|mesa$|nvidia$|pc$|scei$|sie$|suse$"
# A version may follow each of these.
_SYSTEMS = (
    r"aix|amdhsa|cuda|darwin|dragonfly|emscripten|(free|net|open)bsd|fuchsia|haiku|hurd|ios|linux|macosx?|ps[45]|solaris|"
    r"tvos|uefi|wasi(p[123])?|watchos|win(32|dows)|zos"
)
_ENVIRONMENTS = r"android|cygnus|(gnu|musl)?eabi(hf)?|gnu(abi64|x32)?|itanium|macabi|msvc|musl|simulator"
_SYNONYMS = {"sie": "scei", "macos": "macosx", "win32": "windows"}
_FORMATS = {"darwin": "MachO", "windows": "COFF", "uefi": "COFF", "aix": "XCOFF", "zos": "GOFF"}
_FORMAT_SUFFIXES = {"elf": "ELF", "macho": "MachO", "xcoff": "XCOFF", "coff": "COFF", "goff": "GOFF", "wasm": "Wasm"}


class Triple(NamedTuple):
    Arch: str
    SubArch: str
    Vendor: str
    OS: str
    Env: str
    ObjectFormat: str


def get_triple_parts(triple: str) -> Triple:
    """A part that is missing or not known is `unknown`."""
    first, *rest = triple.split("-")
    matching = (name for name, pattern in _ARCHITECTURES.items() if re.fullmatch(pattern, first))
    arch = next(matching, first if re.fullmatch(_PLAIN_ARCHITECTURES, first) else "unknown")

    def find(pattern: str, otherwise: str = "unknown") -> str:
        name = next((found[0] for part in rest if (found := re.match(pattern, part))), otherwise)
        return _SYNONYMS.get(name, name)

    vendor, system = find(_VENDORS), find(_SYSTEMS)
    environment = find(_ENVIRONMENTS, "msvc" if system == "windows" else "unknown")
    if rest and rest[-1] in _FORMAT_SUFFIXES:
        object_format = _FORMAT_SUFFIXES[rest[-1]]
    elif arch.startswith(("wasm", "spirv")):
        object_format = "Wasm" if arch.startswith("wasm") else "SPIRV"
    else:
        object_format = _FORMATS.get("darwin" if system in ("macosx", "ios", "tvos", "watchos") else system, "ELF")
    return Triple(
        arch, first[len(arch) :] if first.startswith(arch) else "", vendor, system, environment, object_format
    )


def get_object_format(triple: str | None = None) -> str:
    return get_triple_parts(get_default_triple() if triple is None else triple).ObjectFormat


def get_process_triple() -> str:
    """The machine that Python runs on."""
    system: str = sys.platform
    if system == "emscripten":
        return "wasm32-unknown-emscripten"
    machine = platform.machine().lower()
    if system == "darwin":
        return f"{machine}-apple-darwin"
    machine = {"amd64": "x86_64", "arm64": "aarch64"}.get(machine, machine)
    if system == "win32":
        return f"{machine}-pc-windows-msvc"
    return f"{machine}-unknown-{'linux-gnu' if system == 'linux' else system}"


def get_default_triple() -> str:
    return get_process_triple()
