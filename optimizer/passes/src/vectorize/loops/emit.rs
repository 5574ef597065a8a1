//! Writes the vector loop, as one block.
//!
//! Accesses keep their order. Everything else is made when it is first needed.

use llathe_ir::{Block, Builder, Editor, Flags, Inst, Op, Symbol, Type, Value};
use rustc_hash::FxHashMap;

use super::header_phis::{HeaderPhi, ReductionKind};
use super::memory::MAX_SPREAD;
use super::plan::{Plan, inner_condition};
use crate::analysis::dependence::MemRef;
use crate::analysis::scev::{AddRec, Expr, ScalarEvolution};
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::loops::loop_simplify::set_incoming;
use crate::loops::skeleton::LoopSkeleton;
use crate::vectorize::{gather, lane_operands, splat, widen};

struct Emitter<'e, 'a, 'l> {
    ed: &'e mut Editor<'a>,
    scev: &'e mut ScalarEvolution<'l>,
    target: SimplifiedLoop<'l>,
    plan: &'e Plan,
    skeleton: &'e LoopSkeleton<'l>,
    lanes: u32,
    vectors: FxHashMap<Value, Value>,
    /// Which lanes run each block, unless all do.
    masks: FxHashMap<Block, Option<Value>>,
    /// The lowest address of each group of accesses in a vector iteration, and the phi that holds it.
    pointers: Vec<(AddRec, Inst)>,
    /// The phis of the vector loop that move by an invariant.
    stepping: Vec<(Inst, Value)>,
    /// The phis that hold the last vector iteration's vector, for those of the old loop that carry the value before.
    previous: FxHashMap<Inst, Inst>,
}

pub(super) fn vector_loop<'l>(ed: &mut Editor<'_>, scev: &mut ScalarEvolution<'l>, plan: &Plan, lanes: u32) {
    let (target, obstacle) = (scev.target, plan.memory.obstacle(ed, scev, &plan.count, lanes));
    let skeleton = LoopSkeleton::new(ed, scev, &plan.count, plan.is_exact, lanes.into());
    let (vectors, masks, previous) = Default::default();
    let mut emitter = Emitter {
        ed,
        scev,
        target,
        plan,
        skeleton: &skeleton,
        lanes,
        vectors,
        masks,
        pointers: Vec::new(),
        stepping: Vec::new(),
        previous,
    };
    emitter.start_phis();
    emitter.start_pointers();
    plan.memory
        .mem_refs
        .iter()
        .filter(|it| plan.vectors.contains(&it.access.inst))
        .for_each(|mem_ref| emitter.access(mem_ref));
    let resumed = emitter.finish_phis();
    let results: Vec<_> =
        skeleton.results(emitter.ed).into_iter().map(|(phi, value)| (phi, emitter.result(value, &resumed))).collect();
    let goes_on = skeleton.add_induction(ed, skeleton.body);
    let latch = skeleton.body;
    skeleton.finish(ed, (latch, goes_on), obstacle, &resumed, &results);
    ed.forget_variables(target.blocks(), &[latch]);
}

impl<'a> Emitter<'_, 'a, '_> {
    fn ahead(&mut self) -> Builder<'_, 'a> {
        self.ed.before(self.target.entry_point(self.ed.view()))
    }

    fn body(&mut self, like: Inst) -> Builder<'_, 'a> {
        self.ed.at_end(self.skeleton.body).like(like)
    }

