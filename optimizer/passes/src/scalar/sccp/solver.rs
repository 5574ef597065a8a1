//! The lattice and the worklists of `sccp`, which `ipsccp` drives across calls.

use llathe_ir::{BinOp, Block, Function, Inst, Op, Sort, Type, Use, Value, fold};
use smallvec::SmallVec;

/// A struct with more fields than this has one state, like a scalar.
const MAX_FIELDS: u64 = 8;

/// The state of each field of a value. Those that are missing are unseen.
pub(crate) type Fields = SmallVec<[State; 2]>;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum State {
    /// Nothing that runs has given it a value yet.
    Unseen,
    Constant(Value),
    Varying,
}

pub(crate) struct Solver<'a> {
    f: Function<'a>,
    /// Where the states of each instruction start, and end at the next one's.
    starts: Vec<u32>,
    states: Vec<State>,
    live: Vec<bool>,
    /// Whether the instructions of a live block have had their first visit.
    visited: Vec<bool>,
    /// Whether every edge out of a block has been taken.
    left_everywhere: Vec<bool>,
    /// The one edge taken out of each other block.
    targets: Vec<Option<Block>>,
    new_blocks: Vec<Block>,
    changed: Vec<Inst>,
    /// For each block, the entries of phis that name it, as a range of `entries`.
    entry_starts: Vec<u32>,
    entries: Vec<(Block, Inst, Value)>,
    /// The state of each parameter as a whole. Those that are missing vary.
    params: Vec<State>,
    /// The calls and `ret`s that have been reached or whose operands have changed, if the user deals with those.
    crossings: Option<Vec<Inst>>,
}

fn index(inst: Inst) -> usize {
    inst.as_u32() as usize
}

fn position(block: Block) -> usize {
    block.as_u32() as usize
}

impl<'a> Solver<'a> {
    pub(super) fn new(f: Function<'a>) -> Self {
        let mut starts = vec![0; f.inst_id_bound() + 1];
        let mut entries = Vec::new();
        for inst in f.insts() {
            starts[index(inst) + 1] = Self::field_count(f, f.result_type(inst)).unwrap_or(1) as u32;
            if f.op(inst) == Op::Phi {
                entries.extend(f.incoming(inst).map(|(value, pred)| (pred, inst, value)));
            }
        }
        entries.sort_on(|entry| entry.0);
        let mut entry_starts = vec![0; f.block_id_bound() + 1];
        entries.iter().for_each(|entry| entry_starts[position(entry.0) + 1] += 1);
        for counts in [&mut starts, &mut entry_starts] {
            (1..counts.len()).for_each(|next| counts[next] += counts[next - 1]);
        }
        Self {
            f,
            states: vec![State::Unseen; starts[f.inst_id_bound()] as usize],
            starts,
            live: vec![false; f.block_id_bound()],
            visited: vec![false; f.block_id_bound()],
            left_everywhere: vec![false; f.block_id_bound()],
            targets: vec![None; f.block_id_bound()],
            new_blocks: Vec::new(),
            changed: Vec::new(),
            entry_starts,
            entries,
            params: Vec::new(),
            crossings: None,
        }
    }

    /// A solver whose user gives the states of parameters and of the results of calls.
    pub(crate) fn across_calls(f: Function<'a>, params: State) -> Self {
        Self { params: vec![params; f.param_count()], crossings: Some(Vec::new()), ..Self::new(f) }
    }

    /// Notes that the function can run.
    pub(crate) fn enter(&mut self) {
        self.reach(self.f.entry());
    }

    pub(crate) fn lower_param(&mut self, index: usize, state: State) {
        let (f, lowered) = (self.f, self.meet(self.params[index], state));
        if std::mem::replace(&mut self.params[index], lowered) != lowered {
            f.uses(Value::param(index as u32)).for_each(|site| self.revisit(site));
        }
    }

    pub(crate) fn lower_fields(&mut self, inst: Inst, fields: &Fields) {
        self.lower(inst, |_, field| fields.get(field).copied().unwrap_or(State::Unseen));
    }

    /// Lowers `fields` by the state of `value`, and says whether that changed them.
    pub(crate) fn meet_into(&self, fields: &mut Fields, value: Value) -> bool {
        fields.resize(Self::field_count(self.f, self.f.type_of(value)).unwrap_or(1) as usize, State::Unseen);
        let met: Fields =
            fields.iter().enumerate().map(|(field, &old)| self.meet(old, self.state(value, field))).collect();
        std::mem::replace(fields, met) != *fields
    }

    /// The number of fields of a type that is tracked field by field.
    fn field_count(f: Function<'_>, ty: Type) -> Option<u64> {
        ty.is_struct().then(|| f.cx.element_count(ty))?.filter(|len| (1..=MAX_FIELDS).contains(len))
    }

    pub(super) fn is_live(&self, block: Block) -> bool {
        self.live[position(block)]
    }

