//! The machine that executes instructions.
//!
//! LangRef lets one program behave in many ways: `undef`, `freeze`, the payload of a NaN, the address of a stack
//! slot. A [`Mode`] says what the machine makes of that. Calls use an explicit stack, so a program's recursion is not
//! the host's.

mod access;
mod alias_metadata;
mod attributes;
mod calls;
mod compute;
mod constants;
mod denormals;
mod expanded;
mod external_calls;
mod floats;
mod forks;
mod intervals;
mod intrinsics;
mod known_bits;
mod libcalls;
mod nontermination;
mod objects;
mod pointers;
mod refine;
mod scalars;
mod sections;
mod shared_slots;
mod tags;
mod value_sets;

use llathe_ir::{Block, Context, Function, Global, Inst, Module, Op, Random, Value, ValueKind};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use alias_metadata::AliasAudit;
pub(crate) use external_calls::Trace;
pub(crate) use forks::Forks;
pub(crate) use refine::Snapshot;
pub(crate) use shared_slots::SharedSlots;

use crate::memory::{Globals, Objects};
use crate::value::{Provenance, Val, Word};
use crate::world::World;
use crate::{Limits, StackFrame};
use llathe_libc::Heap;
use llathe_libc::{Console, Library};
use llathe_libc::{Result, Stop};

/// What to do where LangRef allows several behaviours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Run a program: track which bits are `undef`, so that using them is reported, and make every other choice in
    /// one fixed way.
    Program,
    /// Stand for all behaviours at once: what may differ is unknown, and what may be poison or undefined is.
    /// This is the function before a pass.
    All,
    /// Show one behaviour that is certainly possible, choosing at random. This is the function after a pass.
    One,
}

/// The code that a machine runs.
#[derive(Clone, Copy)]
pub struct Code<'m> {
    /// The module that it is in.
    pub module: &'m Module,
    /// The function that is called first. Its body is used in place of the module's.
    pub function: Function<'m>,
    /// How much of the module is run.
    pub scope: Scope,
}

/// How much of the module a change may have relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// One function. Every call goes outside, and variables hold anything.
    Function,
    /// Also the bodies of callees.
    Callees,
    /// All of it. Internal variables start with their initializers, and are the module's own business.
    Module,
}

struct Frame<'m> {
    f: Function<'m>,
    /// The instruction that is running.
    inst: Inst,
    /// Where its parameters and its results start among the registers.
    params: usize,
    results: usize,
    /// How many stack slots there were before its own.
    slots: usize,
    variadic: Option<Word>,
}

/// What follows an instruction.
enum Flow {
    Next(Val),
    Jump(Block),
    /// A callee's frame has been pushed.
    Entered,
    Return(Val),
    Unwind(Val),
}

/// How a function that was called has ended.
#[derive(Clone, Debug)]
pub(crate) enum Ending {
    Returned(Val),
    Unwound(Val),
}

pub(crate) struct Machine<'m> {
    cx: &'m Context,
    code: Code<'m>,
    mode: Mode,
    pub world: &'m mut World,
    /// The calls that leave the module; `None` when a program is run.
    pub trace: Option<&'m mut Trace>,
    console: &'m mut dyn Console,
    library: std::rc::Rc<Library>,
    limits: Limits,
    pub steps: u64,
    /// Whether frozen bits stand for many states of one run, in the proof that it never ends.
    is_generalized: bool,
    /// The choices of a run that shows one behaviour. They are not the world's, so that the run can be repeated.
    pub random: Random,
    /// The way that this run takes, if it is one of several that stand for all behaviours together.
    pub forks: Option<Forks>,
    /// The places of stack slots, if they may share them.
    pub shared_slots: Option<SharedSlots>,

    frames: Vec<Frame<'m>>,
    /// Never cleared: a valid function writes each register before it reads it.
    registers: Vec<Val>,
    slots: Vec<Provenance>,
    /// How many calls from the library back into the program are under way.
    callbacks: u32,

    objects: Objects,
    heap: Heap,
    /// Where each block of the heap starts, in rising order, with the object that it last held.
    blocks: Vec<(u64, Provenance)>,
    next_object: u32,
    bytes_in_use: u64,

    globals: Globals,
    /// The addresses of the globals that share the object of a section.
    in_sections: FxHashMap<Global, Word>,
    labels: FxHashMap<Provenance, Block>,
    constants: FxHashMap<Value, Val>,
    routines: FxHashMap<Global, Option<llathe_libc::Routine>>,
    tags: tags::Tags,
    /// Each access, when a difference is being confirmed.
    pub audit: Option<AliasAudit>,
}

