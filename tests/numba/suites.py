"""Runs tests one at a time: those of `edits.py` and `limits.py`, or Numba's own, which the wheel leaves out."""

import json
import os
import unittest
from collections.abc import Iterator

import numba

numba.__path__.append("/build/suites")


def _flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from _flatten(test) if isinstance(test, unittest.TestSuite) else [test]


def _load(name: str) -> unittest.TestSuite:
    loader = unittest.TestLoader()
    suite = loader.loadTestsFromName(name)
    if loader.errors:
        raise ImportError(loader.errors[0])
    return suite


def names(suite: str) -> str:
    return json.dumps([test.id() for test in _flatten(_load(suite))])


def run(name: str) -> str:
    # There are no processes. This tells a test that wants its own that it is in it.
    os.environ["SUBPROC_TEST"] = name.rpartition(".")[2]
    result = unittest.TestResult()
    result.buffer = True
    _load(name).run(result)
    problems = [trace for _, trace in result.errors + result.failures] + ["it passed"] * len(result.unexpectedSuccesses)
    skipped = [reason for test, reason in result.skipped if test.id() == name]
    return json.dumps({"problems": problems, "skipped": skipped})
