"""Unpacks a source distribution, and packs its package as a wheel that says that it is changed."""

import os
import shutil
import subprocess
import sys
import tarfile
from email.parser import Parser
from pathlib import Path

LOCAL_VERSION = "llathe"
NOTE = "This build is changed: it runs in Pyodide, on llathe in place of LLVM. Its authors do not support it.\n\n"

LEFT_OUT = ["tests", "*.c", "*.cpp", "*.h", "*.hpp", "*.cu"]


class Distribution:
    def __init__(self, name: str, downloads: Path, work: Path) -> None:
        [archive] = downloads.glob(f"{name}-*.tar.gz")
        with tarfile.open(archive) as files:
            files.extractall(work, filter="data")
        self._folder = work / archive.name.removesuffix(".tar.gz")
        self._metadata = Parser().parsestr((self._folder / "PKG-INFO").read_text("utf-8"))
        self.name = name
        self.package = self._folder / name
        self.version = f"{self._metadata['Version']}+{LOCAL_VERSION}"

    def write_wheel(self, folder: Path, tag: str, requirements: list[str]) -> None:
        contents = self._folder / "wheel"
        shutil.copytree(self.package, contents / self.name, ignore=shutil.ignore_patterns(*LEFT_OUT))
        info = contents / f"{self.name}-{self.version}.dist-info"
        (info / "licenses/llathe").mkdir(parents=True)
        for theirs in self._metadata.get_all("License-File", []):
            shutil.copy(self._folder / theirs, info / "licenses")
        # The modules that we add are under the project's licences.
        for ours in Path(__file__).parents[4].glob("LICENSE-*"):
            shutil.copy(ours, info / "licenses/llathe")
        (info / "METADATA").write_text(self._changed_metadata(requirements), "utf-8")
        is_pure = str(tag.endswith("-any")).lower()
        (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: llathe\nRoot-Is-Purelib: {is_pure}\nTag: {tag}\n")
        # With a fixed date, every build gives the same bytes.
        pack = [sys.executable, "-m", "wheel", "pack", str(contents), "--dest-dir", str(folder)]
        subprocess.run(pack, check=True, env={"SOURCE_DATE_EPOCH": "0", **os.environ})

    def _changed_metadata(self, requirements: list[str]) -> str:
        fields = [field for field in self._metadata.items() if field[0] not in ("Version", "Requires-Dist", "Dynamic")]
        fields.insert(2, ("Version", self.version))
        fields += [("Requires-Dist", requirement) for requirement in requirements]
        return "".join(f"{name}: {value}\n" for name, value in fields) + f"\n{NOTE}{self._metadata.get_payload()}"
