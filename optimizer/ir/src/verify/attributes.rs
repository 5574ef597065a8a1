//! Attributes: where each may stand, which types it suits, and which exclude each other.

use super::{Check, Checker};
use crate::AttrKind::{self, *};
use crate::instruction::holds_floats;
use crate::{Attr, AttrList, AttrSet, AttrValue, FunctionType, Type};

/// Groups of which one parameter or result has at most one.
const EXCLUSIVE_ON_VALUES: [&[AttrKind]; 7] = [
    &[ByVal, InAlloca, Preallocated, Sret, Nest, ByRef],
    &[ByVal, InAlloca, Preallocated, InReg, Nest, ByRef],
    &[ReadNone, ReadOnly, WriteOnly],
    &[ReadNone, ReadOnly, Writable],
    &[InAlloca, ReadOnly],
    &[Sret, Returned],
    &[SignExt, ZeroExt, NoExt],
];

/// Groups of which one function or call has at most one.
const EXCLUSIVE_ON_FUNCTIONS: [&[AttrKind]; 4] = [
    &[NoInline, AlwaysInline],
    &[OptNone, OptSize, OptDebug],
    &[OptNone, MinSize, OptDebug],
    &[SanitizeRealtime, SanitizeRealtimeBlocking],
];

/// What at most one parameter of a function has.
const ON_ONE_PARAMETER: [AttrKind; 6] = [Nest, Returned, Sret, SwiftSelf, SwiftAsync, SwiftError];

fn suits_result(kind: AttrKind) -> bool {
    matches!(
        kind,
        Align
            | Dereferenceable
            | DereferenceableOrNull
            | InReg
            | NoAlias
            | NoExt
            | NoFpClass
            | NonNull
            | NoUndef
            | Range
            | SignExt
            | ZeroExt
    )
}

fn suits_parameter(kind: AttrKind) -> bool {
    suits_result(kind)
        || needs_pointer(kind)
        || matches!(kind, AlignStack | AllocAlign | ImmArg | NoFree | Returned | SwiftAsync | SwiftSelf | WriteOnly)
}

fn suits_function(kind: AttrKind) -> bool {
    !suits_parameter(kind) || matches!(kind, AlignStack | NoFree | Preallocated)
}

fn needs_pointer(kind: AttrKind) -> bool {
    needs_sized_pointee(kind)
        || matches!(kind, AllocPtr | Captures | DeadOnReturn | DeadOnUnwind | Dereferenceable | DereferenceableOrNull)
        || matches!(
            kind,
            ElementType | Initializes | Nest | NoAlias | NonNull | ReadNone | ReadOnly | SwiftError | Writable
        )
}

fn needs_sized_pointee(kind: AttrKind) -> bool {
    matches!(kind, ByRef | ByVal | InAlloca | Preallocated | Sret)
}

impl<'a> Checker<'a> {
    /// Checks a function type, with the attributes that a function or call gives it.
    pub(super) fn signature(&mut self, ty: Type, list: AttrList) -> Check {
        if !self.signatures.insert((list, ty)) {
            return Ok(());
        }
        let cx = self.cx;
        require!(ty.is_function(), "{} is not a function type", self.show(ty));
        self.ty(ty)?;
        let signature = cx.signature(ty);
        self.function_attrs(cx.function_attrs(list))?;
        self.value_attrs(cx.result_attrs(list), signature.result, suits_result, "a result")?;
        for (&set, &param) in cx.all_param_attrs(list).iter().zip(&signature.params) {
            self.parameter_attrs(set, param)?;
        }
        self.across_parameters(signature, cx.all_param_attrs(list))
    }