    fn slots(&self, inst: Inst) -> std::ops::Range<usize> {
        self.starts[index(inst)] as usize..self.starts[index(inst) + 1] as usize
    }

    /// The state of one field of a tracked struct, or with `field` zero that of any other value.
    fn state(&self, value: Value, field: usize) -> State {
        match value.as_inst() {
            Some(inst) => self.states[self.starts[index(inst)] as usize + field],
            None if !value.is_const() => match value.as_param().and_then(|index| self.params.get(index as usize)) {
                Some(&State::Constant(whole)) => self.state(whole, field),
                state => state.copied().unwrap_or(State::Varying),
            },
            None if Self::field_count(self.f, self.f.type_of(value)).is_none() => State::Constant(value),
            None => self.f.cx.element(value, field as u64).map_or(State::Varying, State::Constant),
        }
    }

    /// The state of a value as a whole.
    pub(crate) fn whole(&self, value: Value) -> State {
        let ty = self.f.type_of(value);
        let Some(len) = Self::field_count(self.f, ty) else { return self.state(value, 0) };
        let fields = (0..len as usize).map(|field| self.state(value, field));
        Self::with_constants(fields, |fields| Some(self.f.cx.aggregate(ty, fields)))
    }

    fn with_constants(states: impl Iterator<Item = State>, fold: impl FnOnce(&[Value]) -> Option<Value>) -> State {
        let mut constants = SmallVec::<[Value; 4]>::new();
        for state in states {
            let State::Constant(constant) = state else { return state };
            constants.push(constant);
        }
        fold(&constants).map_or(State::Varying, State::Constant)
    }

    pub(crate) fn constant(&self, value: Value) -> Option<Value> {
        if value.as_inst().is_some() && self.state(value, 0) == State::Varying {
            return None;
        }
        if let State::Constant(constant) = self.whole(value) { Some(constant) } else { None }
    }

    /// What holds for a value that is one of the two. An `undef` may be any constant that is not poison.
    fn meet(&self, first: State, second: State) -> State {
        let cx = self.f.cx;
        let yields =
            |weak, strong| cx.is_poison(weak) || cx.is_undef_or_poison(weak) && fold::is_well_defined(cx, strong);
        match (first, second) {
            (State::Unseen, other) | (other, State::Unseen) => other,
            (State::Constant(a), State::Constant(b)) if a == b || yields(b, a) => first,
            (State::Constant(a), State::Constant(b)) if yields(a, b) => second,
            _ => State::Varying,
        }
    }

    /// Lowers each state of `inst` by what `state` gives for that field.
    fn lower(&mut self, inst: Inst, state: impl Fn(&Self, usize) -> State) {
        let mut changed = false;
        for (field, slot) in self.slots(inst).enumerate() {
            let lowered = self.meet(self.states[slot], state(self, field));
            changed |= std::mem::replace(&mut self.states[slot], lowered) != lowered;
        }
        if changed && !self.f.is_unused(inst) {
            self.changed.push(inst);
        }
    }

    /// Propagates what is known so far. Across calls, gives the calls and `ret`s to look at.
    pub(crate) fn solve(&mut self) -> Vec<Inst> {
        let f = self.f;
        loop {
            if let Some(inst) = self.changed.pop() {
                f.uses(inst).for_each(|site| self.revisit(site));
            } else if let Some(block) = self.new_blocks.pop() {
                self.visit_block(block);
            } else {
                return self.crossings.as_mut().map(std::mem::take).unwrap_or_default();
            }
        }
    }

    /// No user of a value has been visited before its definition, so there is none to tell of the first state.
    fn visit_block(&mut self, block: Block) {
        let (f, end) = (self.f, self.f.terminator(block));
        f.block_insts(block).filter(|&inst| inst != end && f.op(inst) != Op::Phi).for_each(|inst| self.visit(inst));
        self.changed.clear();
        self.visited[position(block)] = true;
        self.visit(end);
    }

    fn reach(&mut self, block: Block) {
        if !std::mem::replace(&mut self.live[position(block)], true) {
            self.new_blocks.push(block);
        }
    }

    fn is_taken(&self, from: Block, to: Block) -> bool {
        self.left_everywhere[position(from)] || self.targets[position(from)] == Some(to)
    }

    fn revisit(&mut self, Use { user, index, .. }: Use) {
        let block = self.f.block_of(user);
        if self.f.op(user) != Op::Phi {
            if self.visited[position(block)] {
                self.visit(user);
            }
        } else if self.is_taken(self.f.block_operand(user, index + 1), block) {
            let value = self.f.operand(user, index);
            self.lower(user, |solver, field| solver.state(value, field));
        }
    }

