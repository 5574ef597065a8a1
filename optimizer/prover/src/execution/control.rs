//! Control flow: frames, blocks in reverse postorder, and the edges between them.

use std::rc::Rc;

use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{AttrKind, AttrList, Block, Function, Inst, Op, Value, ValueKind};
use llathe_passes::analysis::{Loop, LoopForest};
use rustc_hash::FxHashMap;

use super::events::EXCEPTION;
use super::promises::refuse_unknown_metadata;
use super::{Counted, Execution, Result, Scalars, Side, State, unsupported};
use crate::terms::{Scalar, Term};

pub(super) const STEPS_PER_INSTRUCTION: u64 = 20;

/// Control on its way to a block or out of a function, with the values of the phis, the result or the exception.
#[derive(Clone)]
pub(super) struct Edge {
    pub state: State,
    pub values: Scalars,
}

/// How a function returns, and how it unwinds.
pub(super) type Exits = [Option<Edge>; 2];

/// A function that is running.
pub(super) struct Frame<'a> {
    pub f: Function<'a>,
    pub attrs: AttrList,
    /// How many frames there are around it.
    pub depth: usize,
    /// What holds for every call in it, because of the calls that it runs in.
    pub surroundings: super::events::Surroundings,
    /// How often the running block has run before.
    pub visit: u32,
    pub slots: Vec<usize>,
    pub has_loops: bool,
    pub arguments: Vec<Scalars>,
    results: Vec<Scalars>,
    /// The instructions that are used after their loop, with their place in [`State::outputs`].
    outputs: FxHashMap<Inst, usize>,
    pub incoming: Vec<Vec<Edge>>,
    exits: [Vec<Edge>; 2],
}

impl<'a> Frame<'a> {
    pub fn new(f: Function<'a>, attrs: AttrList, arguments: Vec<Scalars>) -> Self {
        Self {
            f,
            attrs,
            depth: 0,
            surroundings: Default::default(),
            visit: 0,
            slots: Vec::new(),
            has_loops: false,
            arguments,
            results: vec![Scalars::new(); f.inst_id_bound()],
            outputs: FxHashMap::default(),
            incoming: vec![Vec::new(); f.block_id_bound()],
            exits: Default::default(),
        }
    }

    pub fn has_attr(&self, kind: AttrKind) -> bool {
        self.f.cx.has_attr(self.f.cx.function_attrs(self.attrs), kind)
    }
}

