"""The build's edits change only their place, and fail without one."""

import tempfile
import unittest
from pathlib import Path

from recipe.edit import CFile, MissingPlace, PythonFile


class Edits(unittest.TestCase):
    def file(self, text):
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "source")
        path.write_text(text, "utf-8")
        return path

    def test_python(self):
        source = PythonFile(
            self.file("a = 1\nb = 2\nb = 3\ndef f():\n    a = 'é', b\n    return a\ndef g(): return b\n")
        )
        source.assign("a", "{} + 10")
        source.rename("b", "b * 2", "f")
        source.follow("a", "a += (0,)", "f")
        source.decorate("g", "(lambda function: function())")
        names = {}
        exec(source.path.read_text("utf-8"), names)  # noqa: S102
        self.assertEqual((names["a"], names["f"](), names["g"]), (11, ("é", 6, 0), 3))

        self.assertRaisesRegex(MissingPlace, "one assignment to `b`", source.assign, "b", "0")
        self.assertRaisesRegex(MissingPlace, "a use of `a` in `g`", source.rename, "a", "b", "g")
        self.assertRaisesRegex(MissingPlace, "one definition of `f.h`", source.decorate, "f.h", "g")

    def test_c(self):
        source = CFile(
            self.file("int f(int);\nint\nf(int n) {\n    return n;\n}\nint g(int n) {\n    return f(n);\n}\n")
        )
        source.rename("n", "count", "f")
        source.begin("g", "n++;")
        text = " ".join(source.path.read_text().split())
        self.assertIn("f(int count) { return count; } int g(int n) { n++; return f(n); }", text)

        self.assertRaisesRegex(MissingPlace, "a use of `count` in `g`", source.rename, "count", "n", "g")
        self.assertRaisesRegex(MissingPlace, "one definition of `h`", source.begin, "h", ";")
