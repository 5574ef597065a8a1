//! The SCEV expander: makes code for expressions at the end of a loop's preheader.

use llathe_ir::{BinOp, CastOp, Editor, Flags, Inst, Sort, Type, Value};

use super::{AddRec, Atom, Expr, ScalarEvolution};

impl ScalarEvolution<'_> {
    pub(crate) fn expand(&mut self, ed: &mut Editor<'_>, expr: &Expr) -> Value {
        let (cx, ty, point) = (ed.cx, Type::int(expr.width), self.target.entry_point(ed.view()));
        if let Some((_, value)) = self.expanded.iter().find(|known| known.0 == *expr) {
            return *value;
        }
        let value = match expr.terms[..] {
            [] => return cx.int(ty, expr.constant),
            [(atom, 1)] if expr.constant == 0 => self.expand_atom(ed, atom, ty, point),
            _ if expr.constant != 0 => {
                let rest = self.expand(ed, &expr.offset(expr.constant.wrapping_neg()));
                ed.before(point).binary_imm(BinOp::Add, rest, expr.constant)
            }
            _ => {
                let mut terms = expr.terms.clone();
                terms.sort_on(|term| term.1 < 0);
                terms.into_iter().fold(cx.zero(ty), |sum, (atom, factor)| {
                    let alone = self
                        .expand(ed, &Expr { width: expr.width, constant: 0, terms: smallvec::smallvec![(atom, 1)] });
                    let mut build = ed.before(point);
                    let term = match factor.unsigned_abs() {
                        1 => alone,
                        size if size.is_power_of_two() => build.binary_imm(BinOp::Shl, alone, size.ilog2().into()),
                        size => build.binary_imm(BinOp::Mul, alone, size as i64),
                    };
                    if factor < 0 {
                        build.sub(sum, term)
                    } else if cx.is_zero(sum) {
                        term
                    } else {
                        build.add(sum, term)
                    }
                })
            }
        };
        self.expanded.push((expr.clone(), value));
        value
    }

    fn expand_atom(&mut self, ed: &mut Editor<'_>, atom: usize, ty: Type, point: Inst) -> Value {
        match self.atoms[atom].clone() {
            Atom::Value(value) if ed.type_of(value).is_ptr() => ed.before(point).cast(CastOp::PtrToInt, value, ty),
            Atom::Value(value) => value,
            Atom::Product(a, b) => {
                let (a, b) = (self.expand(ed, &a), self.expand(ed, &b));
                ed.before(point).mul(a, b)
            }
            Atom::Resize { of, signed, .. } => {
                let of = self.expand(ed, &of);
                ed.before(point).resize(of, ty, signed)
            }
            Atom::Quotient(of, divisor) => {
                let of = self.expand(ed, &of);
                let (op, by) = if divisor.is_power_of_two() {
                    (BinOp::LShr, divisor.ilog2().into())
                } else {
                    (BinOp::UDiv, divisor)
                };
                ed.before(point).binary_imm(op, of, by as i64)
            }
            Atom::Extremum(kind, a, b) => {
                let args = [self.expand(ed, &a), self.expand(ed, &b)];
                ed.before(point).call(kind, ty, &args)
            }
        }
    }

    /// The value of a recurrence in iteration `k`.
    pub(crate) fn expand_at(&mut self, ed: &mut Editor<'_>, add_rec: &AddRec, k: &Expr) -> Value {
        let offset = self.at(add_rec, k);
        let (value, point) = (self.expand(ed, &offset), self.target.entry_point(ed.view()));
        match add_rec.base {
            Some(base) if offset.is_zero() => base,
            Some(base) => ed.before(point).gep(Flags::empty(), Type::I8, base, &[value]),
            None => value,
        }
    }

    pub(crate) fn expand_start(&mut self, ed: &mut Editor<'_>, add_rec: &AddRec) -> Value {
        self.expand_at(ed, add_rec, &Expr::constant(add_rec.start.width, 0))
    }

    /// An expression for a value that is available in the preheader.
    pub(crate) fn opaque(&mut self, ed: &Editor<'_>, value: Value) -> Expr {
        let width = ed.type_of(value).int_width().expect("it is an integer");
        ed.cx.as_i64(value).map_or_else(|| self.atoms.of(width, Atom::Value(value)), |it| Expr::constant(width, it))
    }

    /// About how many instructions an expression takes.
    pub(crate) fn cost(&self, expr: &Expr) -> usize {
        let term = |&(atom, factor): &(usize, i64)| {
            let inner = match &self.atoms[atom] {
                Atom::Value(_) => 0,
                Atom::Resize { of, .. } | Atom::Quotient(of, _) => 1 + self.cost(of),
                Atom::Product(a, b) | Atom::Extremum(_, a, b) => 2 + self.cost(a) + self.cost(b),
            };
            1 + inner + usize::from(factor.unsigned_abs() != 1)
        };
        (expr.terms.iter().map(term).sum::<usize>() + usize::from(expr.constant != 0)).saturating_sub(1)
    }
}
