//! Scalar evolution (SCEV): how the integers and pointers of one loop change from one iteration to the next.
//!
//! It finds the values that move by a fixed step. What it says of a value holds whenever that is not poison, which
//! lets it carry an extension through `nsw` and `nuw`. In turn, code that is made from its expressions has no flags.

mod expander;
mod expr;
mod guards;
mod trip_count;

use llathe_ir::{BinOp, CastOp, Flags, Function, Inst, Op, Type, Value};
use rustc_hash::FxHashMap;

pub(crate) use expr::{Atom, Expr};
pub(crate) use trip_count::ExitCount;

use super::known_bits::is_non_negative;
use super::simplified_loop::SimplifiedLoop;
use crate::pattern::no_wrap;
use expr::Atoms;
use guards::Guard;

/// How many instructions deep a value is followed, and how deep among those before the loop.
const MAX_DEPTH: u32 = 16;
const MAX_DEPTH_OUTSIDE: u32 = 5;
/// With this many atoms, the loop's further values are not looked into.
const MAX_ATOMS: usize = 200;
/// Few questions about a loop involve more values than this.
const USUAL_VALUES: usize = 14;

/// An affine add recurrence, `{base + start,+,step}`: the value `base + start + k * step` in iteration `k`, counted
/// from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AddRec {
    /// The pointer that it is an offset from, unless it is an integer.
    pub base: Option<Value>,
    pub start: Expr,
    pub step: Expr,
}

impl From<Expr> for AddRec {
    fn from(start: Expr) -> Self {
        Self { base: None, step: Expr::constant(start.width, 0), start }
    }
}

impl AddRec {
    fn plus_times(self, other: &Self, factor: i64) -> Self {
        Self {
            start: self.start.plus_times(&other.start, factor),
            step: self.step.plus_times(&other.step, factor),
            ..self
        }
    }

    /// How many bytes `other` lies after this in every iteration, if that is a constant.
    pub(crate) fn distance_to(&self, other: &Self) -> Option<i64> {
        self.start.distance_to(&other.start).filter(|_| self.base == other.base && self.step == other.step)
    }
}

/// The width that a value is wanted at, and if that is more than it has, whether it is extended with its sign.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct View {
    width: u32,
    signed: bool,
}

pub(crate) struct ScalarEvolution<'a> {
    pub target: SimplifiedLoop<'a>,
    pub atoms: Atoms,
    /// Whether an exit count may be left unknown if it is no constant, which spares the search for guards.
    pub wants_constant_counts: bool,
    known: FxHashMap<(Value, View), Option<AddRec>>,
    /// What the branches on the way to the loop have tested.
    guards: Option<Vec<Guard>>,
    /// The code that has been made in the preheader.
    expanded: Vec<(Expr, Value)>,
}

impl<'a> ScalarEvolution<'a> {
    pub(crate) fn new(target: SimplifiedLoop<'a>) -> Self {
        let (atoms, known, expanded) = Default::default();
        Self { target, atoms, wants_constant_counts: false, known, guards: None, expanded }
    }

    /// How a value moves, if it does so by a fixed step. That of an invariant value is zero.
    pub(crate) fn of(&mut self, f: Function<'_>, value: Value) -> Option<AddRec> {
        self.viewed(f, value, View { width: width_of(f, f.type_of(value))?, signed: false }, MAX_DEPTH)
    }

    /// Like [`of`](Self::of), with a pointer taken as its address.
    pub(crate) fn as_number(&mut self, f: Function<'_>, value: Value) -> Option<AddRec> {
        self.of(f, value).map(|add_rec| AddRec { start: self.first_address(&add_rec), base: None, ..add_rec })
    }

    pub(crate) fn first_address(&mut self, add_rec: &AddRec) -> Expr {
        let AddRec { base, start, .. } = add_rec;
        base.map_or_else(|| start.clone(), |base| self.atoms.of(start.width, Atom::Value(base)).plus(start))
    }

    /// The offset or value in iteration `k`.
    pub(crate) fn at(&mut self, add_rec: &AddRec, k: &Expr) -> Expr {
        let k = self.atoms.resize(k, add_rec.start.width, false);
        self.atoms.product(&k, &add_rec.step).plus(&add_rec.start)
    }

