//! Writes the vector loop: one block, or two if it may leave early.
//!
//! Accesses keep their order, but for those that go in a group or that an early exit is computed from.

mod accesses;
mod values;

use llathe_ir::{BinOp, Block, Builder, Editor, Flags, FloatPredicate, Inst, IntPredicate, Intrinsic, Type, Value};
use rustc_hash::FxHashMap;

use super::extrema::Update;
use super::header_phis::{HeaderPhi, ReductionKind};
use super::plan::Plan;
use crate::analysis::scev::{AddRec, Expr, ScalarEvolution};
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::loops::loop_simplify::set_incoming;
use crate::loops::skeleton::LoopSkeleton;
use crate::vectorize::{gather, splat};

struct Emitter<'e, 'a, 'l> {
    ed: &'e mut Editor<'a>,
    scev: &'e mut ScalarEvolution<'l>,
    target: SimplifiedLoop<'l>,
    plan: &'e Plan,
    skeleton: &'e LoopSkeleton<'l>,
    lanes: u32,
    register: u32,
    /// Where the vector loop is being written.
    block: Block,
    /// The number of the iteration in the first lane. Addresses follow from it in less code than a phi for each takes.
    index: Inst,
    /// The vector of each instruction at the width that it is done at, and of any value in lanes of a type.
    vectors: FxHashMap<Value, Value>,
    resized: FxHashMap<(Value, Type), Value>,
    /// Which lanes run each block, unless all do.
    masks: FxHashMap<Block, Option<Value>>,
    /// The lowest address of each group of accesses in a vector iteration, and its value.
    pointers: Vec<(AddRec, Value)>,
    /// The products of an iteration's number and a step.
    ways: FxHashMap<(Value, Value), Value>,
    /// The vectors of inductions, and their steps.
    stepping: Vec<(Inst, Value)>,
    /// The phis that hold the last vector iteration's vector, for those of the old loop that carry the value before.
    previous: FxHashMap<Inst, Inst>,
}

/// `shape` has the lanes and the bits of a register.
pub(super) fn vector_loop<'l>(
    ed: &mut Editor<'_>,
    scev: &mut ScalarEvolution<'l>,
    plan: &Plan,
    (lanes, register): (u32, u32),
) {
    let (target, count) = (scev.target, plan.exits.count(ed, scev));
    let obstacle = plan.memory.obstacle(ed, scev, &count, lanes);
    let skeleton = LoopSkeleton::new(ed, scev, &count, plan.is_exact, lanes.into());
    let (vectors, resized, masks, pointers, ways, stepping, previous) = Default::default();
    let (block, index) = (skeleton.body, skeleton.phi(ed, ed.cx.zero(ed.type_of(skeleton.done))));
    let mut emitter = Emitter {
        ed,
        scev,
        target,
        plan,
        skeleton: &skeleton,
        lanes,
        register,
        block,
        index,
        vectors,
        resized,
        masks,
        pointers,
        ways,
        stepping,
        previous,
    };
    emitter.start_phis();
    emitter.start_pointers();
    let accesses =
        |is_early| plan.accesses().filter(move |it| plan.exits.early.contains(&it.1.access.inst) == is_early);
    accesses(true).for_each(|(index, _)| emitter.access(index));
    emitter.leave_early();
    accesses(false).for_each(|(index, _)| emitter.access(index));
    let (goes_on, done) = emitter.count();
    let resumed = emitter.finish_phis(done);
    let results: Vec<_> = skeleton
        .results(emitter.ed)
        .into_iter()
        .map(|(phi, value)| (phi, emitter.result(value, &resumed, done)))
        .collect();
    let latch = emitter.block;
    skeleton.finish(ed, (latch, goes_on), obstacle, &resumed, &results);
    ed.forget_variables(target.blocks(), &[block]);
}

impl<'a> Emitter<'_, 'a, '_> {
    fn ahead(&mut self) -> Builder<'_, 'a> {
        self.ed.before(self.target.entry_point(self.ed.view()))
    }

    fn body(&mut self, like: Inst) -> Builder<'_, 'a> {
        self.ed.at_end(self.block).like(like)
    }

