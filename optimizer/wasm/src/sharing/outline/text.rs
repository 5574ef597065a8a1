//! The instructions of all functions in one list, each with the state of the stack and the locals before it.

use rustc_hash::FxHashMap;

use super::super::{Unit, parameter_for};
use crate::code::{Op, opcode};
use crate::graph::NONE;
use crate::output::Lowered;
use crate::{Signature, ValType};

/// A set of locals. An instruction on a later one is not outlined.
pub(super) type Locals = u128;

/// Liveness takes about one pass for each level of loops. A function that needs more keeps all its locals alive.
const MOST_PASSES: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub op: Op,
    pub unit: u32,
    /// Equal for instructions that may stand for each other, whatever their locals. `NONE` if it has to stay.
    pub token: u32,
    /// How far back its local was last named.
    pub back: u32,
    /// An index into the text's slots.
    pub stack: u32,
    pub live: Locals,
    /// A guess at how often it runs for each call of its function.
    pub heat: f32,
}

/// A value on the stack. The first stands for the empty stack.
#[derive(Clone, Copy)]
struct Slot {
    ty: ValType,
    below: u32,
    height: u32,
}

#[derive(PartialEq, Eq, Hash)]
enum Token<'a> {
    /// With the type that it works on, where the instruction does not say.
    Op(Op, ValType),
    Constant(ValType),
    Vector(opcode::Opcode, [u8; 16]),
    IndirectCall(&'a Signature),
}

pub(super) struct Text {
    /// Each function ends in one for its last `end`.
    pub points: Vec<Point>,
    slots: Vec<Slot>,
}

impl Text {
    /// Constants of one type have one token if they are to `vary`.
    pub fn new(lowered: &Lowered, units: &[Unit], vary: bool) -> Self {
        let mut text = Self { points: Vec::new(), slots: vec![Slot { ty: ValType::I32, below: 0, height: 0 }] };
        let mut tokens = FxHashMap::default();
        for (index, unit) in (0..).zip(units) {
            let first = text.points.len();
            text.read(lowered, unit, index, vary, &mut tokens);
            find_live_locals(&mut text.points[first..]);
            if !unit.code.is_cold {
                super::heat::guess(&mut text.points[first..]);
            }
        }
        text
    }

    pub fn height(&self, at: usize) -> u32 {
        self.slots[self.points[at].stack as usize].height
    }

    /// The types on the stack before a point, from this height up.
    pub fn stack_above(&self, at: usize, height: u32) -> Vec<ValType> {
        let slots = std::iter::successors(Some(self.points[at].stack), |&it| Some(self.slots[it as usize].below));
        let slots = slots.map(|slot| self.slots[slot as usize]).take_while(|slot| slot.height > height);
        let mut types: Vec<ValType> = slots.map(|slot| slot.ty).collect();
        types.reverse();
        types
    }