    /// How an expression that an inner loop does not change moves in this one.
    pub(crate) fn lift(&mut self, f: Function<'_>, inner: &ScalarEvolution<'_>, expr: &Expr) -> Option<AddRec> {
        expr.terms.iter().try_fold(AddRec::from(Expr::constant(expr.width, expr.constant)), |sum, &(atom, factor)| {
            let Atom::Value(value) = inner.atoms[atom] else { return None };
            Some(sum.plus_times(&self.as_number(f, value)?, factor))
        })
    }

    fn viewed(&mut self, f: Function<'_>, value: Value, view: View, depth: u32) -> Option<AddRec> {
        let own = width_of(f, f.type_of(value))?;
        let view = View { signed: view.signed && view.width > own, ..view };
        if let Some(number) = f.cx.as_i64(value) {
            return Some(self.atoms.resize(&Expr::constant(own, number), view.width, view.signed).into());
        } else if let Some(known) = self.known.get(&(value, view)) {
            return known.clone();
        }
        if self.known.is_empty() {
            self.known.reserve(USUAL_VALUES);
        }
        let is_invariant = self.target.is_invariant(f, value);
        // A phi that is reached again while it is being worked out is not linear in itself.
        if !is_invariant {
            self.known.insert((value, view), None);
        }
        let depth = if is_invariant { depth.min(MAX_DEPTH_OUTSIDE) } else { depth };
        let derived = depth
            .checked_sub(1)
            .filter(|_| self.atoms.len() < MAX_ATOMS)
            .and_then(|depth| self.derive(f, value, view, depth));
        let result = derived.or_else(|| match f.type_of(value).is_ptr() {
            _ if !is_invariant => None,
            true => (view.width == own).then(|| AddRec { base: Some(value), ..Expr::constant(own, 0).into() }),
            false => {
                let whole = self.atoms.of(own, Atom::Value(value));
                Some(self.atoms.resize(&whole, view.width, view.signed && !is_non_negative(f, value)).into())
            }
        });
        self.known.insert((value, view), result.clone());
        result
    }

    fn derive(&mut self, f: Function<'_>, value: Value, view: View, depth: u32) -> Option<AddRec> {
        let (inst, own) = (value.as_inst()?, width_of(f, f.type_of(value))?);
        let (flags, is_extended) = (f.flags(inst), view.width > own);
        let is_exact = !is_extended || flags.contains(no_wrap(view.signed));
        match (f.op(inst), f.operands(inst)) {
            (Op::Phi, _) if f.block_of(inst) == self.target.header => self.induction(f, inst, view, depth),
            (Op::Phi, &[only, _]) if self.target.contains(f.block_of(inst)) => self.viewed(f, only, view, depth),
            (Op::Binary(BinOp::Or), &[a, b]) if flags.contains(Flags::DISJOINT) => {
                Some(self.viewed(f, a, view, depth)?.plus_times(&self.viewed(f, b, view, depth)?, 1))
            }
            (Op::Binary(BinOp::Xor), &[a, b]) if f.cx.as_i64(b) == Some(-1) => {
                Some(self.viewed(f, b, view, depth)?.plus_times(&self.viewed(f, a, view, depth)?, -1))
            }
            (Op::Binary(op @ (BinOp::Add | BinOp::Sub)), &[a, b]) if is_exact => {
                let (a, b) = (self.viewed(f, a, view, depth)?, self.viewed(f, b, view, depth)?);
                Some(a.plus_times(&b, if op == BinOp::Add { 1 } else { -1 }))
            }
            (Op::Binary(BinOp::Shl), &[a, b]) if is_exact => {
                let amount = f.cx.as_u64(b).filter(|&amount| amount < own.into())?;
                Some(
                    AddRec::from(Expr::constant(view.width, 0))
                        .plus_times(&self.viewed(f, a, view, depth)?, 1 << amount),
                )
            }
            (Op::Binary(BinOp::Mul), &[a, b]) if is_exact => {
                let (a, b) = (self.viewed(f, a, view, depth)?, self.viewed(f, b, view, depth)?);
                let (moving, fixed) = if b.step.is_zero() { (a, b) } else { (b, a) };
                let [start, step] = [moving.start, moving.step].map(|part| self.atoms.product(&part, &fixed.start));
                fixed.step.is_zero().then_some(AddRec { base: None, start, step })
            }
            (Op::Cast(CastOp::Trunc), &[source]) if is_exact && width_of(f, f.type_of(source))? >= view.width => {
                self.viewed(f, source, view, depth)
            }
            (Op::Cast(CastOp::SExt), &[source]) if !is_extended || view.signed => {
                self.viewed(f, source, View { signed: true, ..view }, depth)
            }
            (Op::Cast(CastOp::ZExt), &[source]) => {
                let unsigned = self.viewed(f, source, View { signed: false, ..view }, depth);
                let signed = || self.viewed(f, source, View { signed: true, ..view }, depth);
                unsigned.or_else(|| flags.contains(Flags::NNEG).then(signed).flatten())
            }
            (Op::Gep(_), _) if view.width == own => {
                let (base, offset) = f.match_gep(value)?;
                let mut sum = self.viewed(f, base, view, depth)?;
                sum.start = sum.start.offset(offset.constant);
                offset.scaled.iter().try_fold(sum, |sum, &(index, scale)| {
                    Some(sum.plus_times(&self.viewed(f, index, View { signed: true, ..view }, depth)?, scale as i64))
                })
            }
            _ => None,
        }
    }

