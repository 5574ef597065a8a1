//! Objects. A pointer is an address and the number of the object that it may reach.
//!
//! Globals and stack slots have constant numbers. Any other number is a variable, and the place and size of its object
//! are unknown functions of it. From the lowest bit, a number has: a zero, which tells it from that of an integer; an
//! index; a bit for objects that no plain argument can reach; and one for pointers that were made from integers.

use llathe_ir::{ApInt, AttrKind, Global, Linkage};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::{Execution, Key, Result, Stop};
use crate::terms::{Kind, Name, OBJECT_BITS, Role, Scalar, Term};

const INDEX_BITS: u32 = OBJECT_BITS - 3;
/// The largest constant whose bytes a proof can rely on.
const MAX_CONSTANT_BYTES: u64 = 2048;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Identity {
    Global(Global),
    Slot(super::slots::Identity),
    /// What a `noalias` parameter, or the `noalias` result of an event, points to.
    Parameter(usize),
    Result(usize),
}

/// An object whose place is known.
#[derive(Clone, Copy)]
pub(super) struct Object {
    pub base: Term,
    pub size: Term,
    pub kind: ObjectKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ObjectKind {
    Null,
    Variable(Global),
    /// A constant or a function.
    Constant(Global),
    Slot(usize),
}

#[derive(Default)]
pub(super) struct Objects {
    pub known: FxHashMap<Term, Object>,
    /// The globals, in the order in which they came up.
    pub globals: Vec<(Global, Scalar)>,
    contents: FxHashMap<Global, Term>,
    /// The objects whose place in the address space the solver has been told of.
    grounded: FxHashSet<Term>,
    /// For an object and a pointer, the constant offsets from it that have been tested for being inside.
    pub tested_offsets: FxHashMap<(Term, Term), Vec<(i64, Term)>>,
}

impl Execution<'_, '_> {
    /// The number of an object, and the name of its variables.
    pub(super) fn identify(&mut self, identity: Identity) -> Result<(Term, u32)> {
        let index = self.number(Key::Object(identity));
        let is_own = !matches!(identity, Identity::Global(_));
        if index >> INDEX_BITS != 0 {
            return Err(Stop::OutOfSteps);
        }
        Ok((self.terms.int(OBJECT_BITS, i64::from((u32::from(is_own) << INDEX_BITS | index) << 1)), index))
    }

    /// The object of a pointer that may reach any.
    pub(super) fn foreign_object(&mut self, name: Name) -> Term {
        let number = self.terms.variable(name.object(), OBJECT_BITS - 1);
        self.terms.concat(&[Term::FALSE, number])
    }

    /// The object of an argument, which is older than all that the function makes.
    pub(super) fn older_object(&mut self, name: Name) -> Term {
        let index = self.terms.variable(name.object(), INDEX_BITS);
        self.terms.concat(&[Term::FALSE, index, Term::FALSE, Term::FALSE])
    }

    pub(super) fn is_null_valid(&self) -> bool {
        self.cx.has_attr(self.cx.function_attrs(self.claim.before_attrs), AttrKind::NullPointerIsValid)
    }

    /// The pointer that an integer stands for.
    pub(super) fn pointer_at(&mut self, address: Scalar) -> Scalar {
        let is_null = self.terms.value(address.bits).is_some_and(ApInt::is_zero) && !self.is_null_valid();
        let object = if is_null {
            let object = self.terms.constant(ApInt::signed_min(OBJECT_BITS));
            self.objects
                .known
                .insert(object, Object { base: address.bits, size: address.bits, kind: ObjectKind::Null });
            object
        } else {
            let owner = self.terms.apply(Role::Owner.into(), OBJECT_BITS - 2, &[address.bits]);
            self.terms.concat(&[Term::FALSE, owner, Term::TRUE])
        };
        Scalar { object, ..address }
    }

    /// Bytes as a pointer. Those of an integer reach what is at their address.
    pub(super) fn as_pointer(&mut self, bytes: Scalar) -> Scalar {
        let object = self.map_choices(bytes.object, |this, object| match this.terms.kind(object) {
            _ if this.terms.has_undef(Scalar::defined(bytes.bits)) && object == Term::NO_OBJECT => object,
            _ if object == Term::NO_OBJECT => this.pointer_at(bytes).object,
            Kind::Extract(_) => {
                let both = [this.pointer_at(bytes).object, object].map(|it| this.terms.extract(it, 1, OBJECT_BITS - 1));
                let is_integer = this.terms.bit(object, 0);
                let number = this.terms.ite(is_integer, both[0], both[1]);
                this.terms.concat(&[Term::FALSE, number])
            }
            _ => object,
        });
        Scalar { object, ..bytes }
    }

