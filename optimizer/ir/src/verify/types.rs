//! Well-formed types, which of them have a size, and how messages spell them.

use std::fmt;

use super::{Check, Checker};
use crate::{Context, Type, TypeKind};

/// Sizes and layouts are computed by recursion, so nesting is bounded here. A struct that holds itself exceeds it.
const DEEPEST_NESTING: u16 = 1024;

/// How the names of the `target` types start that their targets give a layout. Any other has no size.
const SIZED_TARGET_TYPES: [&[u8]; 6] =
    [b"spirv.", b"dx.", b"aarch64.svcount", b"riscv.vector.tuple", b"amdgcn.named.barrier", b"llvm.test."];

/// What is known of a well-formed type.
#[derive(Clone, Copy)]
pub(super) struct TypeFacts {
    /// Whether a value can be kept in memory.
    pub sized: bool,
    /// Whether it is or holds a scalable vector.
    pub scalable: bool,
    depth: u16,
}

impl TypeFacts {
    const SIZED: Self = Self { sized: true, scalable: false, depth: 0 };
    const UNSIZED: Self = Self { sized: false, ..Self::SIZED };
}

/// Whether a variable, field or element may have this type.
pub(super) fn is_storable(ty: Type) -> bool {
    is_value_type(ty) && ty != Type::TOKEN
}

/// Whether an instruction may give a value of this type.
#[inline]
pub(super) fn is_value_type(ty: Type) -> bool {
    !matches!(ty, Type::VOID | Type::LABEL | Type::METADATA) && !ty.is_function()
}

impl<'a> Checker<'a> {
    /// Checks that a type is well formed.
    #[inline]
    pub(super) fn ty(&mut self, ty: Type) -> Check<TypeFacts> {
        if ty.is_scalar() { Ok(TypeFacts::SIZED) } else { self.nested_type(ty, 0) }
    }

    /// Checks that a type is well formed and has a size. `user` names what needs that.
    #[inline]
    pub(super) fn sized_type(&mut self, ty: Type, user: &str) -> Check<TypeFacts> {
        let facts = self.ty(ty)?;
        require!(facts.sized, "`{user}` needs a type that has a size, and {} has none", self.show(ty));
        Ok(facts)
    }

    fn nested_type(&mut self, ty: Type, level: u16) -> Check<TypeFacts> {
        let known = if ty.is_scalar() { Some(TypeFacts::SIZED) } else { self.types.get(&ty).copied() };
        require!(
            level + known.map_or(0, |facts| facts.depth) <= DEEPEST_NESTING,
            "a type holds itself, or nests more than {DEEPEST_NESTING} levels deep"
        );
        if let Some(facts) = known {
            return Ok(facts);
        }
        let facts = self.new_type(ty, level)?;
        self.types.insert(ty, facts);
        Ok(facts)
    }

    fn new_type(&mut self, ty: Type, level: u16) -> Check<TypeFacts> {
        Ok(match self.cx.type_kind(ty) {
            TypeKind::Vector(shape) => {
                let is_lane =
                    shape.element.is_scalar() || matches!(self.cx.type_kind(shape.element), TypeKind::Target(_));
                require!(is_lane, "a vector cannot hold {}", self.show(shape.element));
                require!(shape.len > 0, "a vector needs at least one lane");
                TypeFacts { scalable: shape.scalable, ..TypeFacts::SIZED }
            }
            TypeKind::Array { element, .. } => self.members(&[element], level, is_storable, "an array element")?,
            TypeKind::Struct(data) if data.body().is_none() => TypeFacts::UNSIZED,
            TypeKind::Struct(data) => {
                let fields = data.fields();
                let facts = self.members(fields, level, is_storable, "a field")?;
                // Offsets among scalable fields are only defined when all are the same vector.
                let uniform = || fields.iter().all(|&field| field == fields[0] && field.is_vector());
                TypeFacts { sized: facts.sized && (!facts.scalable || uniform()), ..facts }
            }
            TypeKind::Function(signature) => {
                self.members(&[signature.result], level, |ty| ty == Type::VOID || is_value_type(ty), "a result")?;
                self.members(&signature.params, level, |ty| ty == Type::METADATA || is_value_type(ty), "a parameter")?;
                TypeFacts::UNSIZED
            }
            TypeKind::Void | TypeKind::Label | TypeKind::Metadata | TypeKind::Token => TypeFacts::UNSIZED,
            TypeKind::Target(data) => {
                let name = self.cx.bytes(data.name);
                TypeFacts {
                    sized: SIZED_TARGET_TYPES.iter().any(|prefix| name.starts_with(prefix)),
                    ..TypeFacts::SIZED
                }
            }
            _ => TypeFacts::SIZED,
        })
    }

    fn members(&mut self, members: &[Type], level: u16, allowed: fn(Type) -> bool, role: &str) -> Check<TypeFacts> {
        let mut whole = TypeFacts::SIZED;
        for &member in members {
            require!(allowed(member), "{role} cannot have type {}", self.show(member));
            let facts = self.nested_type(member, level + 1)?;
            whole.sized &= facts.sized;
            whole.scalable |= facts.scalable;
            whole.depth = whole.depth.max(facts.depth + 1);
        }
        Ok(whole)
    }

    /// A type in backquotes, for a message.
    pub(super) fn show(&self, ty: Type) -> impl fmt::Display + use<'a> {
        let cx = self.cx;
        fmt::from_fn(move |f| write!(f, "`{}`", Brief { cx, ty, levels: 3 }))
    }
}

/// A type as the text spells it, cut short so that any type, well formed or not, fits in a message.
struct Brief<'a> {
    cx: &'a Context,
    ty: Type,
    levels: u8,
}

impl Brief<'_> {
    const MOST_MEMBERS: usize = 8;

    fn inner(&self, ty: Type) -> Self {
        Self { cx: self.cx, ty, levels: self.levels - 1 }
    }

    fn list(&self, members: &[Type]) -> String {
        let shown = members.iter().take(Self::MOST_MEMBERS).map(|&member| self.inner(member).to_string());
        shown.chain((members.len() > Self::MOST_MEMBERS).then(|| "…".to_owned())).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Brief<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cx.type_kind(self.ty) {
            TypeKind::Ptr(0) => f.write_str("ptr"),
            TypeKind::Ptr(space) => write!(f, "ptr addrspace({space})"),
            _ if self.levels == 0 && !self.ty.is_scalar() => f.write_str("…"),
            TypeKind::Vector(shape) => {
                let scale = if shape.scalable { "vscale x " } else { "" };
                write!(f, "<{scale}{} x {}>", shape.len, self.inner(shape.element))
            }
            TypeKind::Array { element, len } => write!(f, "[{len} x {}]", self.inner(element)),
            TypeKind::Struct(data) => match data.name.map(|name| self.cx.text(name)).filter(|name| !name.is_empty()) {
                Some(name) => write!(f, "%{name}"),
                None if data.body().is_none() => f.write_str("opaque"),
                None if data.body().is_some_and(|body| body.packed) => {
                    write!(f, "<{{ {} }}>", self.list(data.fields()))
                }
                None => write!(f, "{{ {} }}", self.list(data.fields())),
            },
            TypeKind::Function(signature) => {
                let more = match (signature.variadic, signature.params.len()) {
                    (false, _) => "",
                    (true, 0) => "...",
                    (true, _) => ", ...",
                };
                write!(f, "{} ({}{more})", self.inner(signature.result), self.list(&signature.params))
            }
            TypeKind::Target(data) => write!(f, "target(\"{}\")", self.cx.text(data.name)),
            _ => write!(f, "{:?}", self.ty),
        }
    }
}
