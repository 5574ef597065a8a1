//! Attributes of functions, results, parameters and call sites.

use smallvec::SmallVec;

use super::{Align, Context, MemoryEffects, Symbol, Type};
use crate::keyword::keywords;
use crate::{Sort, Value};

keywords! {
    /// An attribute that is a keyword, in the order in which they print.
    #[non_exhaustive]
    pub enum AttrKind {
        AllocAlign = "allocalign", AllocPtr = "allocptr", AlwaysInline = "alwaysinline", Builtin = "builtin",
        Cold = "cold", Convergent = "convergent", CoroDestroyWhenComplete = "coro_only_destroy_when_complete",
        CoroElideSafe = "coro_elide_safe", DeadOnReturn = "dead_on_return", DeadOnUnwind = "dead_on_unwind",
        DisableSanitizerInstrumentation = "disable_sanitizer_instrumentation", FnRetThunkExtern = "fn_ret_thunk_extern",
        Hot = "hot", HybridPatchable = "hybrid_patchable", ImmArg = "immarg", InReg = "inreg",
        InlineHint = "inlinehint", JumpTable = "jumptable", MinSize = "minsize", MustProgress = "mustprogress",
        Naked = "naked", Nest = "nest", NoAlias = "noalias", NoBuiltin = "nobuiltin", NoCallback = "nocallback",
        NoCfCheck = "nocf_check", NoCreateUndefOrPoison = "nocreateundeforpoison",
        NoDivergenceSource = "nodivergencesource", NoDuplicate = "noduplicate", NoExt = "noext", NoFree = "nofree",
        NoImplicitFloat = "noimplicitfloat", NoInline = "noinline", NoMerge = "nomerge", NoProfile = "noprofile",
        NoRecurse = "norecurse", NoRedZone = "noredzone", NoReturn = "noreturn", NoSanitizeBounds = "nosanitize_bounds",
        NoSanitizeCoverage = "nosanitize_coverage", NoSync = "nosync", NoUndef = "noundef", NoUnwind = "nounwind",
        NonLazyBind = "nonlazybind", NonNull = "nonnull", NullPointerIsValid = "null_pointer_is_valid",
        OptForFuzzing = "optforfuzzing", OptDebug = "optdebug", OptSize = "optsize", OptNone = "optnone",
        PresplitCoroutine = "presplitcoroutine", ReadNone = "readnone", ReadOnly = "readonly", Returned = "returned",
        ReturnsTwice = "returns_twice", SignExt = "signext", SafeStack = "safestack",
        SanitizeAddress = "sanitize_address", SanitizeAllocToken = "sanitize_alloc_token",
        SanitizeHwAddress = "sanitize_hwaddress", SanitizeMemTag = "sanitize_memtag", SanitizeMemory = "sanitize_memory",
        SanitizeNumericalStability = "sanitize_numerical_stability", SanitizeRealtime = "sanitize_realtime",
        SanitizeRealtimeBlocking = "sanitize_realtime_blocking", SanitizeThread = "sanitize_thread",
        SanitizeType = "sanitize_type", ShadowCallStack = "shadowcallstack", SkipProfile = "skipprofile",
        Speculatable = "speculatable", SpeculativeLoadHardening = "speculative_load_hardening", Ssp = "ssp",
        SspReq = "sspreq", SspStrong = "sspstrong", StrictFp = "strictfp", SwiftAsync = "swiftasync",
        SwiftError = "swifterror", SwiftSelf = "swiftself", WillReturn = "willreturn", Writable = "writable",
        WriteOnly = "writeonly", ZeroExt = "zeroext",
        ByRef = "byref", ByVal = "byval", ElementType = "elementtype", InAlloca = "inalloca",
        Preallocated = "preallocated", Sret = "sret",
        Align = "align", AllocKind = "allockind", AllocSize = "allocsize", Captures = "captures",
        Dereferenceable = "dereferenceable", DereferenceableOrNull = "dereferenceable_or_null", Memory = "memory",
        NoFpClass = "nofpclass", AlignStack = "alignstack", UwTable = "uwtable", VScaleRange = "vscale_range",
        Range = "range", Initializes = "initializes",
    }
}

const _: () = assert!(AttrKind::ALL.len() <= 128, "a set keeps one bit for each kind");

bitflags::bitflags! {
    /// What a callee may learn or keep of a pointer. Each full component includes its weaker form.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Captures: u8 {
        /// `address_is_null`
        const ADDRESS_IS_NULL = 1;
        /// `address`
        const ADDRESS = 3;
        /// `read_provenance`
        const READ_PROVENANCE = 4;
        /// `provenance`
        const PROVENANCE = 12;
    }
}

