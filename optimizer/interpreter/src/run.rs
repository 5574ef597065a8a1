//! Interpreting a whole program.

use llathe_ir::{Function, Inst, Module, Random, SourcePos, text};
use llathe_libc::{Console, Entry, Guest, Pointer, Result, Stop, StopKind};
use serde::Serialize;

use crate::machine::{Code, Machine, Mode, Scope};
use crate::world::World;

/// How many frames of a call stack are reported.
const SHOWN_FRAMES: usize = 16;

/// When the interpreter gives up.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The most instructions.
    pub steps: u64,
    /// The most bytes of live objects.
    pub memory: u64,
    /// The most nested calls.
    pub depth: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 1_000_000_000, memory: 256 << 20, depth: 200_000 }
    }
}

/// An instruction that was running.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StackFrame {
    /// The name of its function.
    pub function: String,
    /// Its text.
    pub instruction: String,
    /// Its position in the input.
    #[serde(skip)]
    pub position: SourcePos,
}

impl StackFrame {
    pub(crate) fn new(f: Function<'_>, inst: Inst) -> Self {
        let instruction = text::inst_to_string(f, inst).trim().to_owned();
        Self { function: f.cx.global_label(f.id).into_owned(), instruction, position: f.pos(inst) }
    }
}

/// A program that has returned from its entry or called `exit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finished {
    /// Its exit code.
    pub code: i32,
    /// How many instructions it took.
    pub steps: u64,
}

/// A program that was stopped.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunFailure {
    /// Why.
    pub stop: Stop,
    /// The innermost of the instructions that were running, innermost first.
    pub stack: Vec<StackFrame>,
    /// How many outer ones are left out.
    pub omitted: usize,
}

impl RunFailure {
    /// The running instructions, one in each line.
    pub fn call_stack(&self) -> String {
        let frames = self.stack.iter().map(|frame| format!("in @{}: {}", frame.function, frame.instruction));
        frames.chain((self.omitted > 0).then(|| format!("and {} more", self.omitted))).collect::<Vec<_>>().join("\n")
    }
}

impl std::fmt::Display for RunFailure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}\n{}", self.stop, self.call_stack())
    }
}

impl std::error::Error for RunFailure {}

/// Runs a valid module from its entry.
///
/// # Errors
///
/// If the program traps, has undefined behaviour, reaches a limit or needs what is not there.
pub fn interpret(
    module: &Module,
    entry: &Entry,
    limits: Limits,
    console: &mut dyn Console,
) -> Result<Finished, RunFailure> {
    let Some(function) = module.cx.find_global(entry.name()).and_then(|id| module.function(id)) else {
        return Err(RunFailure { stop: Stop::new(StopKind::Missing, entry.name()), stack: Vec::new(), omitted: 0 });
    };
    let mut world = World::new(&module.cx, Random::new(0));
    let mut machine =
        Machine::new(Code { module, function, scope: Scope::Module }, Mode::Program, limits, &mut world, console);
    match run(&mut machine, function) {
        Ok(code) | Err(Stop { kind: StopKind::Exit(code), .. }) => Ok(Finished { code, steps: machine.steps }),
        Err(stop) => {
            let (mut stack, depth) = machine.stack(SHOWN_FRAMES);
            let omitted = depth - stack.len();
            stack.retain(|frame| frame.function != Entry::NAME);
            Err(RunFailure { stop, stack, omitted })
        }
    }
}

fn run(machine: &mut Machine<'_>, start: Function<'_>) -> Result<i32> {
    let address = machine.constant(start.id.into())?;
    let pointer = address.as_word().map(|word| Pointer { address: word.low(), provenance: word.provenance.0 });
    let code = Guest::call(machine, pointer.unwrap_or_default(), &[])?;
    machine.finish_program().map(|()| code)
}