    fn start_phis(&mut self) {
        let plan = self.plan;
        for (phi, kind) in plan.header_phis.iter().filter(|(phi, _)| plan.vectors.contains(phi)) {
            let mut first = self.target.first_and_next(self.ed.view(), *phi).0;
            if matches!(kind, HeaderPhi::Reduction(ReductionKind::AnyOf(_), _) | HeaderPhi::Extremum(_)) {
                // The lanes are compared in the end.
                first = self.ahead().freeze(first);
                set_incoming(self.ed, *phi, self.target.preheader, first);
            }
            let lanes = plan.sum_lanes(self.ed.view(), *phi, (self.lanes, self.register)).unwrap_or(self.lanes);
            let new = match kind {
                HeaderPhi::Induction(moving) => self.induction(first, &moving.step),
                _ => {
                    let start = match kind {
                        HeaderPhi::Reduction(reduction, _) => reduction.start(&mut self.ahead(), first, lanes),
                        _ => splat(&mut self.ahead(), first, lanes),
                    };
                    self.skeleton.phi(self.ed, start)
                }
            };
            match kind {
                HeaderPhi::FirstOrderRecurrence => _ = self.previous.insert(*phi, new),
                _ => _ = self.vectors.insert((*phi).into(), new.into()),
            }
        }
    }

    /// The vector of a number that moves by `step` in each iteration of the old loop.
    fn induction(&mut self, first: Value, step: &Expr) -> Inst {
        let lanes = self.lanes;
        let offsets: Vec<Value> = (0..lanes).map(|lane| self.scev.expand(self.ed, &step.scaled(lane.into()))).collect();
        let step = self.scev.expand(self.ed, &step.scaled(lanes.into()));
        let build = &mut self.ahead();
        let (all, offsets, step) = (splat(build, first, lanes), gather(build, &offsets), splat(build, step, lanes));
        let start = build.add(all, offsets);
        let phi = self.skeleton.phi(self.ed, start);
        self.stepping.push((phi, step));
        phi
    }

    /// Ends the first block with a branch that leaves if any lane would.
    fn leave_early(&mut self) {
        let (exits, like, mut any) = (&self.plan.exits, self.ed.terminator(self.target.latch), None);
        let tests = exits.tests.iter().map(|&(condition, leaves_on)| (condition, Some(leaves_on)));
        for (value, leaves_on) in tests.chain(exits.numbers.iter().map(|&number| (number, None))) {
            let (vector, mut build) = (self.vector(value), self.body(like));
            let leaves = match leaves_on {
                Some(true) => vector,
                Some(false) => build.not(vector),
                None => build.fcmp(FloatPredicate::Uno, vector, vector),
            };
            // The lanes after one that leaves may be poison.
            let leaves = build.freeze(leaves);
            any = Some(any.map_or(leaves, |any| build.or(any, leaves)));
        }
        let Some(any) = any else { return };
        let (rest, middle) = (self.ed.add_block_after(self.block), self.skeleton.middle);
        let leaves = self.body(like).call(Intrinsic::ReduceOr, Type::I1, &[any]);
        self.body(like).cond_br(leaves, middle, rest);
        self.block = rest;
    }

    /// Gives a phi of the vector loop its next value, and says what it is afterwards.
    fn close(&mut self, phi: Inst, next: Value) -> Value {
        self.ed.add_incoming(phi, next, self.block);
        if self.block == self.skeleton.body {
            return next;
        }
        let last = self.ed.add_phi(self.skeleton.middle, self.ed.type_of(next));
        self.ed.push_operands(last, &[phi.into(), self.skeleton.body.into(), next, self.block.into()]);
        last.into()
    }

    /// The condition for going on, and how many iterations have been done afterwards.
    fn count(&mut self) -> (Value, Value) {
        let mut build = self.ed.at_end(self.block);
        let next = build.binary_imm(BinOp::Add, self.index.into(), self.lanes.into());
        let (goes_on, last) = (build.icmp(IntPredicate::Ne, next, self.skeleton.done), self.close(self.index, next));
        (goes_on, if last == next { self.skeleton.done } else { last })
    }

    /// For each lane, the number of the last iteration with this update, plus the number of lanes. Before the first it
    /// is the lane's own number.
    fn stamps(&mut self, like: Inst, (condition, when): Update) -> Value {
        let (cx, lanes, ty) = (self.ed.cx, self.lanes, self.ed.type_of(self.skeleton.done));
        let now = self.induction(cx.int(ty, lanes.into()), &Expr::constant(ty.int_width().unwrap_or(32), 1)).into();
        let numbers: Vec<Value> = (0..lanes).map(|lane| cx.int(ty, lane.into())).collect();
        let stamps = self.skeleton.phi(self.ed, cx.aggregate(cx.vector_type(ty, lanes), &numbers));
        let (mask, mut build) = (self.vector(condition), self.body(like));
        let mask = build.freeze(mask);
        let next = if when { build.select(mask, now, stamps.into()) } else { build.select(mask, stamps.into(), now) };
        self.close(stamps, next)
    }

