//! The narrowest lanes in which each integer of a loop can be computed.
//!
//! C does arithmetic on bytes in `int`. A value needs only the bits that its users read, and no more than its range
//! takes, from which it can be extended again. Lanes are never narrower than those of an operand, as narrowing costs
//! instructions too: they grow as late as possible, and shrink only where the program truncates.

use llathe_ir::{BinOp, CastOp, Function, Inst, Intrinsic, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::header_phis::is_header_phi;
use crate::analysis::known_bits::range;
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::pattern::{Match, Node, extremum_predicate};

/// The least and the greatest of some signed numbers.
#[derive(Clone, Copy)]
pub(super) struct Span(i128, i128);

impl Span {
    fn full(width: u32) -> Self {
        Self(-1 << (width - 1), (1 << (width - 1)) - 1)
    }

    fn hull(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    pub(super) fn has_negatives(self) -> bool {
        self.0 < 0
    }

    /// The bits from which a sign extension gives each number.
    pub(super) fn signed_bits(self) -> u32 {
        129 - (self.1.max(0) | !self.0.min(-1)).leading_zeros()
    }

    /// The same, with a zero extension if none is negative.
    fn bits(self) -> u32 {
        self.signed_bits() - u32::from(!self.has_negatives())
    }
}

/// How an instruction is done in vectors.
#[derive(Clone, Copy)]
pub(super) struct Narrowed {
    /// The width at which it takes its integer operands and gives its result.
    pub bits: u32,
    /// What holds the result or, for a comparison, the operands.
    pub span: Span,
    /// Whether it or an operand may differ from the scalar in upper bits, so that no flag holds.
    pub is_inexact: bool,
    /// Whether its operands only fit as unsigned numbers.
    pub is_unsigned: bool,
}

#[derive(Default)]
pub(super) struct Widths(FxHashMap<Inst, Narrowed>);

impl Widths {
    pub(super) fn new(f: Function<'_>, target: SimplifiedLoop<'_>) -> Self {
        let insts: Vec<Inst> = target.insts(f).collect();
        let mut read: FxHashMap<Value, u32> =
            f.phis(target.header).map(|phi| (target.first_and_next(f, phi).1, u32::MAX)).collect();
        for &inst in insts.iter().rev() {
            let own = read.get(&inst.into()).copied().unwrap_or(0);
            let bits = narrowable(f, target, inst).map_or(u32::MAX, |n| operand_bits_read(f, &n, own));
            for operand in f.operand_insts(inst) {
                read.entry(operand.into()).and_modify(|known| *known = bits.max(*known)).or_insert(bits);
            }
        }
        let mut widths = Self::default();
        for n in insts.iter().filter_map(|&inst| narrowable(f, target, inst)) {
            let narrowed = widths.narrow(f, target, &n, read.get(&n.value()).copied().unwrap_or(0));
            widths.0.insert(n.inst, narrowed);
        }
        widths
    }

    pub(super) fn of(&self, value: Value) -> Option<Narrowed> {
        self.0.get(&value.as_inst()?).copied()
    }

    /// The width of the lanes that hold a value. Those of a comparison's result are as wide as its operands'.
    pub(super) fn bits(&self, f: Function<'_>, value: Value) -> u32 {
        let source = match f.def(value) {
            Some((Op::FCmp(_) | Op::ICmp(_), &[source, _])) => source,
            _ => value,
        };
        self.of(value).map_or_else(|| super::costs::lane_bits(f, f.type_of(source)).max(8), |it| it.bits)
    }

    pub(super) fn span(&self, f: Function<'_>, value: Value) -> Span {
        let width = f.width(value).unwrap_or(1);
        let known = || {
            let (least, most) = range(f, value)?.bounds(true);
            Some(Span(least as i128 - (1 << (width - 1)), most as i128 - (1 << (width - 1))))
        };
        self.of(value).filter(|_| width > 1).map(|it| it.span).or_else(known).unwrap_or(Span::full(width))
    }

    fn narrow(&self, f: Function<'_>, target: SimplifiedLoop<'_>, n: &Node, read: u32) -> Narrowed {
        let own = f.width(if n.predicate().is_some() { n.a } else { n.value() }).expect("it is on integers");
        let operands = data_operands(f, n.inst);
        let all = operands.iter().map(|&it| self.span(f, it)).reduce(Span::hull).unwrap_or(Span::full(own));
        let full = Span::full(own);
        let span = Some(self.result_span(f, n, all)).filter(|it| it.0 >= full.0 && it.1 <= full.1).unwrap_or(full);
        let amount = n.operator().filter(|op| op.is_shift()).and_then(|_| f.shift_amount(n.b));
        let needed = match (n.op, n.intrinsic) {
            (Op::Binary(BinOp::LShr), _) if all.has_negatives() => operand_bits_read(f, n, read),
            (Op::Binary(BinOp::LShr | BinOp::AShr), _) => all.bits().min(operand_bits_read(f, n, read)),
            (_, Some(Intrinsic::Abs)) => all.signed_bits(),
            (Op::ICmp(_), _) | (_, Some(_)) => all.bits(),
            _ => span.bits().min(read),
        };
        let varying = operands.iter().filter(|&&it| !target.is_invariant(f, it)).map(|&it| self.bits(f, it));
        let bits = varying.fold(needed.max(amount.unwrap_or(0) + 1), u32::max).clamp(8, own).next_power_of_two();
        let is_inexact = bits < own || operand_bits_read(f, n, read) < own;
        Narrowed { bits, span, is_inexact, is_unsigned: !all.has_negatives() && all.signed_bits() > bits }
    }

    /// What an instruction gives if it does not wrap. `all` holds its operands.
    fn result_span(&self, f: Function<'_>, n: &Node, all: Span) -> Span {
        use {BinOp::*, Intrinsic::*};
        let unknown = Span::full(65);
        let pair = || (self.span(f, n.a), self.span(f, n.b));
        let amount = || f.shift_amount(n.b).unwrap_or(0);
        match (n.op, n.intrinsic) {
            (Op::Binary(Shl), _) => Span(all.0 << amount(), all.1 << amount()),
            (Op::Binary(LShr), _) if all.has_negatives() => {
                Span(0, ((1 << f.width(n.a).unwrap_or(64)) - 1) >> amount())
            }
            (Op::Binary(LShr | AShr), _) => Span(all.0 >> amount(), all.1 >> amount()),
            (Op::Binary(op), _) => match (op, pair()) {
                (Add, (a, b)) => Span(a.0 + b.0, a.1 + b.1),
                (Sub, (a, b)) => Span(a.0 - b.1, a.1 - b.0),
                (Mul, (a, b)) => [a.0 * b.0, a.0 * b.1, a.1 * b.0, a.1 * b.1]
                    .into_iter()
                    .fold(Span(i128::MAX, i128::MIN), |span, corner| span.hull(Span(corner, corner))),
                (And, (a, b)) if let Some(most) = [a, b].iter().filter(|it| it.0 >= 0).map(|it| it.1).min() => {
                    Span(0, most)
                }
                _ if all.has_negatives() => Span::full(all.signed_bits()),
                _ => Span(0, (1 << all.bits()) - 1),
            },
            (Op::Cast(CastOp::ZExt), _) if all.has_negatives() => {
                f.width(n.a).map_or(unknown, |width| Span(0, (1 << width) - 1))
            }
            (_, Some(Abs)) => Span(0, all.1.max(-all.0)),
            (_, Some(id)) => match (id, pair()) {
                (SMin | UMin, (a, b)) if id == SMin || !all.has_negatives() => Span(all.0, a.1.min(b.1)),
                (SMax | UMax, (a, b)) if id == SMax || !all.has_negatives() => Span(a.0.max(b.0), all.1),
                _ => all,
            },
            _ => all,
        }
    }
}

/// The instruction, if it is one that can be done at another width.
fn narrowable(f: Function<'_>, target: SimplifiedLoop<'_>, inst: Inst) -> Option<Node> {
    use {BinOp::*, CastOp::*};
    let n = Node::new(&f, inst);
    let is_apt = match (n.op, n.intrinsic) {
        (Op::Binary(Add | Sub | Mul | And | Or | Xor) | Op::Select | Op::ICmp(_), _) => true,
        (Op::Binary(Shl | LShr | AShr), _) => f.shift_amount(n.b).is_some(),
        (Op::Cast(Trunc | ZExt | SExt), _) => crate::vectorize::is_lane_type(f.type_of(n.a)),
        (Op::Phi, _) => !is_header_phi(f, target, inst),
        (_, id) => id.is_some_and(|id| id == Intrinsic::Abs || extremum_predicate(id).is_some()),
    };
    let ty = if n.predicate().is_some() { f.type_of(n.a) } else { n.ty };
    (is_apt && matches!(ty, Type::I8 | Type::I16 | Type::I32 | Type::I64)).then_some(n)
}

/// The operands of a narrowable instruction, but for conditions and shift amounts.
pub(super) fn data_operands(f: Function<'_>, inst: Inst) -> Vec<Value> {
    let all = crate::vectorize::lane_operands(f, inst).unwrap_or_default();
    match f.op(inst) {
        Op::Phi => f.incoming(inst).map(|(value, _)| value).collect(),
        Op::Select => all[1..].into(),
        Op::Binary(op) if op.is_shift() => all[..1].into(),
        _ => all.into(),
    }
}

/// How many low bits of its operands decide the low `read` bits of an instruction.
fn operand_bits_read(f: Function<'_>, n: &Node, read: u32) -> u32 {
    let read = read.min(f.width(n.value()).unwrap_or(0));
    match n.op {
        Op::Binary(BinOp::LShr | BinOp::AShr) => read + f.shift_amount(n.b).unwrap_or(0),
        Op::Binary(BinOp::And) => f.imm(n.b).map_or(read, |mask| read.min(128 - mask.leading_zeros())),
        Op::ICmp(_) | Op::Call(_) => u32::MAX,
        _ => read,
    }
}