impl<'m> Machine<'m> {
    pub fn new(code: Code<'m>, mode: Mode, limits: Limits, world: &'m mut World, console: &'m mut dyn Console) -> Self {
        let (cx, layout) = (&code.module.cx, code.module.cx.data_layout());
        let target = llathe_libc::Target::new(&cx.triple, (layout.pointer_bits(0) / 8).into(), layout.big_endian);
        Self {
            cx,
            code,
            mode,
            heap: Heap::over(world.boundary..2 * world.boundary),
            world,
            trace: None,
            library: Library::new(target, console.now()).into(),
            console,
            limits,
            steps: 0,
            is_generalized: false,
            random: Random::new(0),
            forks: None,
            shared_slots: None,
            frames: Vec::new(),
            registers: Vec::new(),
            slots: Vec::new(),
            callbacks: 0,
            objects: Objects::default(),
            blocks: Vec::new(),
            next_object: Provenance::FIRST_LOCAL,
            bytes_in_use: 0,
            globals: Globals::default(),
            in_sections: FxHashMap::default(),
            labels: FxHashMap::default(),
            constants: FxHashMap::default(),
            routines: FxHashMap::default(),
            tags: Default::default(),
            audit: None,
        }
    }

    /// Runs a function to its end. After a stop the frames stay, for [`stack`](Self::stack).
    pub fn run(&mut self, f: Function<'m>, args: &[Val]) -> Result<Ending> {
        let depth = self.frames.len();
        self.enter(f, args)?;
        loop {
            if let Some(ending) = self.step(depth)? {
                return Ok(ending);
            }
        }
    }

    /// Executes one instruction, and says how the function above `depth` frames has ended, if it has.
    #[inline]
    fn step(&mut self, depth: usize) -> Result<Option<Ending>> {
        self.spend(1)?;
        let Frame { f, inst, .. } = *self.frame();
        let mut flow = self.execute(f, inst)?;
        loop {
            flow = match flow {
                Flow::Next(value) => return self.advance(value).map(|()| None),
                Flow::Jump(block) => return self.jump(block).map(|()| None),
                Flow::Entered => return Ok(None),
                Flow::Return(value) => {
                    let value = self.return_from_frame(value)?;
                    if self.frames.len() == depth {
                        return Ok(Some(Ending::Returned(value)));
                    }
                    self.call_returned(value)?
                }
                Flow::Unwind(exception) if self.frames.len() == depth => return Ok(Some(Ending::Unwound(exception))),
                Flow::Unwind(exception) => self.unwind(exception)?,
            };
        }
    }

    /// The innermost `most` of the running instructions, innermost first, and how many there are in all.
    pub fn stack(&self, most: usize) -> (Vec<StackFrame>, usize) {
        let frames = self.frames.iter().rev().take(most).map(|frame| StackFrame::new(frame.f, frame.inst));
        (frames.collect(), self.frames.len())
    }