    pub(super) fn global_address(&mut self, id: Global) -> Result<Scalar> {
        let (cx, data, width) = (self.cx, self.cx.global(id), self.pointer_bits());
        let (mut object, index) = self.identify(Identity::Global(id))?;
        let variable = data.as_variable();
        let natural =
            || variable.filter(|_| cx.alloc_size(data.value_type).is_some()).map(|_| cx.abi_align(data.value_type));
        let base = self.aligned_address(index, data.align.or_else(natural).map_or(1, |align| align.bytes()));
        if data.linkage == Linkage::ExternWeak
            || cx.is_section_bound(id)
            || variable.is_none() && data.as_function().is_none()
        {
            // It may be null, or part of another.
            object = self.older_object(Role::Address.at(index));
        } else {
            let stated = variable.and_then(|_| cx.alloc_size(data.value_type)).unwrap_or(0);
            let mut size = self.size(stated)?;
            if variable.is_some() && (data.is_declaration() || data.is_interposable()) {
                let least = std::mem::replace(&mut size, self.extent(object).1);
                let is_as_large = self.terms.ule(least, size);
                self.solver.assume(is_as_large);
            }
            let is_variable = variable.is_some_and(|variable| !variable.is_constant);
            let kind = if is_variable { ObjectKind::Variable(id) } else { ObjectKind::Constant(id) };
            self.objects.known.insert(object, Object { base, size, kind });
        }
        debug_assert_eq!(self.terms.width(base), width);
        let pointer = Scalar { object, ..Scalar::defined(base) };
        self.objects.globals.push((id, pointer));
        Ok(pointer)
    }

    /// The size of an object as a term. None takes half of the address space.
    pub(super) fn size(&mut self, bytes: u64) -> Result<Term> {
        let fits = bytes >> (self.pointer_bits() - 1) == 0;
        if fits {
            Ok(self.terms.int(self.pointer_bits(), bytes as i64))
        } else {
            super::unsupported("an object this large")
        }
    }

    pub(super) fn aligned_address(&mut self, index: u32, align: u64) -> Term {
        let (width, zeros) = (self.pointer_bits(), align.ilog2().min(self.pointer_bits() - 1));
        let high = self.terms.variable(Role::Address.at(index), width - zeros);
        let high = self.terms.resize(high, width, false);
        self.terms.scale(high, &ApInt::single_bit(width, zeros))
    }

    /// The bytes of a constant, as an array of its own.
    pub(super) fn contents(&mut self, id: Global, object: Object) -> Result<Term> {
        if let Some(&array) = self.objects.contents.get(&id) {
            return Ok(array);
        }
        let (data, (_, index)) = (self.cx.global(id), self.identify(Identity::Global(id))?);
        let is_small = self.cx.alloc_size(data.value_type).is_some_and(|size| size <= MAX_CONSTANT_BYTES);
        let array = match data.definitive_initializer().filter(|_| is_small) {
            Some(initializer) => self.lay_out(object.base, initializer)?,
            None => self.outside.array(&mut self.terms, Role::Contents.at(index)),
        };
        self.objects.contents.insert(id, array);
        Ok(array)
    }

    /// Where an object starts, and its size.
    pub(super) fn extent(&mut self, object: Term) -> (Term, Term) {
        let width = self.pointer_bits();
        let base = self.map_choices(object, |this, object| match this.objects.known.get(&object) {
            Some(known) => known.base,
            None => this.terms.apply(Role::Base.into(), width, &[object]),
        });
        let size = self.map_choices(object, |this, object| match this.objects.known.get(&object) {
            Some(known) => known.size,
            None => {
                let size = this.terms.apply(Role::Size.into(), width - 1, &[object]);
                this.terms.resize(size, width, false)
            }
        });
        (base, size)
    }

    /// Tells the solver that an object does not wrap around or hold null, which matters once its addresses are used.
    pub(super) fn ground(&mut self, object: Term) {
        for object in self.choices(object) {
            let kind = self.objects.known.get(&object).map(|known| known.kind);
            if kind == Some(ObjectKind::Null) || !self.objects.grounded.insert(object) {
                continue;
            }
            let ((base, size), is_null_valid) = (self.extent(object), self.is_null_valid());
            let t = &mut self.terms;
            let (room, is_empty) = (t.not(base), if kind.is_some() { Term::FALSE } else { t.is(size, 0) });
            let places = [t.is_not(base, 0), is_empty, is_null_valid.into()];
            self.solver.assume(t.ule(size, room));
            self.solver.assume(t.any(places));
        }
    }

    /// The terms that a tree of choices picks from.
    pub(super) fn choices(&mut self, root: Term) -> SmallVec<[Term; 2]> {
        let mut found = smallvec![];
        self.map_choices(root, |_, leaf| {
            found.push(leaf);
            Term::TRUE
        });
        found
    }

    /// A tree of choices with each term that it picks from replaced.
    pub(super) fn map_choices(&mut self, root: Term, mut replace: impl FnMut(&mut Self, Term) -> Term) -> Term {
        if self.terms.kind(root) != Kind::Ite {
            return replace(self, root);
        }
        let (mut done, mut work) = (FxHashMap::<Term, Term>::default(), vec![root]);
        while let Some(term) = work.pop() {
            self.terms.steps += 2;
            let new = match self.terms.matches(term, Kind::Ite) {
                _ if done.contains_key(&term) => continue,
                Some([condition, yes, no]) => match (done.get(&yes), done.get(&no)) {
                    (Some(&yes), Some(&no)) => self.terms.ite(condition, yes, no),
                    _ => {
                        work.extend([term, no, yes]);
                        continue;
                    }
                },
                None => replace(self, term),
            };
            done.insert(term, new);
        }
        done[&root]
    }
}
