//! Calls: what a call site states beside its operands, and a view that joins that with the callee.

use crate::intrinsic::Properties;
use crate::keyword::keywords;
use crate::{
    AttrKind, AttrList, AttrSet, AttrValue, Captures, Context, DeclaredIntrinsic, Global, Intrinsic, MemoryEffects,
    MemoryLocation, ModRef, Symbol, Type, Value,
};

/// A calling convention, by LangRef's number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallingConvention(pub u16);

impl CallingConvention {
    /// `ccc`
    pub const C: Self = Self(0);
    /// `fastcc`
    pub const FAST: Self = Self(8);
    /// `coldcc`
    pub const COLD: Self = Self(9);
    /// `ghccc`
    pub const GHC: Self = Self(10);
    /// `tailcc`
    pub const TAIL: Self = Self(18);
}

keywords! {
    /// The marker before `call`.
    pub enum TailKind { Tail = "tail", MustTail = "musttail", NoTail = "notail", }
}

/// What a call states beside its operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CallInfo {
    /// The function type of the call, which may differ from the callee's.
    pub function_type: Type,
    /// The calling convention.
    pub convention: CallingConvention,
    /// The attributes at the call site.
    pub attrs: AttrList,
    /// The tail marker.
    pub tail: Option<TailKind>,
    /// The tag and operand count of each operand bundle.
    pub bundles: Box<[(Symbol, u32)]>,
}

impl CallInfo {
    /// A call with the C convention and no attributes.
    pub fn new(function_type: Type) -> Self {
        Self {
            function_type,
            convention: CallingConvention::C,
            attrs: AttrList::EMPTY,
            tail: None,
            bundles: Box::new([]),
        }
    }
}

/// An interned [`CallInfo`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallInfoId(u32);

impl Context {
    /// Interns the details of a call.
    pub fn intern_call_info(&self, info: CallInfo) -> CallInfoId {
        CallInfoId(self.call_infos.intern(info))
    }

    /// The details of a call.
    #[inline]
    pub fn call_info(&self, id: CallInfoId) -> &CallInfo {
        self.call_infos.get(id.0)
    }

    /// All details that have been interned, in no fixed order. Some may be out of use.
    pub fn call_infos(&self) -> impl Iterator<Item = &CallInfo> {
        (0..self.call_infos.len() as u32).map(|index| self.call_infos.get(index))
    }
}

/// A `call`, `invoke` or `callbr`.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Call<'a> {
    cx: &'a Context,
    /// What the call site states.
    pub info: &'a CallInfo,
    /// What is called.
    pub callee: Value,
    /// The arguments. Argument `i` is operand `i + 1`.
    pub args: &'a [Value],
    /// The operands of all bundles, in order.
    pub bundle_operands: &'a [Value],
}

impl<'a> Call<'a> {
    pub(crate) fn new(cx: &'a Context, info: CallInfoId, operands: &'a [Value], is_terminator: bool) -> Self {
        let info = cx.call_info(info);
        let targets = if is_terminator { operands.iter().rev().map_while(|value| value.as_block()).count() } else { 0 };
        let bundled: usize = info.bundles.iter().map(|bundle| bundle.1 as usize).sum();
        let values = &operands[1..operands.len() - targets];
        let (args, bundle_operands) = values.split_at(values.len().saturating_sub(bundled));
        Self { cx, info, callee: operands[0], args, bundle_operands }
    }

    /// The function that is called directly and with its own type.
    #[inline]
    pub fn function(&self) -> Option<Global> {
        self.callee.as_global().filter(|&id| {
            let data = self.cx.global(id);
            data.value_type == self.info.function_type && data.as_function().is_some()
        })
    }

    /// The known intrinsic that is called.
    #[inline]
    pub fn intrinsic(&self) -> Option<Intrinsic> {
        self.callee.as_intrinsic()
    }

    /// The intrinsic that is called, if it is one that stays a declared function.
    pub fn declared_intrinsic(&self) -> Option<DeclaredIntrinsic> {
        DeclaredIntrinsic::from_name(self.callee_name())
    }

    /// Whether the callee is an intrinsic of any kind, also one that llathe knows nothing of.
    pub fn is_intrinsic(&self) -> bool {
        self.intrinsic().is_some() || self.callee_name().starts_with(b"llvm.")
    }

    /// Whether its meaning depends on the frame of the function that makes it, which inlining would change.
    pub fn depends_on_frame(&self) -> bool {
        self.properties().contains(Properties::FRAME) || self.has_attr(AttrKind::ReturnsTwice)
    }

    /// Whether it would mean something else in a function of its own.
    pub fn is_tied_to_caller(&self) -> bool {
        self.properties().contains(Properties::NO_OUTLINE) || self.depends_on_frame()
    }

    fn properties(&self) -> Properties {
        let declared = || self.declared_intrinsic().map_or(Properties::empty(), DeclaredIntrinsic::properties);
        self.intrinsic().map_or_else(declared, Intrinsic::properties)
    }

