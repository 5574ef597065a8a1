//! Asks a [`Generator`] for the values that come from outside, and makes the objects behind its pointers.

use std::rc::Rc;

use llathe_ir::{ApInt, AttrKind, AttrSet, AttrValue, Context, Random, Type};
use llathe_libc::{Result, Stop};

use super::World;
use crate::memory::{Fill, Kind, Object, Observers};
use crate::value::{Provenance, Shape, Val, Word};

/// Makes up what a function gets from outside: arguments, memory when it is first read, and the results of calls.
pub trait Generator {
    /// One scalar. A value that breaks the constraints only wastes the trial.
    fn scalar(&self, random: &mut Random, shape: Shape, constraints: &Constraints, pointees: Pointees<'_>) -> Input;

    /// Called before the first value of each pair of runs. A trial may make two, which need the same values.
    fn start(&self) {}
}

/// What a value is wanted for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// The next argument.
    Argument,
    /// The result of the next call.
    Result,
    /// The input bytes from this number on; see [`Pointees::locate`].
    Memory(u32),
    /// Anything else.
    #[default]
    Other,
}

/// A scalar that a [`Generator`] has made up.
#[derive(Clone, Debug)]
pub enum Input {
    /// Poison.
    Poison,
    /// A number, or a pointer to no object.
    Bits {
        /// Its value.
        bits: ApInt,
        /// The bits that are `undef` instead.
        undef: ApInt,
    },
    /// A pointer into one of the [`Pointees`].
    Alias {
        /// Which of them.
        index: usize,
        /// Where it points.
        address: u64,
    },
    /// A pointer into a new object, whose bytes are made up in turn.
    Fresh {
        /// The object's bytes.
        size: u64,
        /// Its alignment.
        align: u64,
        /// Whether it is not constant.
        writable: bool,
        /// How far into it the pointer points. It wraps around for a pointer before the start.
        offset: u64,
    },
}

/// The objects outside the function so far.
#[derive(Clone, Copy)]
pub struct Pointees<'a>(pub(super) &'a [Rc<Object>]);

/// An object that a made-up pointer may point into.
#[derive(Clone, Copy, Debug)]
pub struct Pointee {
    /// Where it starts.
    pub address: u64,
    /// Its bytes.
    pub size: u64,
    /// Whether it is not constant.
    pub writable: bool,
    /// Whether the function may free it.
    pub freeable: bool,
}

impl Pointees<'_> {
    /// Which object an input byte lies in at the start, and the byte's offset.
    pub fn locate(self, byte: u32) -> Option<(usize, u64)> {
        self.0.iter().enumerate().find_map(|(index, object)| {
            let Fill::Input(start) = object.fill else { return None };
            let offset = u64::from(byte.checked_sub(start)?);
            (offset < object.size).then_some((index, offset))
        })
    }

    /// The index of a global.
    pub fn named(self, name: &str) -> Option<usize> {
        self.0.iter().position(|object| object.name.as_deref() == Some(name))
    }

    /// How many there are.
    pub fn count(self) -> usize {
        self.0.len()
    }

    /// One of them, if it holds data that anyone may have a pointer to.
    pub fn get(self, index: usize) -> Option<Pointee> {
        let Object { kind, observers, address, size, writable, freeable, .. } = **self.0.get(index)?;
        let is_shared =
            matches!(kind, Kind::Input | Kind::Variable) && observers == Observers::Everybody && address > 0;
        is_shared.then_some(Pointee { address, size, writable, freeable })
    }
}

/// What attributes and metadata say of a value, so that most made-up values keep their promises.
#[derive(Clone, Debug, Default)]
pub struct Constraints {
    /// What it is wanted for.
    pub origin: Origin,
    /// Whether it may be `undef`, in whole or in part.
    pub may_be_undef: bool,
    /// Whether it may then be poison instead.
    pub may_be_poison: bool,
    /// The values from the first up to the second, which may wrap around.
    pub range: Option<(ApInt, ApInt)>,
    /// Whether it is not null.
    pub non_null: bool,
    /// How many bytes lie behind it.
    pub dereferenceable: u64,
    /// What its address is a multiple of, or zero.
    pub align: u64,
    /// Whether those bytes may be written.
    pub writable: bool,
    /// If it has an object of its own, who else can see that.
    pub(crate) no_alias: Option<Observers>,
}