    fn frame(&self) -> &Frame<'m> {
        self.frames.last().expect("a function is running")
    }

    fn frame_mut(&mut self) -> &mut Frame<'m> {
        self.frames.last_mut().expect("a function is running")
    }

    fn spend(&mut self, steps: u64) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > self.limits.steps { Err(Stop::limit("steps")) } else { Ok(()) }
    }

    fn get(&mut self, value: Value) -> Result<Val> {
        match value.kind() {
            ValueKind::Inst(inst) => Ok(self.registers[self.frame().results + inst.as_u32() as usize].clone()),
            ValueKind::Param(index) => Ok(self.registers[self.frame().params + index as usize].clone()),
            _ => self.constant(value),
        }
    }

    fn get_all(&mut self, values: &[Value]) -> Result<SmallVec<[Val; 3]>> {
        let mut all = SmallVec::new();
        for &value in values {
            all.push(self.get(value)?);
        }
        Ok(all)
    }

    fn set(&mut self, inst: Inst, value: Val) {
        let results = self.frame().results;
        self.registers[results + inst.as_u32() as usize] = value;
    }

    /// Gives the running instruction its result, and goes on after it.
    fn advance(&mut self, value: Val) -> Result<()> {
        let Frame { f, inst, .. } = *self.frame();
        self.set(inst, value);
        match f.next_inst(inst) {
            Some(next) => self.frame_mut().inst = next,
            None => self.jump(f.block_operand(inst, f.operands(inst).len() - 2))?,
        }
        Ok(())
    }

    /// Takes an edge. The phis at its end all read before any of them is written.
    fn jump(&mut self, target: Block) -> Result<()> {
        let Frame { f, inst, .. } = *self.frame();
        let from = f.block_of(inst);
        let mut values = SmallVec::<[(Inst, Val); 4]>::new();
        for phi in f.phis(target) {
            let value = self.get(f.incoming_from(phi, from).expect("a phi has a value for each edge"))?;
            values.push((phi, self.pass_float(f.flags(phi), value)));
        }
        self.spend(values.len() as u64)?;
        values.into_iter().for_each(|(phi, value)| self.set(phi, value));
        self.frame_mut().inst = f.first_non_phi(target);
        Ok(())
    }

    fn execute(&mut self, f: Function<'m>, inst: Inst) -> Result<Flow> {
        let (op, operands) = (f.op(inst), f.body().operands(inst));
        Ok(match op {
            Op::Br => Flow::Jump(f.block_operand(inst, 0)),
            Op::CondBr | Op::Switch => Flow::Jump(self.successor(f, inst)?),
            Op::IndirectBr => {
                let address = self.get(operands[0])?;
                let block = address.as_word().and_then(|word| self.labels.get(&self.object_of(word)));
                let block = block.filter(|&&block| operands[1..].contains(&block.into()));
                Flow::Jump(*block.ok_or_else(|| Stop::undefined("a jump to an address that is not a listed block"))?)
            }
            Op::Ret => Flow::Return(operands.first().map_or(Ok(Val::Poison), |&value| self.get(value))?),
            Op::Resume => {
                let exception = self.get(operands[0])?;
                self.unwind_frame(exception)?
            }
            Op::Unreachable => return Err(Stop::undefined("`unreachable` was reached")),
            Op::Call(_) | Op::Invoke(_) => self.call(f, inst)?,
            Op::Alloca { .. } => Flow::Next(self.alloca(f, inst)?),
            Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } => Flow::Next(self.access(f, inst)?),
            Op::Fence(..) => Flow::Next(Val::Poison),
            Op::VaArg => {
                let list = self.get(operands[0])?;
                Flow::Next(self.next_variadic(&list, f.result_type(inst))?)
            }
            Op::CallBr(_) | Op::Target { .. } | Op::CatchRet | Op::CleanupRet => return Err(cannot_run(op)),
            _ if op.is_pad() => return Err(cannot_run(op)),
            _ => {
                let mut args = self.get_all(operands)?;
                Flow::Next(self.compute(op, f.flags(inst), [f.result_type(inst), f.type_of(operands[0])], &mut args)?)
            }
        })
    }

    /// A scalar that decides what happens next, and so must be neither poison nor unknown.
    fn definite(&mut self, mut value: Val, usage: &str) -> Result<Word> {
        self.forget_address(&mut value);
        match value {
            Val::Word(word) if word.unknown.is_none() => Ok(word),
            Val::Word(word) if word.is_undef() => Err(Stop::undefined(format!("{usage} an uninitialized value"))),
            Val::Word(_) => Err(Stop::uncertain()),
            _ => Err(Stop::undefined(format!("{usage} poison"))),
        }
    }
}

fn cannot_run(op: Op) -> Stop {
    Stop::unsupported(format!("`{}`", op.keyword()))
}