    fn start_phis(&mut self) {
        let (lanes, plan) = (self.lanes, self.plan);
        for (phi, kind) in plan.header_phis.iter().filter(|(phi, _)| plan.vectors.contains(phi)) {
            let mut first = self.target.first_and_next(self.ed.view(), *phi).0;
            if matches!(kind, HeaderPhi::Reduction(ReductionKind::AnyOf(_), _)) {
                // The lanes are compared with it in the end.
                first = self.ahead().freeze(first);
                set_incoming(self.ed, *phi, self.target.preheader, first);
            }
            let start = match kind {
                HeaderPhi::Induction(moving) => {
                    let offsets: Vec<Value> =
                        (0..lanes).map(|lane| self.scev.expand(self.ed, &moving.step.scaled(lane.into()))).collect();
                    let (all, offsets) = (splat(&mut self.ahead(), first, lanes), gather(&mut self.ahead(), &offsets));
                    self.ahead().add(all, offsets)
                }
                HeaderPhi::Reduction(reduction, _) => reduction.start(&mut self.ahead(), first, lanes),
                HeaderPhi::FirstOrderRecurrence => splat(&mut self.ahead(), first, lanes),
            };
            let new = self.skeleton.phi(self.ed, start);
            if let HeaderPhi::Induction(moving) = kind {
                let step = self.scev.expand(self.ed, &moving.step.scaled(lanes.into()));
                let step = splat(&mut self.ahead(), step, lanes);
                self.stepping.push((new, step));
            }
            match kind {
                HeaderPhi::FirstOrderRecurrence => _ = self.previous.insert(*phi, new),
                _ => _ = self.vectors.insert((*phi).into(), new.into()),
            }
        }
    }

    fn start_pointers(&mut self) {
        let mut groups: Vec<AddRec> = Vec::new();
        for mem_ref in self.plan.memory.mem_refs.iter().filter(|it| self.plan.vectors.contains(&it.access.inst)) {
            let Some(address) = &mem_ref.address else { continue };
            let lowest = AddRec { start: address.start.offset(self.lowest_lane(mem_ref)), ..address.clone() };
            match groups.iter_mut().find_map(|group| Some((nearby(group, &lowest)?, group))) {
                Some((..0, group)) => *group = lowest,
                Some(_) => {}
                None => groups.push(lowest),
            }
        }
        for group in groups {
            let (first, step) = (
                self.scev.expand_start(self.ed, &group),
                self.scev.expand(self.ed, &group.step.scaled(self.lanes.into())),
            );
            let phi = self.skeleton.phi(self.ed, first);
            self.stepping.push((phi, step));
            self.pointers.push((group, phi));
        }
    }

    /// How far the lowest address of a vector iteration is from that of its first lane.
    fn lowest_lane(&self, mem_ref: &MemRef) -> i64 {
        mem_ref.stride().unwrap_or(0).min(0).wrapping_mul(i64::from(self.lanes) - 1)
    }

    /// The address of one lane of an access.
    fn address(&mut self, mem_ref: &MemRef, lane: u32) -> Value {
        let Some(address) = &mem_ref.address else { return self.lane_of(mem_ref.access.pointer, lane) };
        let lowest = AddRec { start: address.start.offset(self.lowest_lane(mem_ref)), ..address.clone() };
        let near = self.pointers.iter().filter_map(|(group, phi)| Some((group.distance_to(&lowest)?, *phi)));
        let (gap, pointer) = near.min_by_key(|&(gap, _)| gap as u64).expect("each access has a group");
        let offset = address.step.scaled(lane.into()).offset(gap.wrapping_sub(self.lowest_lane(mem_ref)));
        // Every address of a vector iteration is accessed, so none wraps on the way up from the lowest.
        let flags = if offset.as_constant().is_some_and(|offset| offset > 0) { Flags::NUW } else { Flags::empty() };
        let bytes = self.scev.expand(self.ed, &offset);
        if offset.is_zero() {
            pointer.into()
        } else {
            self.body(mem_ref.access.inst).gep(flags, Type::I8, pointer.into(), &[bytes])
        }
    }

    /// One lane of a value, as a scalar.
    fn lane_of(&mut self, value: Value, lane: u32) -> Value {
        let Some(inst) = value.as_inst().filter(|_| !self.target.is_invariant(self.ed.view(), value)) else {
            return value;
        };
        if !matches!(self.ed.op(inst), Op::Gep(_)) {
            let vector = self.vector(value);
            return self.body(inst).extract_element(vector, lane);
        }
        let operands: Vec<Value> =
            self.ed.operands(inst).to_vec().into_iter().map(|operand| self.lane_of(operand, lane)).collect();
        let (op, ty, flags) = (self.ed.op(inst), self.ed.result_type(inst), self.ed.flags(inst));
        self.body(inst).emit(op, ty, flags, &operands).into()
    }

