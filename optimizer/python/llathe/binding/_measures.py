"""The times and counts that llvmlite sums over runs."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .._results import Timing
from .ffi import ObjectRef


class PruneStats(NamedTuple):
    """The calls that each part of `refprune` has removed."""

    basicblock: int
    diamond: int
    fanout: int
    fanout_raise: int

    def __add__(self, other: object) -> "PruneStats":
        return self._combine(other, 1)

    def __sub__(self, other: object) -> "PruneStats":
        return self._combine(other, -1)

    def _combine(self, other: object, sign: int) -> "PruneStats":
        if not isinstance(other, PruneStats):
            raise TypeError(f"expected PruneStats, not {type(other).__name__}")
        return PruneStats(*(own + sign * theirs for own, theirs in zip(self, other, strict=True)))


_pruned: Counter[str] = Counter()


def count_pruned(statistics: Mapping[str, int]) -> None:
    _pruned.update({name: statistics.get(f"refprune.{name}", 0) for name in PruneStats._fields})


def dump_refprune_stats(printout: bool = False) -> PruneStats:
    """The totals of this process."""
    totals = PruneStats(*(_pruned[name] for name in PruneStats._fields))
    if printout:
        print("refprune stats", *(f"{name} {count}" for name, count in totals._asdict().items()))
    return totals


class TimePassesHandler(ObjectRef):
    """Sums the time of each pass while it is on."""

    def __init__(self, is_on: bool = True) -> None:
        self.is_on = is_on
        self._seconds: dict[str, float] = {}

    def _record(self, timings: Iterable[Timing]) -> None:
        for timing in timings:
            self._seconds[timing.pass_name] = self._seconds.get(timing.pass_name, 0) + timing.time / 1e3

    def _report_and_reset(self) -> str:
        """A table with the columns that readers of LLVM's reports look for. It is empty if nothing ran."""
        rows, self._seconds = sorted(self._seconds.items(), key=lambda row: -row[1]), {}
        if not rows:
            return ""
        total = sum(seconds for _, seconds in rows)
        lines = ["Pass execution timing report, in seconds summed over threads", "", "   ---Wall Time---  --- Name ---"]
        for name, seconds in [*rows, ("Total", total)]:
            lines.append(f"  {seconds:8.6f} ({100 * seconds / total if total else 0:5.1f}%)  {name}")
        return "\n".join(lines) + "\n"


process_timers = TimePassesHandler(is_on=False)


def set_time_passes(enable: bool) -> None:
    """Times the runs of every pass manager, for `report_and_reset_timings`."""
    process_timers.is_on = bool(enable)


def report_and_reset_timings() -> str:
    return process_timers._report_and_reset()
