//! Address arithmetic, bounds, and what addresses tell of each other.

use llathe_ir::{ApInt, BinOp, Captures, Flags, Type};

use super::objects::ObjectKind;
use super::{Execution, Result, Side, unsupported};
use crate::meaning::overflows;
use crate::terms::{Role, Scalar, Term};

impl Execution<'_, '_> {
    /// Whether an address lies in an object or at its end.
    pub(super) fn is_inside(&mut self, object: Term, address: Term) -> Term {
        let (base, size) = self.extent(object);
        let offset = self.terms.sub(address, base);
        let is_inside = self.terms.ule(offset, size);
        let (rest, constant) = self.terms.split_constant(offset);
        let near = constant.to_i64().filter(|_| constant.fits(constant.width() - 2, true) && is_inside > Term::TRUE);
        let Some(constant) = near else { return is_inside };
        let tested = self.objects.tested_offsets.entry((size, rest)).or_default();
        self.terms.steps += tested.len() as u64 / 4;
        if tested.iter().all(|earlier| earlier.0 != constant) {
            if self.side == Side::After {
                // What lies between two addresses of an object is in it too. The solver would need adders to see that.
                let t = &mut self.terms;
                let sides = [true, false]
                    .map(|below| t.any(tested.iter().filter(|it| (it.0 < constant) == below).map(|it| it.1)));
                let is_between = t.all(sides);
                self.solver.assume(t.implies(is_between, is_inside));
            }
            tested.push((constant, is_inside));
        }
        is_inside
    }

    /// Whether `len` bytes at a pointer lie in its object. No length with the sign bit does.
    pub(super) fn has_bytes(&mut self, pointer: Scalar, len: Term) -> Term {
        let (end, is_huge) = (self.terms.add(pointer.bits, len), self.terms.sign(len));
        let ends = [pointer.bits, end].map(|address| self.is_inside(pointer.object, address));
        let both = self.terms.all(ends);
        self.terms.and_not(both, is_huge)
    }

    /// Whether an object has not been freed. Any event may free one, but for those that are kept for the whole call.
    pub(super) fn exists(&mut self, object: Term) -> Term {
        self.map_choices(object, |this, object| {
            if let Some(known) = this.objects.known.get(&object) {
                return (!matches!(known.kind, ObjectKind::Slot(slot) if this.is_released(slot))).into();
            }
            let is_live = this.terms.apply(Role::IsLive.into(), 1, &[object, this.state.history]);
            let is_kept = this.is_kept(object);
            this.terms.or(is_kept, is_live)
        })
    }

    pub(super) fn is_kept(&mut self, object: Term) -> Term {
        self.terms.apply(Role::IsKept.into(), 1, &[object])
    }

    pub(super) fn is_writable(&mut self, object: Term) -> Term {
        self.map_choices(object, |this, object| match this.objects.known.get(&object).map(|known| known.kind) {
            Some(ObjectKind::Slot(slot)) => this.is_live(slot),
            Some(kind) => matches!(kind, ObjectKind::Variable(_)).into(),
            None => this.terms.apply(Role::IsWritable.into(), 1, &[object]),
        })
    }

    pub(super) fn is_aligned(&mut self, address: Term, align: u64) -> Term {
        if align <= 1 {
            return Term::TRUE;
        }
        let low = self.terms.truncate(address, align.ilog2().min(self.terms.width(address)));
        self.terms.is(low, 0)
    }