/// The argument of a keyword attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttrValue {
    /// It has none.
    None,
    /// The bytes of `align`, `alignstack` and the `dereferenceable` pair.
    Int(u64),
    /// The type of `byval`, `sret` and their like.
    Type(Type),
    /// The half-open, possibly wrapping bounds of `range`, as integer constants.
    Range(Value, Value),
    /// The argument of `memory`.
    Memory(MemoryEffects),
    /// The argument of `captures`.
    Captures {
        /// What is captured in any way but through the result.
        other: Captures,
        /// What is captured through the result.
        result: Captures,
    },
    /// What stands between the parentheses, for attributes that nothing here looks into.
    Text(Symbol),
}

/// One attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attr {
    /// A keyword with its argument.
    Keyword(AttrKind, AttrValue),
    /// `"key"="value"`; the value may be empty.
    String(Symbol, Symbol),
}

impl From<AttrKind> for Attr {
    fn from(kind: AttrKind) -> Self {
        Self::Keyword(kind, AttrValue::None)
    }
}

/// An interned set of attributes on one thing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttrSet(u32);

impl AttrSet {
    /// No attributes.
    pub const EMPTY: Self = Self(0);
}

/// The interned attribute sets of a function or call: on itself, its result and each parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttrList(u32);

impl AttrList {
    /// No attributes anywhere.
    pub const EMPTY: Self = Self(0);
}

#[derive(Clone)]
pub(super) struct AttrSetData {
    kinds: u128,
    attrs: Box<[Attr]>,
}

impl Context {
    /// The set of these attributes. Of two with one keyword or key, the later counts.
    pub fn attr_set(&self, attrs: impl IntoIterator<Item = Attr>) -> AttrSet {
        let key = |attr: &Attr| match *attr {
            Attr::Keyword(kind, _) => (kind as usize, &[][..]),
            Attr::String(key, _) => (usize::MAX, self.bytes(key)),
        };
        let mut attrs: SmallVec<[Attr; 8]> = attrs.into_iter().collect();
        attrs.reverse();
        attrs.sort_on(key);
        attrs.dedup_by_key(|attr| key(attr));
        let make = |attrs: &[Attr]| {
            let bit = |attr: &Attr| if let Attr::Keyword(kind, _) = attr { 1 << *kind as u32 } else { 0 };
            AttrSetData { kinds: attrs.iter().map(bit).sum(), attrs: attrs.into() }
        };
        AttrSet(self.attr_sets.intern_by(&attrs[..], |key, data| **key == *data.attrs, make))
    }

    /// The attributes of a set: keywords in order, then strings by key.
    pub fn attrs(&self, set: AttrSet) -> &[Attr] {
        &self.attr_sets.get(set.0).attrs
    }

    /// Every set that has been interned, in no fixed order. Some may be out of use.
    pub fn attr_sets(&self) -> impl Iterator<Item = AttrSet> + use<> {
        (0..self.attr_sets.len() as u32).map(AttrSet)
    }

    /// Whether the set has a keyword attribute.
    #[inline]
    pub fn has_attr(&self, set: AttrSet, kind: AttrKind) -> bool {
        set != AttrSet::EMPTY && self.attr_sets.get(set.0).kinds >> kind as u32 & 1 != 0
    }

    /// Tells whether either of two sets has a keyword attribute, quickly however often it is asked.
    #[inline]
    pub(crate) fn kinds_in(&self, sets: [AttrSet; 2]) -> impl Fn(AttrKind) -> bool + use<> {
        let kinds = self.attr_sets.get(sets[0].0).kinds | self.attr_sets.get(sets[1].0).kinds;
        move |kind| kinds >> kind as u32 & 1 != 0
    }

    /// The argument of a keyword attribute, if the set has it.
    #[inline]
    pub fn attr(&self, set: AttrSet, kind: AttrKind) -> Option<AttrValue> {
        let data = (set != AttrSet::EMPTY).then(|| self.attr_sets.get(set.0))?;
        let bit = 1u128 << kind as u32;
        match (data.kinds & bit != 0).then(|| data.attrs[(data.kinds & (bit - 1)).count_ones() as usize])? {
            Attr::Keyword(_, value) => Some(value),
            Attr::String(..) => None,
        }
    }

