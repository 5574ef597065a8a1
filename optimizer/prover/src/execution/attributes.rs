//! What attributes and metadata promise of a value, and the values that come from outside.

use llathe_ir::{ApInt, Attr, AttrKind, AttrSet, AttrValue, Function, Inst, Type};

use super::objects::Identity;
use super::{Execution, Result, Scalars, unsupported};
use crate::meaning::has_class;
use crate::terms::{Format, Name, Role, Scalar, Term};

/// One promise. Breaking the last two is undefined behaviour, and breaking another gives poison.
enum Fact {
    NonNull,
    Align(u64),
    Ranges(Vec<(ApInt, ApInt)>),
    NoClasses(Option<u32>),
    Defined,
    Bytes { len: u64, may_be_null: bool },
}

impl Execution<'_, '_> {
    pub(super) fn make_arguments(&mut self) -> Result<()> {
        let (cx, f) = (self.cx, self.claim.before);
        for (index, param) in f.params().enumerate() {
            let has = |kind| cx.has_attr(cx.param_attrs(self.claim.before_attrs, index), kind);
            let (is_defined, is_alone) = (
                has(AttrKind::NoUndef) || has(AttrKind::Dereferenceable),
                has(AttrKind::NoAlias) || has(AttrKind::ByVal),
            );
            let mut scalars = Scalars::new();
            for (part, (ty, _)) in self.scalar_types(f.type_of(param))?.into_iter().enumerate() {
                let name = Role::Argument.at(index as u32).part(part);
                let mut scalar = self.input(name, ty, is_defined)?;
                if ty.is_ptr() {
                    scalar.object =
                        if is_alone { self.identify(Identity::Parameter(index))?.0 } else { self.older_object(name) };
                }
                scalars.push(scalar);
            }
            self.arguments.push(scalars);
        }
        Ok(())
    }

    /// A scalar of which nothing is known, or only that it is neither poison nor `undef`.
    pub(super) fn input(&mut self, name: Name, ty: Type, is_defined: bool) -> Result<Scalar> {
        let width = self.width_of(ty)?;
        let scalar = match is_defined {
            true => Scalar::defined(self.terms.variable(name.fixed(0, 0), width)),
            false => Scalar::new(self.terms.sample(name, width), self.terms.variable(name.poison(), 1)),
        };
        Ok(if ty.is_ptr() { Scalar { object: self.foreign_object(name), ..scalar } } else { scalar })
    }

    /// Applies the attributes of a parameter of the function itself, which hold for the whole call.
    pub(super) fn receive(&mut self, value: &mut Scalars, ty: Type, set: AttrSet) -> Result<()> {
        let cx = self.cx;
        self.apply_attributes(value, ty, &[set])?;
        let copied = cx.type_attr(set, AttrKind::ByVal).and_then(|ty| cx.alloc_size(ty));
        let Some(&pointer) = value.first().filter(|_| ty.is_ptr()) else { return Ok(()) };
        if let Some(len) = copied {
            value[0] = self.require_bytes(pointer, len, false)?;
        }
        let has = |kind| copied.is_some() || cx.has_attr(set, kind);
        if has(AttrKind::Dereferenceable) || has(AttrKind::DereferenceableOrNull) {
            let (is_kept, is_null) = (self.is_kept(pointer.object), self.terms.is(pointer.bits, 0));
            let is_kept = if has(AttrKind::Dereferenceable) { is_kept } else { self.terms.or(is_kept, is_null) };
            self.require(is_kept)?;
        }
        let is_writable = if has(AttrKind::Writable) { self.is_writable(pointer.object) } else { Term::TRUE };
        self.require(is_writable)
    }

    pub(super) fn apply_attributes(&mut self, value: &mut Scalars, ty: Type, sets: &[AttrSet]) -> Result<()> {
        let (cx, mut facts) = (self.cx, Vec::new());
        for attr in sets.iter().flat_map(|&set| cx.attrs(set)) {
            let Attr::Keyword(kind, argument) = *attr else { continue };
            facts.push(match (kind, argument) {
                (AttrKind::NoUndef, _) => Fact::Defined,
                (AttrKind::NonNull, _) => Fact::NonNull,
                (AttrKind::Align, AttrValue::Int(align))
                    if sets.iter().all(|&set| !cx.has_attr(set, AttrKind::ByVal)) =>
                {
                    Fact::Align(align)
                }
                (AttrKind::Range, AttrValue::Range(low, high)) => {
                    Fact::Ranges(cx.as_int(low).zip(cx.as_int(high)).into_iter().collect())
                }
                (AttrKind::NoFpClass, _) => Fact::NoClasses(cx.float_classes(argument)),
                (AttrKind::Dereferenceable | AttrKind::DereferenceableOrNull, AttrValue::Int(len)) => {
                    Fact::Bytes { len, may_be_null: kind == AttrKind::DereferenceableOrNull }
                }
                (AttrKind::InAlloca | AttrKind::Preallocated | AttrKind::SwiftError, _) => {
                    return unsupported(format!("`{kind}`"));
                }
                _ => continue,
            });
        }
        self.keep_promises(value, ty, &facts)
    }