    /// One lane of a `getelementptr`.
    pub(super) fn element_address(&mut self, source: Type, flags: Flags, args: &[Scalar]) -> Result<Scalar> {
        let (cx, width, mut pointer) = (self.cx, self.pointer_bits(), args[0]);
        let is_inbounds = flags.contains(Flags::INBOUNDS);
        let promised = [(false, flags.contains(Flags::NUW)), (true, is_inbounds || flags.contains(Flags::NUSW))];
        let promised = || promised.into_iter().filter(|promise| promise.1).map(|promise| promise.0);
        let (mut total, mut container) = (self.terms.int(width, 0), None::<Type>);
        for index in &args[1..] {
            let mut flaws = vec![pointer.poison, index.poison];
            let t = &mut self.terms;
            let field = container.filter(|ty| ty.is_struct()).zip(t.value(index.bits).and_then(|it| it.to_u64()));
            let step = match (field, container) {
                (Some((ty, field)), _) => cx.element_offset(ty, field),
                (None, Some(ty)) => cx.element_offset(ty, 1).filter(|_| !ty.is_struct()),
                (None, None) => cx.alloc_size(source).map(|size| (source, size)),
            };
            let Some((element, bytes)) = step else { return unsupported("an index into a type without a fixed size") };
            let (mut offset, narrow) = (t.int(width, bytes as i64), t.resize(index.bits, width, true));
            if field.is_none() {
                for signed in promised() {
                    let fits = t.fits(index.bits, width, signed);
                    flaws.extend([t.not(fits), overflows(t, BinOp::Mul, signed, narrow, offset)]);
                }
                offset = t.mul(narrow, offset);
            }
            let (next, moves, is_backward) = (t.add(pointer.bits, offset), t.is_not(offset, 0), t.sign(offset));
            if is_inbounds && moves != Term::FALSE {
                // Within an object no sum wraps.
                let ends = [pointer.bits, next].map(|address| self.is_inside(pointer.object, address));
                let stays = self.terms.all(ends);
                flaws.push(self.terms.and_not(moves, stays));
                flaws.extend(flags.contains(Flags::NUW).then_some(is_backward));
            } else if !is_inbounds {
                for signed in promised() {
                    let carries = overflows(t, BinOp::Add, false, pointer.bits, offset);
                    flaws.push(if signed { t.xor(carries, is_backward) } else { carries });
                    flaws.push(overflows(t, BinOp::Add, signed, total, offset));
                }
                if !flags.is_empty() {
                    self.ground(pointer.object);
                }
            }
            (total, container) = (self.terms.add(total, offset), Some(element));
            pointer = Scalar { bits: next, poison: self.terms.any(flaws), ..pointer };
        }
        if !is_inbounds && self.side == Side::Before {
            // By LangRef an offset from null reaches nothing, but the interpreter lets it reach what is there. Each
            // version gets the reading that is the worse for a proof.
            pointer.object = self.map_choices(pointer.object, |this, object| match this.objects.known.get(&object) {
                Some(known) if known.kind == ObjectKind::Null => this.pointer_at(pointer).object,
                _ => object,
            });
        }
        Ok(pointer)
    }

    pub(super) fn address_of(&mut self, pointer: Scalar, ty: Type) -> Result<Scalar> {
        self.capture(pointer.object, Captures::all(), false);
        self.ground(pointer.object);
        self.observe_address(pointer.object);
        Ok(Scalar::new(self.terms.resize(pointer.bits, self.width_of(ty)?, false), pointer.poison))
    }

    /// Tells the solver what may decide a comparison of two pointers.
    pub(super) fn note_comparison(&mut self, a: Scalar, b: Scalar) {
        let kinds = [a, b].map(|it| self.objects.known.get(&it.object).map(|known| known.kind));
        let is_null = |it: &Scalar| self.terms.value(it.bits).is_some_and(ApInt::is_zero);
        let seen = if [a, b].iter().any(is_null) { Captures::ADDRESS_IS_NULL } else { Captures::ADDRESS };
        for pointer in [a, b] {
            self.capture(pointer.object, seen, false);
            if seen == Captures::ADDRESS && a.object != b.object {
                self.observe_address(pointer.object);
            }
            self.ground(pointer.object);
        }
        // Constants that are alike may be merged, and slots that are not live at once may share their place.
        let mut apart = vec![self.terms.ne(a.object, b.object), self.guard()];
        for (kind, pointer) in kinds.into_iter().zip([a, b]) {
            let one = self.terms.like(pointer.bits, 1);
            apart.push(match kind {
                Some(ObjectKind::Slot(slot)) => self.is_live(slot),
                Some(ObjectKind::Variable(_)) => Term::TRUE,
                Some(ObjectKind::Constant(id)) if self.cx.global(id).unnamed_addr.is_none() => Term::TRUE,
                _ => return,
            });
            apart.push(self.has_bytes(pointer, one));
        }
        let (are_apart, differ) = (self.terms.all(apart), self.terms.ne(a.bits, b.bits));
        self.solver.assume(self.terms.implies(are_apart, differ));
    }
}