impl Constraints {
    /// Whether it points to an object that no other pointer reaches.
    pub fn is_no_alias(&self) -> bool {
        self.no_alias.is_some()
    }

    pub(crate) fn from_attrs(cx: &Context, sets: &[AttrSet], origin: Origin) -> Self {
        // Who can see the object of a `noalias` pointer.
        let observers = if origin == Origin::Argument { Observers::Caller } else { Observers::Nobody };
        let mut constraints = Self { origin, may_be_undef: true, may_be_poison: true, ..Self::default() };
        for &set in sets {
            let has = |kind| cx.has_attr(set, kind);
            let number = |kind| cx.int_attr(set, kind).unwrap_or(0);
            let pointee = [AttrKind::ByVal, AttrKind::Sret, AttrKind::ByRef].map(|kind| cx.type_attr(set, kind));
            let pointee = pointee.into_iter().flatten().next().and_then(|ty| cx.alloc_size(ty)).unwrap_or(0);
            let certain = number(AttrKind::Dereferenceable).max(pointee);
            constraints.dereferenceable =
                constraints.dereferenceable.max(certain).max(number(AttrKind::DereferenceableOrNull));
            constraints.may_be_undef &= !has(AttrKind::NoUndef) && constraints.dereferenceable == 0;
            constraints.non_null |= has(AttrKind::NonNull) || certain > 0;
            constraints.align = constraints.align.max(number(AttrKind::Align));
            constraints.writable |= has(AttrKind::Writable) || has(AttrKind::Sret);
            if has(AttrKind::DeadOnReturn) {
                constraints.no_alias = Some(Observers::Nobody);
            } else if has(AttrKind::NoAlias) || has(AttrKind::Sret) {
                constraints.no_alias = constraints.no_alias.or(Some(observers));
            }
            if let Some(AttrValue::Range(low, high)) = cx.attr(set, AttrKind::Range) {
                constraints.range = cx.as_int(low).zip(cx.as_int(high));
            }
        }
        constraints
    }
}

impl World {
    pub fn value(&mut self, cx: &Context, ty: Type, constraints: &Constraints) -> Result<Val> {
        Val::build(cx, ty, &mut |shape| self.scalar(shape, constraints))
    }

    pub(super) fn scalar(&mut self, shape: Shape, constraints: &Constraints) -> Result<Val> {
        let generator = self.generator.as_ref().ok_or_else(Stop::uncertain)?;
        let word = match generator.scalar(&mut self.random, shape, constraints, Pointees(&self.objects)) {
            Input::Poison => return Ok(Val::Poison),
            Input::Bits { bits, undef } => Word::new(shape.class, bits).with_unknown(&undef, false),
            Input::Alias { index, address } => {
                if constraints.origin == Origin::Argument && constraints.dereferenceable > 0 {
                    Rc::make_mut(&mut self.objects[index]).freeable = false;
                }
                Word::pointer(shape.width, address, Provenance(index as u32 + 1))
            }
            Input::Fresh { size, align, writable, offset } => {
                let mut object = Object::new(Kind::Input, size, align, self.input(size)?);
                (object.observers, object.writable) = (constraints.no_alias.unwrap_or(Observers::Everybody), writable);
                // Passes take `dereferenceable` to hold for the whole call.
                object.freeable = constraints.dereferenceable == 0 && writable;
                let id = self.add(object)?;
                Word::pointer(shape.width, self.objects[id.0 as usize - 1].address.wrapping_add(offset), id)
            }
        };
        Ok(word.into())
    }
}