    fn access(&mut self, mem_ref: &MemRef) {
        let (access, lanes, stride) = (mem_ref.access, self.lanes, mem_ref.stride());
        let stored = access.is_store.then(|| self.vector(self.ed.operand(access.inst, 0)));
        let tag = self.ed.attachment(access.inst, Symbol::TBAA);
        let transfer = |emitter: &mut Self, lane: u32, ty: Type, value: Option<Value>| {
            let pointer = emitter.address(mem_ref, lane);
            let mut build = emitter.body(access.inst);
            let done = value
                .map(|value| build.store(value, pointer, access.align).into())
                .unwrap_or_else(|| build.load(ty, pointer, access.align));
            done.as_inst().into_iter().for_each(|inst| emitter.ed.set_attachment(inst, Symbol::TBAA, tag));
            done
        };
        let loaded = if stride.is_some_and(|stride| stride.unsigned_abs() == access.size) {
            let is_reversed = stride < Some(0);
            let order = |emitter: &mut Self, vector| {
                if is_reversed { emitter.shuffled(access.inst, [vector; 2], (0..lanes).rev()) } else { vector }
            };
            let (ty, stored) = (self.ed.cx.vector_type(access.ty, lanes), stored.map(|vector| order(self, vector)));
            let done = transfer(self, if is_reversed { lanes - 1 } else { 0 }, ty, stored);
            stored.is_none().then(|| order(self, done))
        } else if stride == Some(0) && stored.is_none() {
            let scalar = transfer(self, 0, access.ty, None);
            Some(splat(&mut self.body(access.inst), scalar, lanes))
        } else {
            let one = |lane| {
                let value = stored.map(|vector| self.body(access.inst).extract_element(vector, lane));
                transfer(self, lane, access.ty, value)
            };
            let scalars: Vec<Value> = (0..lanes).map(one).collect();
            stored.is_none().then(|| gather(&mut self.body(access.inst), &scalars))
        };
        self.vectors.extend(loaded.map(|vector| (access.inst.into(), vector)));
    }

    fn shuffled(&mut self, like: Inst, [first, second]: [Value; 2], lanes: impl Iterator<Item = u32>) -> Value {
        self.body(like).shuffle(first, second, &lanes.map(Some).collect::<Vec<_>>())
    }

    fn vector(&mut self, value: Value) -> Value {
        if let Some(&known) = self.vectors.get(&value) {
            return known;
        }
        let (lanes, f) = (self.lanes, self.ed.view());
        let vector = match value.as_inst().filter(|_| !self.target.is_invariant(f, value)) {
            None => splat(&mut self.ahead(), value, lanes),
            Some(phi) if let Some(&last) = self.previous.get(&phi) => {
                let now = self.vector(self.target.first_and_next(f, phi).1);
                self.shuffled(phi, [last.into(), now], lanes - 1..2 * lanes - 1)
            }
            Some(phi) if f.op(phi) == Op::Phi => self.blend(phi),
            Some(inst) => {
                let operands = lane_operands(f, inst).expect("the plan has admitted it").to_vec();
                // Partial results may overflow where the whole does not.
                let is_partial = self
                    .plan
                    .header_phis
                    .iter()
                    .any(|(_, kind)| matches!(kind, HeaderPhi::Reduction(_, chain) if chain.contains(&inst)));
                let flags = if is_partial { f.flags(inst) & (Flags::FAST - Flags::NINF) } else { f.flags(inst) };
                let vectors: Vec<Value> = operands.into_iter().map(|operand| self.vector(operand)).collect();
                widen(&mut self.body(inst), inst, flags, &vectors)
            }
        };
        self.vectors.insert(value, vector);
        vector
    }

    /// A phi after a branch, as selects.
    fn blend(&mut self, phi: Inst) -> Value {
        let (block, incoming): (_, Vec<(Value, Block)>) = (self.ed.block_of(phi), self.ed.incoming(phi).collect());
        let first = self.vector(incoming[0].0);
        incoming[1..].iter().fold(first, |rest, &(value, from)| {
            let (value, mask) = (self.vector(value), self.edge_mask(from, block));
            mask.map_or(value, |mask| self.body(phi).select(mask, value, rest))
        })
    }