    /// A phi whose next value is itself plus invariants.
    fn induction(&mut self, f: Function<'_>, phi: Inst, view: View, depth: u32) -> Option<AddRec> {
        let (first, mut value) = self.target.first_and_next(f, phi);
        let is_extended = view.width > width_of(f, f.result_type(phi))?;
        let mut step = Expr::constant(view.width, 0);
        let mut add = |scev: &mut Self, part, signed, factor| {
            let is_invariant = scev.target.is_invariant(f, part);
            let part = is_invariant.then(|| scev.viewed(f, part, View { signed, ..view }, depth))??;
            step = step.plus_times(&part.start, factor);
            Some(())
        };
        for _ in 0..depth {
            if value == phi.into() {
                return Some(AddRec { step, ..self.viewed(f, first, view, depth)? });
            }
            let inst = value.as_inst().filter(|&inst| !is_extended || f.flags(inst).contains(no_wrap(view.signed)))?;
            value = match (f.op(inst), f.operands(inst)) {
                (Op::Binary(BinOp::Add), &[a, b]) => {
                    let (rest, part) = if self.target.is_invariant(f, b) { (a, b) } else { (b, a) };
                    add(self, part, view.signed, 1).map(|()| rest)?
                }
                (Op::Binary(BinOp::Sub), &[a, b]) => add(self, b, view.signed, -1).map(|()| a)?,
                (Op::Gep(_), _) if !is_extended => {
                    let (base, offset) = f.match_gep(value)?;
                    add(self, f.cx.int(Type::int(view.width), offset.constant), true, 1)?;
                    offset.scaled.iter().try_for_each(|&(index, scale)| add(self, index, true, scale as i64))?;
                    base
                }
                _ => return None,
            };
        }
        None
    }

    pub(crate) fn show(&self, name: &dyn Fn(Value) -> String, add_rec: &AddRec) -> String {
        let mut start = self.atoms.show(name, &add_rec.start);
        if let Some(base) = add_rec.base.map(name) {
            start = if add_rec.start.is_zero() { base } else { format!("{base} + {start}") };
        }
        if add_rec.step.is_zero() { start } else { format!("{{{start},+,{}}}", self.atoms.show(name, &add_rec.step)) }
    }
}

/// The width of an integer or plain pointer, if expressions can have that.
fn width_of(f: Function<'_>, ty: Type) -> Option<u32> {
    let layout = f.cx.data_layout();
    let plain = ty
        .address_space()
        .filter(|&it| layout.index_bits(it) == layout.pointer_bits(it) && !layout.is_non_integral(it));
    plain.map(|space| layout.index_bits(space)).or(ty.int_width()).filter(|width| (2..=64).contains(width))
}