    /// Gives the phis their next values, and says what those of the old loop go on with.
    fn finish_phis(&mut self, done: Value) -> Vec<(Inst, Value)> {
        let (middle, lanes, phis) = (self.skeleton.middle, self.lanes, &self.plan.header_phis);
        let (mut resumed, mut winners) = (Vec::new(), FxHashMap::default());
        let is_position = |it: &&(Inst, HeaderPhi)| matches!(it.1, HeaderPhi::Position(..));
        for &(phi, ref kind) in phis.iter().filter(|it| !is_position(it)).chain(phis.iter().filter(is_position)) {
            let (first, next) = self.target.first_and_next(self.ed.view(), phi);
            let value = match kind {
                HeaderPhi::Induction(moving) => self.in_iteration(moving, (middle, done), Flags::empty()),
                HeaderPhi::Position(update, moving) => {
                    let ty = self.ed.type_of(self.skeleton.done);
                    let stamp = *winners.entry(*update).or_insert_with(|| {
                        let stamps = self.stamps(phi, *update);
                        self.ed.at_end(middle).call(Intrinsic::ReduceUMax, ty, &[stamps])
                    });
                    let lanes = self.ed.cx.int(ty, lanes.into());
                    let iteration = self.ed.at_end(middle).sub(stamp, lanes);
                    let found = self.in_iteration(moving, (middle, iteration), Flags::empty());
                    let mut build = self.ed.at_end(middle).like(phi);
                    let is_none = build.icmp(IntPredicate::Ult, stamp, lanes);
                    build.select(is_none, first, found)
                }
                _ => {
                    let new = self.previous.get(&phi).copied().or_else(|| self.vectors[&phi.into()].as_inst());
                    let next = self.vector(next);
                    let last = self.close(new.expect("it has a phi"), next);
                    let stamps = kind.stamped().map(|update| self.stamps(phi, update));
                    let build = &mut self.ed.at_end(middle).like(phi);
                    match kind {
                        HeaderPhi::Reduction(reduction, _) => reduction.finish(build, first, last, lanes),
                        HeaderPhi::Extremum(extremum) => {
                            let (best, stamp) = extremum.finish(build, last, stamps, lanes);
                            winners.extend(stamp.map(|stamp| (extremum.update, stamp)));
                            best
                        }
                        _ => build.extract_element(last, lanes - 1),
                    }
                }
            };
            resumed.push((phi, value));
        }
        for (phi, step) in std::mem::take(&mut self.stepping) {
            let next = self.ed.at_end(self.block).add(phi.into(), step);
            self.ed.add_incoming(phi, next, self.block);
        }
        resumed
    }

    /// The value of a recurrence in the iteration that has this number, computed at the end of a block.
    fn in_iteration(&mut self, moving: &AddRec, (block, number): (Block, Value), flags: Flags) -> Value {
        let (start, step) = (self.scev.expand_start(self.ed, moving), self.scev.expand(self.ed, &moving.step));
        let (ty, build) = (self.ed.type_of(step), &mut self.ed.at_end(block));
        let way = *self.ways.entry((number, step)).or_insert_with(|| {
            let number = build.resize(number, ty, false);
            build.mul(number, step)
        });
        if moving.base.is_some() { build.gep(flags, Type::I8, start, &[way]) } else { build.add(start, way) }
    }

    /// What a value is when the vector loop has done the last iteration.
    fn result(&mut self, value: Value, resumed: &[(Inst, Value)], done: Value) -> Value {
        let f = self.ed.view();
        if self.target.is_invariant(f, value) {
            value
        } else if let Some(&(_, total)) = resumed.iter().find(|(phi, _)| self.target.first_and_next(f, *phi).1 == value)
        {
            total
        } else {
            let moving = self.scev.of(f, value).expect("the plan has admitted it");
            let earlier = AddRec { start: moving.start.minus(&moving.step), ..moving };
            self.in_iteration(&earlier, (self.skeleton.middle, done), Flags::empty())
        }
    }
}