impl<'a> Execution<'a, '_> {
    pub(super) fn run_version(&mut self, f: Function<'a>) -> Result<Exits> {
        let attrs = if self.side == Side::Before { self.claim.before_attrs } else { self.cx.global_attrs(f.id) };
        let mut arguments = self.arguments.clone();
        for (index, (argument, param)) in arguments.iter_mut().zip(f.params()).enumerate() {
            self.receive(argument, f.type_of(param), self.cx.param_attrs(attrs, index))?;
        }
        self.run_frame(Frame::new(f, attrs, arguments))
    }

    pub(super) fn run_frame(&mut self, mut frame: Frame<'a>) -> Result<Exits> {
        let (cx, f) = (self.cx, frame.f);
        self.spend(4 * (f.inst_id_bound() + f.block_id_bound()) as u64)?;
        let cfg = Cfg::new(&f);
        let forest = LoopForest::new(&f, &cfg, &DomTree::new(&cfg));
        if forest.has_irreducible_cycle() {
            return unsupported("a cycle with several entries");
        } else if [AttrKind::Naked, AttrKind::PresplitCoroutine].iter().any(|&kind| frame.has_attr(kind)) {
            return unsupported("a coroutine or a `naked` function");
        }
        self.refuse_if_hopeless(f, &cfg, &forest)?;
        frame.has_loops = !forest.is_empty();
        for &block in cfg.reverse_postorder() {
            let Some(own) = forest.innermost(block) else { continue };
            for inst in f.block_insts(block).filter(|&inst| f.users(inst).any(|user| !own.contains(f.block_of(user)))) {
                frame.outputs.insert(inst, self.count(Counted::Output) as usize);
            }
        }
        frame.surroundings.cannot_unwind |= frame.has_attr(AttrKind::NoUnwind);
        frame.surroundings.must_end |= frame.has_attr(AttrKind::WillReturn);
        frame.incoming[f.entry().as_u32() as usize].push(Edge { state: self.state.clone(), values: Scalars::new() });
        self.run_blocks(&mut frame, &forest, None, cfg.reverse_postorder())?;

        let mut exits = [None, None];
        for (index, forbidden_by) in [AttrKind::NoReturn, AttrKind::NoUnwind].into_iter().enumerate() {
            let edges = std::mem::take(&mut frame.exits[index]);
            let Some(Edge { state, mut values }) = self.merge(edges)? else { continue };
            self.state = state;
            if frame.has_attr(forbidden_by) {
                self.require(Term::FALSE)?;
                continue;
            } else if index == 0 {
                let ty = cx.signature(f.global().value_type).result;
                self.apply_attributes(&mut values, ty, &[cx.result_attrs(frame.attrs)])?;
            }
            if frame.depth == 0 {
                values.iter().for_each(|value| self.capture(value.object, llathe_ir::Captures::all(), index == 0));
            }
            frame.slots.iter().for_each(|&slot| self.end_lifetime(slot));
            exits[index] = Some(Edge { state: self.state.clone(), values });
        }
        frame.slots.iter().for_each(|&slot| self.release(slot));
        Ok(exits)
    }

    /// Runs the blocks of one iteration of a loop, or of the whole function.
    pub(super) fn run_blocks(
        &mut self,
        frame: &mut Frame<'a>,
        forest: &LoopForest,
        own: Option<Loop<'_>>,
        blocks: &[Block],
    ) -> Result<()> {
        let header = |it: Option<Loop<'_>>| it.map(Loop::header);
        for &block in blocks {
            match forest.innermost(block) {
                innermost if header(innermost) == header(own) => self.run_block(frame, block)?,
                Some(inner) if inner.header() == block && header(inner.parent()) == header(own) => {
                    self.run_loop(frame, forest, inner)?
                }
                _ => {}
            }
        }
        self.spend(blocks.len() as u64)
    }

    fn run_block(&mut self, frame: &mut Frame<'a>, block: Block) -> Result<()> {
        let (f, edges) = (frame.f, std::mem::take(&mut frame.incoming[block.as_u32() as usize]));
        let Some(Edge { state, values }) = self.merge(edges)? else { return Ok(()) };
        self.state = state;
        if frame.depth == 0 {
            frame.visit = self.count(Counted::Block(block));
            self.align_state(block, frame.visit);
        }
        let mut received = &values[..];
        for inst in f.block_insts(block) {
            self.spend(STEPS_PER_INSTRUCTION)?;
            let (op, ty) = (f.op(inst), f.result_type(inst));
            if self.side == Side::After {
                refuse_unknown_metadata(self.cx, f.attachments(inst))?;
            }
            let exception = match op {
                Op::LandingPad { .. } => Some(ty),
                _ => (op == Op::Resume).then(|| f.type_of(f.operand(inst, 0))),
            };
            if exception.is_some_and(|ty| ty != self.cx.struct_type(&EXCEPTION, false)) {
                return unsupported("this type of exception");
            }
            let result = match op {
                _ if self.guard() == Term::FALSE => break,
                Op::Phi | Op::LandingPad { .. } => {
                    let count = self.scalar_types(ty)?.len();
                    let own = received.split_off(..count).expect("each edge has a value for it");
                    self.pass_floats(own.into(), ty, f.flags(inst))?
                }
                _ if op.is_terminator() => return self.branch(frame, inst),
                _ => self.execute(frame, inst)?,
            };
            self.define(frame, inst, result);
        }
        Ok(())
    }

    fn define(&mut self, frame: &mut Frame<'a>, inst: Inst, result: Scalars) {
        let Some(&index) = frame.outputs.get(&inst) else { return frame.results[inst.as_u32() as usize] = result };
        let outputs = Rc::make_mut(&mut self.state.outputs);
        outputs.resize(outputs.len().max(index + 1), Scalars::new());
        outputs[index] = result;
    }

    fn branch(&mut self, frame: &mut Frame<'a>, inst: Inst) -> Result<()> {
        let (f, op) = (frame.f, frame.f.op(inst));
        let mut targets = Vec::<(Block, Term)>::new();
        match op {
            Op::Br => targets.push((f.block_operand(inst, 0), Term::TRUE)),
            Op::CondBr | Op::Switch => {
                let value = self.operands(frame, inst, 1)?[0][0];
                let value = self.definite(value)?.bits;
                if op == Op::CondBr {
                    targets.push((f.block_operand(inst, 1), value));
                }
                for (case, target) in f.cases(inst).filter(|_| op == Op::Switch) {
                    let case = self.get(frame, case)?[0].bits;
                    targets.push((target, self.terms.eq(value, case)));
                }
                let is_taken = self.terms.any(targets.iter().map(|target| target.1));
                targets.push((f.block_operand(inst, if op == Op::CondBr { 2 } else { 1 }), self.terms.not(is_taken)));
            }
            Op::Invoke(_) => {
                let result = self.call(frame, inst)?;
                self.define(frame, inst, result);
                targets.push((f.block_operand(inst, f.operands(inst).len() - 2), Term::TRUE));
            }
            Op::Ret | Op::Resume => {
                let values = self.operands(frame, inst, f.operands(inst).len())?.pop().unwrap_or_default();
                frame.exits[usize::from(op == Op::Resume)].push(Edge { state: self.state.clone(), values });
            }
            Op::Unreachable => self.require(Term::FALSE)?,
            _ => return unsupported(format!("`{}`", op.keyword())),
        }
        let path = self.state.path;
        for (target, condition) in targets {
            self.state.path = self.paths.extend(&mut self.terms, path, condition);
            self.jump(frame, inst, target, &[])?;
        }
        Ok(())
    }

    /// Hands an exception that comes out of a call to its landing pad, or else to the caller.
    pub(super) fn unwind(&mut self, frame: &mut Frame<'a>, inst: Inst, exception: Scalars) -> Result<()> {
        if let Op::Invoke(_) = frame.f.op(inst) {
            return self.jump(frame, inst, frame.f.block_operand(inst, frame.f.operands(inst).len() - 1), &exception);
        }
        frame.exits[1].push(Edge { state: self.state.clone(), values: exception });
        Ok(())
    }

    fn jump(&mut self, frame: &mut Frame<'a>, from: Inst, target: Block, exception: &[Scalar]) -> Result<()> {
        if self.guard() == Term::FALSE {
            return Ok(());
        }
        let (f, mut values) = (frame.f, Scalars::new());
        for phi in f.phis(target) {
            self.spend(f.operands(phi).len() as u64 / 8)?;
            values.extend(self.get(frame, f.incoming_from(phi, f.block_of(from)).expect("a phi has each edge"))?);
        }
        values.extend_from_slice(exception);
        frame.incoming[target.as_u32() as usize].push(Edge { state: self.state.clone(), values });
        Ok(())
    }

    pub(super) fn get(&mut self, frame: &Frame<'a>, value: Value) -> Result<Scalars> {
        match value.kind() {
            ValueKind::Inst(inst) if let Some(&index) = frame.outputs.get(&inst) => {
                Ok(self.state.outputs[index].clone())
            }
            ValueKind::Inst(inst) => Ok(frame.results[inst.as_u32() as usize].clone()),
            ValueKind::Param(index) => Ok(frame.arguments[index as usize].clone()),
            _ => self.constant(value),
        }
    }
}
