"""What the calls give."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

Json = dict[str, Any]


@dataclass(frozen=True)
class Note:
    """Something that the user should know, although the work succeeded."""

    message: str
    help: str | None = None


@dataclass(frozen=True)
class Timing:
    """The milliseconds of one step, on all functions together."""

    step: int
    pass_name: str
    time: float


@dataclass(frozen=True)
class SourceLocation:
    file: str
    line: int
    column: int


@dataclass(frozen=True)
class Remark:
    """A note from a pass about one place: a `line` of the IR, and a `location` in the program's own source."""

    kind: Literal["passed", "missed", "analysis"]
    pass_name: str
    name: str
    function: str
    message: str
    line: int | None = None
    location: SourceLocation | None = None


@dataclass(frozen=True)
class Printout:
    """Text that a pass printed, and the name that the command would save it under."""

    text: str
    file: str | None = None


@dataclass(frozen=True)
class Report:
    """What a run of a pipeline did. The options of the same names fill `statistics`, `timings` and `remarks`."""

    changed: bool
    skipped_optnone: bool
    warnings: list[Note]
    statistics: dict[str, int]
    timings: list[Timing]
    remarks: list[Remark]
    printouts: list[Printout]
    instructions_before: int
    instructions_after: int

    @classmethod
    def _read(cls, summary: Json, **more: Any) -> Self:
        return cls(
            changed=summary["changed"],
            skipped_optnone=summary["skippedOptnone"],
            warnings=[Note(**it) for it in summary["warnings"]],
            statistics=summary["statistics"],
            timings=[Timing(**_with_pass_name(it)) for it in summary["timings"]],
            remarks=[_remark(**_with_pass_name(it)) for it in summary["remarks"]],
            printouts=[Printout(**it) for it in summary["printouts"]],
            instructions_before=summary["instructionsBefore"],
            instructions_after=summary["instructionsAfter"],
            **more,
        )


@dataclass(frozen=True)
class Optimized(Report):
    ir: str = field(repr=False)


@dataclass(frozen=True)
class Compiled(Report):
    wasm: bytes = field(repr=False)
    source_map: str | None = field(repr=False)


@dataclass(frozen=True)
class Tally:
    """How many changed functions got each verdict. A function counts once for each step that changed it."""

    checked: int
    """Those whose two versions were compared, by running them or by a proof."""
    proved: int
    """Those of them that were proved."""
    bounded: int
    """Those of them that were proved up to a number of iterations only."""
    skipped: dict[str, int]
    """Those that were not compared, by the reason."""
    inputs: int


@dataclass(frozen=True)
class CheckedChange:
    """The verdict on one change to one function. `function` is empty if a pass on the whole module was skipped."""

    pass_name: str | None
    step: int | None
    function: str
    loops: bool
    inputs: int
    verdict: Literal["proved", "bounded", "tested", "skipped", "wrong"]
    iterations: int | None = None
    """If it is `bounded`, how many iterations of each loop the proof covers."""
    reason: str | None = None
    """If it is `tested`, why there is no proof, and if it is `skipped`, why it was not run."""


@dataclass(frozen=True)
class Replay:
    """What `llathe run` takes to run the two versions of a counterexample."""

    invoke: list[str]
    args: list[str]
    define: list[str]


@dataclass(frozen=True)
class Counterexample:
    """An input on which a function does, after a change, what it could not do before."""

    pass_name: str | None
    step: int | None
    function: str
    input: list[str]
    before: str
    after: str
    diff: str
    replay: Replay

    @classmethod
    def _read(cls, fields: Json) -> Self:
        parts: Json = {"replay": Replay(**fields["replay"])}
        return cls(**_with_pass_name(fields) | parts)


@dataclass(frozen=True)
class CheckReport(Tally):
    """What `check` found: in all, for each step, and for each change."""

    steps: dict[int, Tally]
    changes: list[CheckedChange] = field(repr=False)
    counterexamples: list[Counterexample]
    warnings: list[Note]

    @classmethod
    def _read(cls, report: Json, warnings: list[Json]) -> Self:
        parts: Json = {
            "steps": {int(step): Tally(**tally) for step, tally in report["steps"].items()},
            "changes": [CheckedChange(**_with_pass_name(it)) for it in report["changes"]],
            "counterexamples": [Counterexample._read(it) for it in report["counterexamples"]],
            "warnings": [Note(**it) for it in warnings],
        }
        return cls(**report | parts)


@dataclass(frozen=True)
class PassInfo:
    """A pass that pipeline text can name."""

    name: str
    kind: str
    description: str


def _with_pass_name(fields: Json) -> Json:
    """`pass` is a keyword."""
    return {"pass_name" if name == "pass" else name: value for name, value in fields.items()}


def _remark(location: Json | None = None, **fields: Any) -> Remark:
    return Remark(**fields, location=SourceLocation(**location) if location else None)
