//! Cutting bit vectors apart and joining them. Extensions by zero and shifts by constants are made of these.

use llathe_ir::ApInt;

use super::{Args, Kind, Term, Terms};

impl Terms {
    pub fn extract(&mut self, a: Term, low: u32, width: u32) -> Term {
        debug_assert!(width > 0 && low + width <= self.width(a));
        match self.kind(a) {
            _ if width == self.width(a) => a,
            Kind::Const(index) => self.constant(self.values[index as usize].extract(low, width)),
            Kind::Extract(below) => self.extract(self.args(a)[0], below + low, width),
            Kind::Not => {
                let inner = self.extract(self.args(a)[0], low, width);
                self.not(inner)
            }
            Kind::SExt => {
                let inner = self.args(a)[0];
                let start = low.min(self.width(inner) - 1);
                let kept = self.extract(inner, start, width.min(self.width(inner) - start));
                self.resize(kept, width, true)
            }
            Kind::Concat => {
                let (mut pieces, mut start) = (Args::new(), 0);
                for piece in Args::from(self.args(a)) {
                    let end = start + self.width(piece);
                    let (from, to) = (start.max(low), end.min(low + width));
                    if from < to {
                        pieces.push(self.extract(piece, from - start, to - from));
                    }
                    start = end;
                }
                self.concat(&pieces)
            }
            _ => self.node(Kind::Extract(low), width, &[a]),
        }
    }

    pub fn bit(&mut self, a: Term, index: u32) -> Term {
        self.extract(a, index, 1)
    }

    pub fn sign(&mut self, a: Term) -> Term {
        self.bit(a, self.width(a) - 1)
    }

    /// Joins pieces, the lowest first.
    pub fn concat(&mut self, pieces: &[Term]) -> Term {
        let mut flat = Args::new();
        for &piece in pieces {
            let inner = if self.kind(piece) == Kind::Concat { self.args(piece) } else { &[piece] };
            for piece in Args::from(inner) {
                match flat.last().and_then(|&below| self.join(below, piece)) {
                    Some(joined) => *flat.last_mut().expect("it has joined one") = joined,
                    None => flat.push(piece),
                }
            }
        }
        match flat[..] {
            [only] => only,
            _ => self.node(Kind::Concat, flat.iter().map(|&piece| self.width(piece)).sum(), &flat),
        }
    }

    /// Two pieces as one, if they are constants or neighbours in one term.
    fn join(&mut self, low: Term, high: Term) -> Option<Term> {
        let (below, width) = (self.width(low), self.width(low) + self.width(high));
        if let (Some(low), Some(high)) = (self.value(low), self.value(high)) {
            return Some(self.constant(&low.zext(width) | &high.zext(width).shl(below)));
        }
        let origin = |piece| {
            let inner = self.matches(piece, Kind::Not).map_or(piece, |[inner]| inner);
            let Kind::Extract(start) = self.kind(inner) else { return None };
            Some((self.args(inner)[0], start, inner != piece))
        };
        let (whole, start, is_negated) = origin(low)?;
        let joined =
            (origin(high)? == (whole, start + below, is_negated)).then(|| self.extract(whole, start, width))?;
        Some(if is_negated { self.not(joined) } else { joined })
    }

    /// Truncates or extends.
    pub fn resize(&mut self, a: Term, width: u32, signed: bool) -> Term {
        let Some(added) = width.checked_sub(self.width(a)).filter(|&added| added > 0) else {
            return self.truncate(a, width);
        };
        let fill = if signed { self.sign(a) } else { Term::FALSE };
        if fill <= Term::TRUE {
            let fill = self.int(added, -i64::from(fill == Term::TRUE));
            return self.concat(&[a, fill]);
        }
        self.node(Kind::SExt, width, &self.matches(a, Kind::SExt).unwrap_or([a]))
    }

    /// So many bits of copies of `a`.
    pub fn repeat(&mut self, a: Term, width: u32) -> Term {
        let copies = self.concat(&vec![a; width.div_ceil(self.width(a)) as usize]);
        self.extract(copies, 0, width)
    }

    /// The pieces of `unit` bits in the opposite order.
    pub fn reverse(&mut self, a: Term, unit: u32) -> Term {
        let pieces: Args = (0..self.width(a) / unit).rev().map(|index| self.extract(a, index * unit, unit)).collect();
        self.concat(&pieces)
    }

    /// A shift, which by the width or more leaves only what it shifts in.
    pub fn shift(&mut self, kind: Kind, a: Term, amount: Term) -> Term {
        let width = self.width(a);
        let Some(amount) = self.value(amount).map(|amount| amount.to_shift_amount().unwrap_or(width)) else {
            return self.node(kind, width, &[a, amount]);
        };
        match kind {
            Kind::Shl | Kind::LShr if amount == width => self.int(width, 0),
            Kind::Shl => self.scale(a, &ApInt::single_bit(width, amount)),
            _ => {
                let amount = amount.min(width - 1);
                let kept = self.extract(a, amount, width - amount);
                self.resize(kept, width, kind == Kind::AShr)
            }
        }
    }

    /// The number of zeros above the highest one, as wide as `a`.
    pub fn leading_zeros(&mut self, a: Term) -> Term {
        let width = self.width(a);
        let narrow = width.ilog2() + 1;
        let count = (0..width).fold(self.int(narrow, width.into()), |count, index| {
            let (bit, above) = (self.bit(a, index), self.int(narrow, (width - 1 - index).into()));
            self.ite(bit, above, count)
        });
        self.resize(count, width, false)
    }
}