    fn read<'a>(
        &mut self,
        lowered: &Lowered,
        unit: &'a Unit,
        index: u32,
        vary: bool,
        tokens: &mut FxHashMap<Token<'a>, u32>,
    ) {
        let mut last_named = [NONE; Locals::BITS as usize];
        // For each open scope, the stack around it and its result.
        let mut scopes: Vec<(u32, Option<ValType>)> = Vec::new();
        let mut stack = 0;
        let mut ops = unit.code.instructions().chain([Op::Plain(opcode::END)]).peekable();
        while let Some(op) = ops.next() {
            let mut point = Point { op, unit: index, token: NONE, back: NONE, stack, live: 0, heat: 0.0 };
            let mut ty = ValType::I32;
            for _ in 0..op.arity().pops {
                Slot { ty, below: stack, .. } = self.slots[stack as usize];
            }
            let mut token = op;
            if let Some(local) = token.local_mut() {
                ty = unit.local_type(*local);
                *local = 0;
            }
            let one = [op.opcode().and_then(opcode::Opcode::result).unwrap_or(ty)];
            let mut results = &one[..usize::from(op.arity().pushes).min(1)];
            let ended: Option<ValType>;
            match op {
                Op::Call(callee, _) => results = &lowered.signature(callee).results,
                Op::CallIndirect(signature, ..) => results = &unit.signatures[signature as usize].results,
                Op::Block(result) | Op::If(result) => scopes.push((stack, result)),
                Op::Loop => scopes.push((stack, None)),
                Op::Plain(opcode::ELSE) => stack = scopes[scopes.len() - 1].0,
                Op::Plain(opcode::END) => {
                    (stack, ended) = scopes.pop().unwrap_or((0, None));
                    results = ended.as_slice();
                }
                _ => {}
            }
            for &ty in results {
                self.slots.push(Slot { ty, below: stack, height: self.slots[stack as usize].height + 1 });
                stack = self.slots.len() as u32 - 1;
            }
            let token = match (token, parameter_for(op, ops.peek().copied())) {
                (_, Some(ty)) if vary => Token::Constant(ty),
                (Op::Vector(opcode, index), _) => Token::Vector(opcode, unit.code.vectors[index as usize]),
                (Op::CallIndirect(signature, ..), _) => Token::IndirectCall(&unit.signatures[signature as usize]),
                (Op::Take(_), _) => Token::Op(Op::Get(0), ty),
                _ => Token::Op(token, ty),
            };
            let last = local(op).map(|local| last_named.get_mut(local as usize));
            if ops.peek().is_some() && !leaves_function(op) && !matches!(last, Some(None)) {
                let (next, at) = (tokens.len() as u32, self.points.len() as u32);
                point.token = *tokens.entry(token).or_insert(next);
                let last = last.flatten().map(|last| std::mem::replace(last, at));
                point.back = last.and_then(|last| at.checked_sub(last)).unwrap_or(NONE);
            }
            self.points.push(point);
        }
    }
}

impl Unit {
    pub(super) fn local_type(&self, local: u32) -> ValType {
        let parameters = &self.signature.params;
        parameters.get(local as usize).copied().unwrap_or_else(|| self.code.locals[local as usize - parameters.len()])
    }
}

pub(super) fn local(mut op: Op) -> Option<u32> {
    op.local_mut().copied()
}

pub(super) fn leaves_function(op: Op) -> bool {
    matches!(op, Op::Plain(opcode::RETURN) | Op::TailCall(..) | Op::TailCallIndirect(..))
}

/// Passes backward over one function until the heads of its loops are settled.
fn find_live_locals(points: &mut [Point]) {
    let (mut openers, mut open) = (vec![NONE; points.len()], Vec::new());
    for (at, point) in points.iter().enumerate() {
        if point.op.opens_scope() {
            open.push(at as u32);
        } else if point.op == Op::Plain(opcode::END) {
            openers[at] = open.pop().unwrap_or(at as u32);
        }
    }
    for _ in 0..MOST_PASSES {
        // For each open scope, what is alive at its label, and where a false condition leads.
        let mut scopes: Vec<(Locals, Locals)> = Vec::new();
        let (mut live, mut changed): (Locals, _) = (0, false);
        for at in (0..points.len()).rev() {
            let bit = |local| Locals::checked_shl(1, local).unwrap_or(0);
            let label = |depth: u32| scopes[scopes.len() - 1 - depth as usize].0;
            let op = points[at].op;
            match op {
                Op::Get(local) | Op::Take(local) => live |= bit(local),
                Op::Set(local) | Op::Tee(local) => live &= !bit(local),
                Op::Br(depth) => live = label(depth),
                Op::Label(depth) if !matches!(points[at + 1].op, Op::Label(_)) => live = label(depth),
                Op::BrIf(depth) | Op::Label(depth) => live |= label(depth),
                Op::Plain(opcode::END) => {
                    let opener = &points[openers[at] as usize];
                    scopes.push((if opener.op == Op::Loop { opener.live } else { live }, live));
                }
                Op::Plain(opcode::ELSE) => {
                    let scope = scopes.last_mut().expect("it is in an `if`");
                    (scope.1, live) = (live, scope.0);
                }
                Op::If(_) => live |= scopes.pop().map_or(0, |scope| scope.1),
                Op::Block(_) => _ = scopes.pop(),
                Op::Loop => changed |= scopes.pop().is_some_and(|scope| scope.0 != live),
                _ if op == Op::Plain(opcode::UNREACHABLE) || leaves_function(op) => live = 0,
                _ => {}
            }
            points[at].live = live;
        }
        if !changed {
            return;
        }
    }
    points.iter_mut().for_each(|point| point.live = Locals::MAX);
}
