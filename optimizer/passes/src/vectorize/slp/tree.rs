//! The operands of like values, followed for as long as all lanes do the same.

use llathe_ir::{Editor, Effects, Flags, Function, Inst, ModRef, Op, Value};
use smallvec::SmallVec;

use crate::analysis::address::Address;
use crate::analysis::alias::{Aliases, Location};
use crate::loops::memory::{PlainAccess, plain_access};
use crate::vectorize::{costs, gather, lane_operands, splat, widen};

const MAX_DEPTH: u32 = 8;
const MAX_NODES: usize = 48;
/// How many instructions an access may move past, in all and for each lane.
const MAX_DISTANCE: usize = 160;
const DISTANCE_PER_LANE: usize = 16;

type Lanes = SmallVec<[Value; 4]>;

enum Node {
    /// Put together from scalars.
    Gather,
    /// Consecutive loads.
    Load,
    /// One operation, with the nodes of its operands.
    Operation(SmallVec<[usize; 3]>),
}

/// Operands come before their users.
pub(super) struct Tree<'a> {
    nodes: Vec<(Lanes, Node)>,
    /// The stores that go down to `last` too, before which the vector code stands.
    stores: &'a [PlainAccess],
    last: Inst,
    reach: usize,
    aliases: &'a mut Aliases,
}

impl<'a> Tree<'a> {
    pub(super) fn new(
        f: Function<'_>,
        lanes: Lanes,
        stores: &'a [PlainAccess],
        last: Inst,
        aliases: &'a mut Aliases,
    ) -> Self {
        let reach = MAX_DISTANCE.max(DISTANCE_PER_LANE * lanes.len());
        let mut tree = Self { nodes: Vec::new(), stores, last, reach, aliases };
        tree.add(f, lanes, MAX_DEPTH);
        tree
    }

    fn add(&mut self, f: Function<'_>, lanes: Lanes, depth: u32) -> usize {
        if let Some(known) = self.nodes.iter().position(|node| node.0 == lanes) {
            return known;
        }
        let is_local = |value: &Value| value.as_inst().filter(|&inst| f.block_of(inst) == f.block_of(self.last));
        let insts: Option<SmallVec<[Inst; 4]>> = lanes.iter().map(is_local).collect();
        let insts = insts.filter(|insts| depth > 0 && self.nodes.len() < MAX_NODES && !insts[1..].contains(&insts[0]));
        let node = insts.and_then(|insts| self.loads(f, &insts).or_else(|| self.operation(f, &insts, depth - 1)));
        self.nodes.push((lanes, node.unwrap_or(Node::Gather)));
        self.nodes.len() - 1
    }

    fn loads(&mut self, f: Function<'_>, insts: &[Inst]) -> Option<Node> {
        let first = plain_access(f, insts[0]).filter(|first| first.ty != llathe_ir::Type::I1)?;
        let start = Address::of(f, first.pointer);
        let follows = |(&inst, lane): (&Inst, u64)| {
            plain_access(f, inst)
                .is_some_and(|it| start.distance_to(&Address::of(f, it.pointer)) == Some((lane * first.size) as i64))
        };
        (insts.iter().zip(0..).all(follows) && insts.iter().all(|&inst| self.can_sink(f, inst, ModRef::WRITE)))
            .then_some(Node::Load)
    }

    fn operation(&mut self, f: Function<'_>, insts: &[Inst], depth: u32) -> Option<Node> {
        let (first, model) = (insts[0], lane_operands(f, insts[0])?);
        let is_alike = |&inst: &Inst| match f.intrinsic(first) {
            Some(id) => {
                f.intrinsic(inst) == Some(id)
                    && f.operands(inst)[1 + model.len()..] == f.operands(first)[1 + model.len()..]
            }
            None => f.op(inst) == f.op(first),
        };
        let mut columns: SmallVec<[Lanes; 3]> = model.iter().map(|_| Lanes::new()).collect();
        for inst in insts {
            let mut operands: Lanes = lane_operands(f, *inst).filter(|_| is_alike(inst))?.into();
            let commutes = matches!(f.op(first), Op::Binary(op) if op.is_commutative())
                || f.intrinsic(first).is_some_and(|id| id.is_commutative() || id == llathe_ir::Intrinsic::FMulAdd);
            if commutes
                && likeness(f, model[0], operands[1]) + likeness(f, model[1], operands[0])
                    > likeness(f, model[0], operands[0]) + likeness(f, model[1], operands[1])
            {
                operands.swap(0, 1);
            }
            (f.type_of(operands[0]) == f.type_of(model[0])).then_some(())?;
            columns.iter_mut().zip(operands).for_each(|(column, operand)| column.push(operand));
        }
        Some(Node::Operation(columns.into_iter().map(|column| self.add(f, column, depth)).collect()))
    }