    fn keywords(&self, set: AttrSet) -> impl Iterator<Item = (AttrKind, AttrValue)> + use<'a> {
        self.cx.attrs(set).iter().map_while(|attr| match *attr {
            Attr::Keyword(kind, value) => Some((kind, value)),
            Attr::String(..) => None,
        })
    }

    fn function_attrs(&self, set: AttrSet) -> Check {
        for (kind, _) in self.keywords(set) {
            require!(suits_function(kind), "`{kind}` cannot stand on a function or call");
        }
        self.exclusive(set, &EXCLUSIVE_ON_FUNCTIONS)
    }

    pub(super) fn parameter_attrs(&mut self, set: AttrSet, ty: Type) -> Check {
        self.value_attrs(set, ty, suits_parameter, "a parameter")
    }

    fn value_attrs(&mut self, set: AttrSet, ty: Type, suits: fn(AttrKind) -> bool, role: &str) -> Check {
        let mut count = 0;
        for (kind, value) in self.keywords(set) {
            require!(suits(kind), "`{kind}` cannot stand on {role}");
            require!(self.suits_type(kind, value, ty), "this `{kind}` does not suit {role} of type {}", self.show(ty));
            match value {
                AttrValue::Type(pointee) if needs_sized_pointee(kind) => {
                    self.sized_type(pointee, kind.keyword())?;
                }
                AttrValue::Type(ty) => _ = self.ty(ty)?,
                _ if needs_sized_pointee(kind) => refuse!("`{kind}` needs a type"),
                AttrValue::Int(bytes) if matches!(kind, Align | AlignStack) => {
                    require!(crate::Align::new(bytes).is_some(), "`{kind}` must be a power of two up to 2^32");
                }
                AttrValue::Range(low, high) => {
                    require!(
                        low != high || self.cx.is_zero(low),
                        "the bounds of `range` can only be equal if both are 0"
                    );
                }
                _ => {}
            }
            count += 1;
        }
        if count > 1 { self.exclusive(set, &EXCLUSIVE_ON_VALUES) } else { Ok(()) }
    }

    fn suits_type(&self, kind: AttrKind, value: AttrValue, ty: Type) -> bool {
        let cx = self.cx;
        let lane = cx.scalar_type(ty);
        let is_lane = |bound| cx.as_int(bound).is_some_and(|bound| Some(bound.width()) == lane.int_width());
        match kind {
            Range => matches!(value, AttrValue::Range(low, high) if is_lane(low) && is_lane(high)),
            AllocAlign | SignExt | ZeroExt => ty.is_int(),
            Align => lane.is_ptr(),
            NoFpClass => holds_floats(cx, ty),
            NoUndef => ty != Type::VOID,
            _ => ty.is_ptr() || !needs_pointer(kind),
        }
    }

    fn exclusive(&self, set: AttrSet, groups: &[&[AttrKind]]) -> Check {
        for group in groups {
            let mut present = self.keywords(set).map(|attr| attr.0).filter(|kind| group.contains(kind));
            if let (Some(first), Some(second)) = (present.next(), present.next()) {
                refuse!("`{first}` and `{second}` cannot stand together");
            }
        }
        Ok(())
    }

    fn across_parameters(&self, signature: &FunctionType, sets: &[AttrSet]) -> Check {
        let cx = self.cx;
        let holders = |kind| (0..sets.len()).filter(move |&index| cx.has_attr(sets[index], kind));
        for kind in ON_ONE_PARAMETER {
            require!(holders(kind).nth(1).is_none(), "only one parameter can be `{kind}`");
        }
        let is_early_or_variadic = |index| index < 2 || index >= signature.params.len();
        require!(holders(Sret).all(is_early_or_variadic), "only the first or second parameter can be `sret`");
        require!(
            holders(InAlloca).all(|index| index + 1 >= signature.params.len()),
            "only the last parameter can be `inalloca`"
        );
        if let Some(&ty) = holders(Returned).next().and_then(|index| signature.params.get(index)) {
            let bits = |ty: Type| cx.size_in_bits(ty).filter(|_| ty.is_vector());
            let fits = ty == signature.result || bits(ty).is_some() && bits(ty) == bits(signature.result);
            require!(fits, "a `returned` parameter must have the result's type, not {}", self.show(ty));
        }
        Ok(())
    }
}