    fn visit(&mut self, inst: Inst) {
        let f = self.f;
        let op = f.op(inst);
        if op.is_terminator() {
            self.leave(f.block_of(inst));
        }
        if let Some(crossings) = &mut self.crossings
            && (op == Op::Ret || op.call_info().is_some() && f.intrinsic(inst).is_none())
        {
            return crossings.push(inst);
        }
        if f.is_unused(inst) || self.states[self.slots(inst)].iter().all(|&state| state == State::Varying) {
            return;
        }
        let is_tracked = |value| Self::field_count(f, f.type_of(value)).is_some();
        let field_index = |index| f.cx.as_u64(index).unwrap_or(0) as usize;
        match (op, f.operands(inst)) {
            (Op::Select, &[condition, if_true, if_false]) => {
                self.lower(inst, |solver, field| match solver.state(condition, 0) {
                    State::Unseen => State::Unseen,
                    State::Constant(Value::TRUE) => solver.state(if_true, field),
                    State::Constant(Value::FALSE) => solver.state(if_false, field),
                    _ => solver.meet(solver.state(if_true, field), solver.state(if_false, field)),
                })
            }
            (Op::InsertValue, &[outer, value, index]) if is_tracked(outer) => self.lower(inst, |solver, field| {
                if field == field_index(index) { solver.whole(value) } else { solver.state(outer, field) }
            }),
            (Op::ExtractValue, &[outer, index]) if is_tracked(outer) => {
                self.lower_whole(inst, self.state(outer, field_index(index)));
            }
            // Most instructions end here, at their first visit.
            (Op::Load(_) | Op::Gep(_) | Op::ICmp(_) | Op::Cast(_), &[first, ..])
                if !is_tracked(inst.into()) && self.state(first, 0) == State::Varying =>
            {
                self.states[self.starts[index(inst)] as usize] = State::Varying;
                self.changed.push(inst);
            }
            _ => self.lower_whole(inst, self.evaluate(inst)),
        }
    }

    pub(crate) fn lower_whole(&mut self, inst: Inst, state: State) {
        self.lower(
            inst,
            |solver, field| if let State::Constant(whole) = state { solver.state(whole, field) } else { state },
        );
    }

    fn evaluate(&self, inst: Inst) -> State {
        let f = self.f;
        let (op, ty, operands) = (f.op(inst), f.result_type(inst), f.operands(inst));
        let states = operands.iter().map(|&operand| self.whole(operand));
        match op {
            Op::Load(access) if access.is_plain() => {
                Self::with_constants(states, |pointer| fold::load(f.cx, ty, pointer[0]))
            }
            Op::Binary(operator @ (BinOp::And | BinOp::Or | BinOp::Mul)) => {
                let absorbing = State::Constant(f.cx.int(ty, if operator == BinOp::Or { -1 } else { 0 }));
                match [self.state(operands[0], 0), self.state(operands[1], 0)] {
                    pair if pair.contains(&State::Unseen) => State::Unseen,
                    pair if pair.contains(&absorbing) => absorbing,
                    _ => Self::with_constants(states, |pair| f.fold(op, f.flags(inst), ty, pair)),
                }
            }
            _ if op.is_terminator() || op.is_pad() || op.call_info().is_some() && f.intrinsic(inst).is_none() => {
                State::Varying
            }
            _ => Self::with_constants(states, |constants| f.fold(op, f.flags(inst), ty, constants)),
        }
    }

    /// The target of a conditional branch or switch whose condition is a number.
    pub(super) fn decided_target(&self, block: Block) -> Option<Block> {
        let f = self.f;
        let end = Some(f.terminator(block)).filter(|&end| matches!(f.op(end), Op::CondBr | Op::Switch))?;
        let condition = self.constant(f.operand(end, 0)).filter(|&constant| f.cx.as_int(constant).is_some())?;
        if f.op(end) == Op::CondBr {
            return Some(f.block_operand(end, if condition == Value::TRUE { 1 } else { 2 }));
        }
        Some(f.cases(end).find(|case| case.0 == condition).map_or_else(|| f.block_operand(end, 1), |case| case.1))
    }

    /// Takes the edges out of `block` that its terminator can take, as far as is known.
    fn leave(&mut self, block: Block) {
        let f = self.f;
        let end = f.terminator(block);
        let is_conditional = matches!(f.op(end), Op::CondBr | Op::Switch);
        if self.left_everywhere[position(block)] || is_conditional && self.state(f.operand(end, 0), 0) == State::Unseen
        {
            return;
        }
        match self.decided_target(block) {
            Some(target) => {
                self.targets[position(block)] = Some(target);
                self.reach(target);
            }
            None => {
                self.left_everywhere[position(block)] = true;
                f.successors(block).for_each(|target| self.reach(target));
            }
        }
        for entry in self.entry_starts[position(block)]..self.entry_starts[position(block) + 1] {
            let (_, phi, value) = self.entries[entry as usize];
            if self.is_taken(block, f.block_of(phi)) {
                self.lower(phi, |solver, field| solver.state(value, field));
            }
        }
    }
}