    /// Whether an access can move down to `last`. `conflict` is what the instructions between must not do.
    pub(super) fn can_sink(&mut self, f: Function<'_>, access: Inst, conflict: ModRef) -> bool {
        let Some(location) = Location::of_access(f, access) else { return false };
        let mut inst = access;
        for _ in 0..self.reach {
            let Some(next) = f.next_inst(inst).filter(|_| inst != self.last) else { return inst == self.last };
            inst = next;
            let (is_own, effects) = (self.stores.iter().any(|store| store.inst == inst), f.effects(inst));
            let is_seen = conflict.contains(ModRef::READ) && effects.contains(Effects::MAY_NOT_CONTINUE);
            if !is_own
                && (is_seen
                    || effects.intersects(Effects::READS | Effects::WRITES)
                        && self.aliases.may_access(f, inst, &location, conflict))
            {
                return false;
            }
        }
        false
    }

    /// How many instructions fewer there would be, if the users in `gone` go.
    pub(super) fn gain(&self, f: Function<'_>, register: u32, mut gone: Vec<Inst>) -> i32 {
        let count = self.nodes[0].0.len() as u32;
        let is_splat = |lanes: &Lanes| lanes.iter().all(|&lane| lane == lanes[0]);
        let gathered: Vec<Value> = self
            .nodes
            .iter()
            .filter(|node| matches!(node.1, Node::Gather))
            .flat_map(|node| node.0.iter().copied())
            .collect();
        let mut gain = 0;
        for (lanes, node) in self.nodes.iter().rev() {
            let first = lanes[0].as_inst().filter(|_| !matches!(node, Node::Gather));
            gain -= match (node, first.and_then(|first| Some((first, lane_operands(f, first)?)))) {
                (Node::Operation(children), Some((first, operands))) => {
                    costs::vector(f, first, (operands, None), (count, register), &|index| {
                        is_splat(&self.nodes[children[index]].0)
                    })
                }
                (Node::Load, _) => costs::registers(costs::lane_bits(f, f.type_of(lanes[0])), count, register),
                // Engines build a vector constant from two halves.
                _ if lanes.iter().all(|lane| lane.is_const()) => 2,
                _ if is_splat(lanes) => 1,
                _ => 1 + count,
            } as i32;
            // A scalar that something else uses is still computed.
            for inst in lanes
                .iter()
                .filter(|lane| first.is_some() && !gathered.contains(lane))
                .filter_map(|lane| lane.as_inst())
            {
                if !gone.contains(&inst) && f.users(inst).take(8).all(|user| gone.contains(&user)) {
                    gain += costs::scalar(f, inst) as i32;
                    gone.push(inst);
                }
            }
        }
        gain
    }

    pub(super) fn emit(&self, ed: &mut Editor<'_>) -> Value {
        let mut vectors: Vec<Value> = Vec::new();
        for (lanes, node) in &self.nodes {
            let (count, first) = (lanes.len() as u32, lanes[0].as_inst());
            let flags =
                lanes.iter().filter_map(|lane| lane.as_inst()).fold(Flags::all(), |all, inst| all & ed.flags(inst));
            let load = first.and_then(|first| plain_access(ed.view(), first));
            let (cx, build) = (ed.cx, &mut ed.before(self.last));
            vectors.push(match (node, first, load) {
                (Node::Load, _, Some(load)) => build.load(cx.vector_type(load.ty, count), load.pointer, load.align),
                (Node::Operation(children), Some(first), _) => {
                    widen(build, first, flags, &children.iter().map(|&child| vectors[child]).collect::<Lanes>())
                }
                _ if lanes.iter().all(|&lane| lane == lanes[0]) => splat(build, lanes[0], count),
                _ => gather(build, lanes),
            });
        }
        vectors[vectors.len() - 1]
    }

    pub(super) fn erase_scalars(&self, ed: &mut Editor<'_>) {
        for inst in self.nodes.iter().rev().flat_map(|node| &node.0).filter_map(|lane| lane.as_inst()) {
            if ed.is_placed(inst) && ed.is_dead(inst) {
                ed.erase(inst);
            }
        }
    }
}

/// How well two values would go in one vector.
fn likeness(f: Function<'_>, a: Value, b: Value) -> u32 {
    match (f.def(a), f.def(b)) {
        _ if a == b => 3,
        (Some((Op::Load(_), &[a])), Some((Op::Load(_), &[b]))) => {
            1 + u32::from(Address::of(f, a).distance_to(&Address::of(f, b)).is_some())
        }
        (Some((a, _)), Some((b, _))) => (a == b).into(),
        _ => (a.is_const() && b.is_const()).into(),
    }
}