    /// Applies the metadata of a load or call.
    pub(super) fn apply_metadata(&mut self, f: Function<'_>, inst: Inst, value: &mut Scalars) -> Result<()> {
        let (cx, mut facts) = (self.cx, Vec::new());
        for &(kind, node) in cx.attachment_list(f.attachments(inst)) {
            let number = || cx.md_tuple(node).first().and_then(|it| cx.as_u64(it.as_value()?)).unwrap_or(1);
            facts.push(match cx.bytes(kind) {
                b"noundef" => Fact::Defined,
                b"nonnull" => Fact::NonNull,
                b"align" => Fact::Align(number()),
                b"range" => {
                    let pairs = cx.md_tuple(node).as_chunks().0.iter();
                    Fact::Ranges(
                        pairs
                            .filter_map(|[low, high]| cx.as_int(low.as_value()?).zip(cx.as_int(high.as_value()?)))
                            .collect(),
                    )
                }
                b"nofpclass" => Fact::NoClasses(Some(number() as u32)),
                b"dereferenceable" => Fact::Bytes { len: number(), may_be_null: false },
                b"dereferenceable_or_null" => Fact::Bytes { len: number(), may_be_null: true },
                _ => continue,
            });
        }
        self.keep_promises(value, f.result_type(inst), &facts)
    }

    fn keep_promises(&mut self, value: &mut Scalars, ty: Type, facts: &[Fact]) -> Result<()> {
        if facts.is_empty() {
            return Ok(());
        }
        let is_strict = |fact: &&Fact| matches!(fact, Fact::Defined | Fact::Bytes { .. });
        for (scalar, (ty, _)) in value.iter_mut().zip(self.scalar_types(ty)?) {
            for fact in facts.iter().filter(|fact| !is_strict(fact)).chain(facts.iter().filter(is_strict)) {
                *scalar = self.keep_promise(*scalar, ty, fact)?;
            }
        }
        Ok(())
    }

    fn keep_promise(&mut self, scalar: Scalar, ty: Type, fact: &Fact) -> Result<Scalar> {
        let holds = match *fact {
            Fact::Defined => return self.definite(scalar),
            Fact::Bytes { len, may_be_null } => return self.require_bytes(scalar, len, may_be_null),
            Fact::NonNull => {
                self.ground(scalar.object);
                self.terms.is_not(scalar.bits, 0)
            }
            Fact::Align(align) => self.is_aligned(scalar.bits, align),
            Fact::Ranges(ref ranges) => {
                let t = &mut self.terms;
                let within = |(low, high): &(ApInt, ApInt)| {
                    let (len, low) = (t.constant(high - low), t.constant(low.clone()));
                    let offset = t.sub(scalar.bits, low);
                    t.ult(offset, len)
                };
                let tests: Vec<Term> = ranges.iter().map(within).collect();
                t.any(tests)
            }
            Fact::NoClasses(mask) => match ty.float_kind().and_then(Format::of).zip(mask) {
                Some((format, mask)) => has_class(&mut self.terms, format, scalar.bits, !mask),
                None => return unsupported("this use of `nofpclass`"),
            },
        };
        Ok(Scalar { poison: self.terms.implies(holds, scalar.poison), ..scalar })
    }

    pub(super) fn require_bytes(&mut self, pointer: Scalar, len: u64, may_be_null: bool) -> Result<Scalar> {
        let (pointer, len) = (self.definite(pointer)?, self.size(len)?);
        let conditions = [self.has_bytes(pointer, len), self.exists(pointer.object)];
        let (has_bytes, is_null) = (self.terms.all(conditions), self.terms.is(pointer.bits, 0));
        let holds = if may_be_null { self.terms.or(has_bytes, is_null) } else { has_bytes };
        self.require(holds).map(|()| pointer)
    }
}
