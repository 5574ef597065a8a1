//! What a debugger needs to know about one function: where its code comes from, its scopes, and where its variables are.
//!
//! Nothing here changes the code. Selection numbers the instructions of the IR as *steps* and leaves a [`Trace`], and
//! each instruction of WebAssembly keeps its [`Origin`] in a list beside the code. The finished code is then cut into
//! *runs*, within which nothing that a debugger sees changes. `output` gives the runs their addresses.

mod expression;
mod frame;
mod scopes;
mod values;
mod variables;

use llathe_ir::{Function, Md, MdOperand, Symbol};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use expression::{Expression, Operation};
pub(crate) use frame::{Frame, FrameBase};
pub(crate) use scopes::Scope;
pub(crate) use variables::{Operand, Piece, Place, Variable};

use crate::code::Op;
use crate::graph::{Groups, NONE};
use crate::locals::Contents;
use crate::ssa::Val;

/// What is kept about the source of a module's code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    Nothing,
    /// For a source map.
    Lines,
    /// For DWARF.
    Everything,
}

/// Where an instruction comes from. Each part is `NONE` if it is not known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Origin {
    /// An index into the trace's locations.
    pub location: u32,
    /// The step, which says what value each variable has.
    pub step: u32,
    /// The point in the stack code, which says what value each local has.
    pub point: u32,
}

impl Default for Origin {
    fn default() -> Self {
        Self { location: NONE, step: NONE, point: NONE }
    }
}

impl Origin {
    /// The origin of one instruction that stands for two.
    pub fn merged(self, other: Self) -> Self {
        Self { location: if self.location == other.location { self.location } else { NONE }, ..Self::default() }
    }
}

/// What a debug record gives its variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Value(Val),
    Number(u64),
    /// The address this far into the frame.
    Frame(u32),
}

/// A debug record, in terms of selected values.
pub(crate) struct Record {
    /// The step that it stands before.
    pub step: u32,
    pub variable: Md,
    pub location: Md,
    pub expression: Md,
    /// With its number of bits. `None` if it is lost.
    pub source: Option<(Source, u8)>,
    /// With the expression that leads from it to the variable's memory, if it is an address.
    pub address: Option<Md>,
}

/// What selection notes about a function.
#[derive(Default)]
pub(crate) struct Trace {
    /// The function's `DILocation`s.
    pub locations: Vec<Md>,
    /// For each step, its location or `NONE`.
    pub location_of: Vec<u32>,
    /// For each block, the step of its terminator.
    pub exits: Vec<u32>,
    /// In the order of their steps.
    pub records: Vec<Record>,
    /// For an edge from one block to another and a value, the phis that take that value on it.
    pub phis: FxHashMap<(u32, u32, Source), SmallVec<[Val; 1]>>,
    pub frame: Option<Frame>,
}

impl Trace {
    /// The values that a variable may be found through.
    pub fn described(&self) -> impl Iterator<Item = Val> {
        let value =
            |record: &Record| if let Some((Source::Value(value), _)) = record.source { Some(value) } else { None };
        self.records
            .iter()
            .filter_map(value)
            .chain(self.phis.values().flatten().copied())
            .chain(self.frame.iter().flat_map(Frame::values))
    }

    fn block_of(&self, step: u32) -> u32 {
        self.exits.partition_point(|&exit| exit < step) as u32
    }
}

/// The code of a function, when nothing will change it any more.
pub(crate) struct Code<'a> {
    pub ops: &'a [Op],
    /// One for each instruction, and one for the last `end`.
    pub origins: &'a [Origin],
    /// The final number of each local, or `NONE`.
    pub numbers: &'a [u32],
    pub contents: &'a Contents,
    /// Those of the blocks that were selected.
    pub predecessors: &'a Groups,
}

/// The debug information of a function. Its positions are runs; the one after the last is the end of the function.
pub(crate) struct FunctionInfo {
    /// The `DILocation` of each run.
    pub locations: Vec<Option<Md>>,
    /// The function's own comes first, and each after its parent. There are none without DWARF.
    pub scopes: Vec<Scope>,
    pub frame_base: Option<FrameBase>,
}