    fn edge_mask(&mut self, from: Block, to: Block) -> Option<Value> {
        let (reaches, branch) = (self.block_mask(from), self.ed.terminator(from));
        let is_split = self.ed.successors(from).any(|next| next != to);
        let Some(condition) = inner_condition(self.ed.view(), self.target, from).filter(|_| is_split) else {
            return reaches;
        };
        let mut takes = self.vector(condition);
        if self.ed.block_operand(branch, 1) != to {
            takes = self.body(branch).not(takes);
        }
        // A lane that does not get here may have poison for a condition.
        let none = self.ed.cx.zero(self.ed.type_of(takes));
        Some(reaches.map_or(takes, |reaches| self.body(branch).select(reaches, takes, none)))
    }

    fn block_mask(&mut self, block: Block) -> Option<Value> {
        if self.target.runs_every_iteration(block) {
            return None;
        } else if let Some(&known) = self.masks.get(&block) {
            return known;
        }
        let (preds, like): (Vec<Block>, _) = (self.ed.predecessors(block).collect(), self.ed.terminator(block));
        let edges: Option<Vec<Value>> = preds.into_iter().map(|pred| self.edge_mask(pred, block)).collect();
        let mask = edges.and_then(|edges| edges.into_iter().reduce(|any, edge| self.body(like).or(any, edge)));
        self.masks.insert(block, mask);
        mask
    }

    /// Gives the phis their next values, and says what those of the old loop go on with.
    fn finish_phis(&mut self) -> Vec<(Inst, Value)> {
        let (body, middle, lanes) = (self.skeleton.body, self.skeleton.middle, self.lanes);
        let mut resumed = Vec::new();
        for (phi, kind) in &self.plan.header_phis {
            let (first, next) = self.target.first_and_next(self.ed.view(), *phi);
            if let HeaderPhi::Induction(moving) = kind {
                resumed.push((*phi, self.after(moving, 0)));
                continue;
            }
            let (next, new) =
                (self.vector(next), self.previous.get(phi).copied().or_else(|| self.vectors[&(*phi).into()].as_inst()));
            new.into_iter().for_each(|new| self.ed.add_incoming(new, next, body));
            let build = &mut self.ed.at_end(middle).like(*phi);
            resumed.push((
                *phi,
                if let HeaderPhi::Reduction(reduction, _) = kind {
                    reduction.finish(build, first, next, lanes)
                } else {
                    build.extract_element(next, lanes - 1)
                },
            ));
        }
        for (phi, step) in std::mem::take(&mut self.stepping) {
            let mut build = self.ed.at_end(body);
            let next = if build.ed.result_type(phi).is_ptr() {
                build.gep(Flags::empty(), Type::I8, phi.into(), &[step])
            } else {
                build.add(phi.into(), step)
            };
            self.ed.add_incoming(phi, next, body);
        }
        resumed
    }

    /// The value of a recurrence so many iterations from the first that the vector loop does not do.
    fn after(&mut self, moving: &AddRec, offset: i64) -> Value {
        let done: Expr = self.scev.opaque(self.ed, self.skeleton.done);
        let shifted = AddRec { start: moving.start.plus_times(&moving.step, offset), ..moving.clone() };
        self.scev.expand_at(self.ed, &shifted, &done)
    }

    /// What a value is when the vector loop has done the last iteration.
    fn result(&mut self, value: Value, resumed: &[(Inst, Value)]) -> Value {
        let f = self.ed.view();
        if self.target.is_invariant(f, value) {
            value
        } else if let Some(&(_, total)) = resumed.iter().find(|(phi, _)| self.target.first_and_next(f, *phi).1 == value)
        {
            total
        } else {
            let moving = self.scev.of(f, value).expect("the plan has admitted it");
            self.after(&moving, -1)
        }
    }
}

fn nearby(group: &AddRec, address: &AddRec) -> Option<i64> {
    group.distance_to(address).filter(|gap| gap.unsigned_abs() < MAX_SPREAD)
}