    fn callee_name(&self) -> &'a [u8] {
        self.callee.as_global().map_or(&[], |id| self.cx.bytes(self.cx.global(id).name()))
    }

    fn callee_attrs(&self) -> AttrList {
        self.function().map_or(AttrList::EMPTY, |id| self.cx.global_attrs(id))
    }

    /// The attributes on the call itself and on its callee.
    pub fn function_attrs(&self) -> [AttrSet; 2] {
        [self.cx.function_attrs(self.info.attrs), self.cx.function_attrs(self.callee_attrs())]
    }

    /// The attributes on the result, at the call site and on the callee.
    pub fn result_attrs(&self) -> [AttrSet; 2] {
        [self.info.attrs, self.callee_attrs()].map(|list| self.cx.result_attrs(list))
    }

    /// The attributes on argument `index`, at the call site and on the callee.
    pub fn arg_attrs(&self, index: usize) -> [AttrSet; 2] {
        [self.info.attrs, self.callee_attrs()].map(|list| self.cx.param_attrs(list, index))
    }

    /// Whether the call or its callee has an attribute.
    pub fn has_attr(&self, kind: AttrKind) -> bool {
        self.function_attrs().iter().any(|&set| self.cx.has_attr(set, kind))
    }

    /// Whether the result has an attribute.
    pub fn result_has_attr(&self, kind: AttrKind) -> bool {
        self.result_attrs().iter().any(|&set| self.cx.has_attr(set, kind))
    }

    /// Whether argument `index` has an attribute.
    pub fn arg_has_attr(&self, index: usize, kind: AttrKind) -> bool {
        self.arg_attrs(index).iter().any(|&set| self.cx.has_attr(set, kind))
    }

    /// The type and alignment of the copy that is made of a `byval` argument.
    pub fn by_value(&self, index: usize) -> Option<(Type, crate::Align)> {
        let sets = self.arg_attrs(index);
        let ty = sets.iter().find_map(|&set| self.cx.type_attr(set, AttrKind::ByVal))?;
        Some((ty, sets.iter().find_map(|&set| self.cx.align_attr(set)).unwrap_or_else(|| self.cx.abi_align(ty))))
    }

    /// Whether this is a memory intrinsic with its `isvolatile` argument set.
    pub fn is_volatile(&self) -> bool {
        self.intrinsic().is_some_and(|id| id.is_transfer() || id.is_fill()) && self.args.get(3) != Some(&Value::FALSE)
    }

    /// Whether the call is marked `musttail`.
    pub fn is_must_tail(&self) -> bool {
        self.info.tail == Some(TailKind::MustTail)
    }

    /// The memory that the call may touch.
    pub fn memory(&self) -> MemoryEffects {
        if let Some(intrinsic) = self.intrinsic() {
            return if self.is_volatile() { MemoryEffects::ANY } else { intrinsic.memory() };
        }
        let [site, callee] = self.function_attrs();
        let (site, callee) = (self.cx.memory_attr(site), self.cx.memory_attr(callee));
        // Bundles may do what the callee itself does not.
        let stated = if self.info.bundles.is_empty() { site & callee } else { site };
        let copies =
            stated != MemoryEffects::ANY && (0..self.args.len()).any(|i| self.arg_has_attr(i, AttrKind::ByVal));
        if copies { stated | MemoryEffects::only(MemoryLocation::Argument, ModRef::READ) } else { stated }
    }

    /// What the call may do to memory through pointer argument `index`.
    pub fn arg_access(&self, index: usize) -> ModRef {
        match self.intrinsic() {
            Some(id) if id.is_transfer() && index == 1 => ModRef::READ,
            Some(id) if id.is_transfer() || id.is_fill() => ModRef::WRITE,
            _ if self.arg_has_attr(index, AttrKind::ByVal) => ModRef::READ,
            _ if self.arg_has_attr(index, AttrKind::ReadNone) => ModRef::empty(),
            _ if self.arg_has_attr(index, AttrKind::ReadOnly) => ModRef::READ,
            _ if self.arg_has_attr(index, AttrKind::WriteOnly) => ModRef::WRITE,
            _ => ModRef::all(),
        }
    }

    /// What the call may keep or return of pointer argument `index`.
    pub fn arg_captures(&self, index: usize) -> Captures {
        if self.intrinsic().is_some_and(|id| id.properties().contains(Properties::NO_CAPTURE)) && !self.is_volatile() {
            return Captures::empty();
        }
        let stated = |set| match self.cx.attr(set, AttrKind::Captures) {
            _ if self.cx.has_attr(set, AttrKind::ByVal) => Captures::empty(),
            Some(AttrValue::Captures { other, result }) => other | result,
            _ => Captures::all(),
        };
        let [site, callee] = self.arg_attrs(index).map(stated);
        site & callee
    }
}