impl FunctionInfo {
    /// Says of each variable that is found through certain locals that it has no location there.
    pub fn forget_locals(&mut self, is_lost: &dyn Fn(u32) -> bool) {
        let has_lost_frame =
            self.frame_base.take_if(|base| matches!(*base, FrameBase::Local(it) if is_lost(it))).is_some();
        let is_known = |pieces: &[Piece]| {
            pieces.iter().all(|piece| match piece.operand {
                Operand::Local(local, _) => !is_lost(local),
                Operand::Frame(_) => !has_lost_frame,
                Operand::Number(_) => true,
            })
        };
        for variable in self.scopes.iter_mut().flat_map(|scope| &mut scope.variables) {
            match &mut variable.place {
                Place::Fixed(pieces) if is_known(pieces) => {}
                Place::Fixed(_) => variable.place = Place::Varying(Vec::new()),
                Place::Varying(runs) => runs.retain(|(_, pieces)| is_known(pieces)),
            }
        }
    }
}

/// The `DISubprogram` of a function whose unit asks for debug information.
pub(crate) fn subprogram(f: Function<'_>) -> Option<Md> {
    let (cx, subprogram) = (f.cx, f.cx.attachment(f.global().attachments, Symbol::DBG)?);
    let unit = cx.md_field(subprogram, cx.symbol("unit"))?.as_node()?;
    match cx.md_field(unit, cx.symbol("emissionKind"))? {
        MdOperand::Word(kind) => cx.bytes(kind) != b"NoDebug",
        kind => kind != MdOperand::Int(0),
    }
    .then_some(subprogram)
}

/// Gives the code with an [`Op::Location`] before each run, and what those stand for.
pub(crate) fn describe(f: Function<'_>, trace: &Trace, code: &Code, detail: Detail) -> (Vec<Op>, FunctionInfo) {
    let frame_base = trace.frame.and_then(|frame| frame.base(code));
    let is_fixed = |record: &Record| matches!(record.source, Some((Source::Frame(_), _))) && record.address.is_some();
    let varies = !trace.records.is_empty() && (frame_base.is_none() || !trace.records.iter().all(is_fixed));
    let epochs = if varies { epochs(trace) } else { Vec::new() };
    let seen = |origin: &Origin| {
        let state = varies.then(|| (epochs.get(origin.step as usize), code.contents.generation(origin.point)));
        (origin.location, state)
    };

    let (mut marked, mut runs) = (Vec::with_capacity(code.ops.len() * 3 / 2), Vec::<Origin>::new());
    for (index, origin) in code.origins.iter().enumerate() {
        let op = code.ops.get(index);
        if runs.last().is_none_or(|last| seen(last) != seen(origin))
            && !matches!(op, Some(Op::Label(_) | Op::Clause(..)))
        {
            marked.push(Op::Location(runs.len() as u32));
            runs.push(*origin);
        }
        marked.extend(op);
    }
    let locations = runs.iter().map(|run| trace.locations.get(run.location as usize).copied()).collect();
    let mut info = FunctionInfo { locations, scopes: Vec::new(), frame_base: frame_base.map(|base| base.0) };
    if let Some(subprogram) = subprogram(f).filter(|_| detail == Detail::Everything) {
        let mut scopes = scopes::Scopes::new(f.cx, subprogram, trace, &runs);
        variables::locate(f.cx, trace, code, &runs, frame_base.map(|base| base.1), &mut scopes);
        info.scopes = scopes.list;
    }
    (marked, info)
}

/// For each step, a number that it shares only with steps at which all variables have the same values.
fn epochs(trace: &Trace) -> Vec<u32> {
    let mut epochs = vec![0; trace.location_of.len() + 1];
    for step in trace.records.iter().map(|record| record.step).chain(trace.exits.iter().map(|exit| exit + 1)) {
        epochs[step as usize] = 1;
    }
    (1..epochs.len()).for_each(|step| epochs[step] += epochs[step - 1]);
    epochs
}