    /// The number that is the argument of an attribute such as `dereferenceable`.
    pub fn int_attr(&self, set: AttrSet, kind: AttrKind) -> Option<u64> {
        if let AttrValue::Int(number) = self.attr(set, kind)? { Some(number) } else { None }
    }

    /// The type that is the argument of an attribute such as `byval`.
    pub fn type_attr(&self, set: AttrSet, kind: AttrKind) -> Option<Type> {
        if let AttrValue::Type(ty) = self.attr(set, kind)? { Some(ty) } else { None }
    }

    /// The `align` attribute.
    pub fn align_attr(&self, set: AttrSet) -> Option<Align> {
        Align::new(self.int_attr(set, AttrKind::Align)?)
    }

    /// The classes that the argument of `nofpclass` names, as a mask for `llvm.is.fpclass`.
    pub fn float_classes(&self, argument: AttrValue) -> Option<u32> {
        match argument {
            AttrValue::Int(mask) => Some(mask as u32),
            AttrValue::Text(text) => {
                self.text(text).split_whitespace().try_fold(0, |all, name| Some(all | class_mask(name)?))
            }
            _ => None,
        }
    }

    /// The `memory` attribute; anything, if there is none.
    pub fn memory_attr(&self, set: AttrSet) -> MemoryEffects {
        if let Some(AttrValue::Memory(effects)) = self.attr(set, AttrKind::Memory) {
            effects
        } else {
            MemoryEffects::ANY
        }
    }

    /// The value of a string attribute.
    pub fn string_attr(&self, set: AttrSet, key: Symbol) -> Option<Symbol> {
        self.attrs(set).iter().find_map(|attr| match *attr {
            Attr::String(other, value) if other == key => Some(value),
            _ => None,
        })
    }

    /// The set with `attr` added or replaced.
    pub fn with_attr(&self, set: AttrSet, attr: impl Into<Attr>) -> AttrSet {
        self.attr_set(self.attrs(set).iter().copied().chain([attr.into()]))
    }

    /// The set without any of `kinds`.
    pub fn without_attrs(&self, set: AttrSet, kinds: &[AttrKind]) -> AttrSet {
        if !kinds.iter().any(|&kind| self.has_attr(set, kind)) {
            return set;
        }
        let stays = |attr: &Attr| !matches!(attr, Attr::Keyword(kind, _) if kinds.contains(kind));
        self.attr_set(self.attrs(set).iter().copied().filter(stays))
    }

    /// The list of these sets.
    pub fn attr_list(&self, function: AttrSet, result: AttrSet, params: impl IntoIterator<Item = AttrSet>) -> AttrList {
        let mut sets: SmallVec<[AttrSet; 12]> = [function, result].into_iter().chain(params).collect();
        while sets.len() > 2 && sets.last() == Some(&AttrSet::EMPTY) {
            sets.pop();
        }
        AttrList(self.attr_lists.intern_slice(&sets))
    }

    /// The attributes on the function or call itself.
    #[inline]
    pub fn function_attrs(&self, list: AttrList) -> AttrSet {
        if list == AttrList::EMPTY { AttrSet::EMPTY } else { self.attr_lists.get(list.0)[0] }
    }

    /// The attributes on the result.
    #[inline]
    pub fn result_attrs(&self, list: AttrList) -> AttrSet {
        self.attr_lists.get(list.0)[1]
    }

    /// The attributes on parameter or argument `index`.
    #[inline]
    pub fn param_attrs(&self, list: AttrList, index: usize) -> AttrSet {
        self.all_param_attrs(list).get(index).copied().unwrap_or_default()
    }

    /// The attributes of each parameter, up to the last that has any.
    #[inline]
    pub fn all_param_attrs(&self, list: AttrList) -> &[AttrSet] {
        &self.attr_lists.get(list.0)[2..]
    }

    /// The list with the attributes on the function itself replaced.
    pub fn with_function_attrs(&self, list: AttrList, function: AttrSet) -> AttrList {
        self.attr_list(function, self.result_attrs(list), self.all_param_attrs(list).iter().copied())
    }
}

fn class_mask(name: &str) -> Option<u32> {
    const SINGLE: [&str; 10] = ["snan", "qnan", "ninf", "nnorm", "nsub", "nzero", "pzero", "psub", "pnorm", "pinf"];
    let bits = SINGLE.iter().zip(0..).filter(|(class, _)| name == "all" || name == **class || name == &class[1..]);
    Some(bits.map(|(_, bit)| 1 << bit).sum()).filter(|&mask| mask != 0).or_else(|| name.parse().ok())
}
