//! What a name that starts with `llvm.` means, and how the signatures of intrinsics have changed.

use crate::{
    AttrSet, Context, DebugRecordKind, DeclaredIntrinsic, GlobalData, GlobalKind, Intrinsic, Md, MdNode, MdOperand,
    Type, intrinsic_stem, mangled_name,
};

/// The intrinsics that debug records have replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DebugCall {
    Value,
    Declare,
    DeclareValue,
    Assign,
    Label,
    /// `llvm.dbg.addr`, which is a value behind a pointer.
    Address,
}

impl DebugCall {
    /// The kind of a record that is no assignment or label. Its `expression` changes to fit.
    pub fn plain_record(self, cx: &Context, expression: &mut Md) -> DebugRecordKind {
        // The `DW_OP_deref` goes at the end, before any fragment.
        if self == Self::Address
            && let MdNode::Expression(steps) = cx.md(*expression)
        {
            let word = |text| MdOperand::Word(cx.symbol(text));
            let mut steps = steps.to_vec();
            let end = steps.iter().position(|&step| step == word("DW_OP_LLVM_fragment")).unwrap_or(steps.len());
            steps.insert(end, word("DW_OP_deref"));
            *expression = cx.intern_md(MdNode::Expression(steps.into()));
        }
        match self {
            Self::Declare => DebugRecordKind::Declare,
            Self::DeclareValue => DebugRecordKind::DeclareValue,
            _ => DebugRecordKind::Value,
        }
    }
}

/// How the arguments of an old call become today's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Change {
    /// A lifetime marker loses its size, and names the alloca itself.
    DropSize,
    /// The argument at `index` becomes an `align` attribute on the arguments at `pointers`.
    AlignmentToAttribute { index: usize, pointers: &'static [usize] },
    /// Zeros of this type are added until there are this many arguments, and the call loses its attributes.
    Pad(usize, Type),
    /// `llvm.coro.end` gets a token, and loses its result.
    EndCoroutine,
}

impl Change {
    /// Changes a list that has an entry for each argument.
    pub fn apply<T: Clone>(self, list: &mut Vec<T>, padding: T) {
        match self {
            Self::DropSize => _ = list.remove(0),
            Self::AlignmentToAttribute { index, .. } => _ = list.remove(index),
            Self::Pad(len, _) => list.resize(len, padding),
            Self::EndCoroutine => list.push(padding),
        }
    }

    /// The type of the arguments that it adds.
    pub fn padding(self) -> Type {
        if let Self::Pad(_, ty) = self { ty } else { Type::TOKEN }
    }

    pub fn apply_to_type(self, cx: &Context, function_type: Type) -> Type {
        let signature = cx.signature(function_type);
        let mut params = signature.params.to_vec();
        self.apply(&mut params, self.padding());
        cx.function_type(
            if self == Self::EndCoroutine { Type::VOID } else { signature.result },
            &params,
            signature.variadic,
        )
    }

    pub fn apply_to_declaration(self, cx: &Context, data: &mut GlobalData) {
        let GlobalKind::Function(info) = &mut data.kind else { return };
        let params = 0..cx.signature(data.value_type).params.len();
        let mut sets: Vec<_> = params.map(|index| cx.param_attrs(info.attrs, index)).collect();
        self.apply(&mut sets, AttrSet::EMPTY);
        let result = if self == Self::EndCoroutine { AttrSet::EMPTY } else { cx.result_attrs(info.attrs) };
        info.attrs = cx.attr_list(cx.function_attrs(info.attrs), result, sets);
        data.value_type = self.apply_to_type(cx, data.value_type);
    }
}

/// What a call to a function named `llvm.*` turns into.
#[derive(Clone, Copy)]
pub(crate) struct Callee {
    pub known: Option<Intrinsic>,
    pub debug: Option<DebugCall>,
    pub change: Option<Change>,
}

pub(crate) fn debug_call(name: &[u8]) -> Option<DebugCall> {
    Some(match name.strip_prefix(b"llvm.dbg.")? {
        b"value" => DebugCall::Value,
        b"declare" => DebugCall::Declare,
        b"declare_value" => DebugCall::DeclareValue,
        b"assign" => DebugCall::Assign,
        b"label" => DebugCall::Label,
        b"addr" => DebugCall::Address,
        _ => return None,
    })
}

impl Callee {
    pub fn new(cx: &Context, name: &[u8], function_type: Type) -> Self {
        let stem = current_stem(name);
        let known = Intrinsic::from_keyword(stem);
        let is_renamed = || {
            let positions = overloads(stem);
            positions.is_some_and(|positions| mangled_name(cx, stem, positions, function_type) != name)
        };
        let alignment = |index, pointers| Some(Change::AlignmentToAttribute { index, pointers });
        let change = match (stem, cx.signature(function_type).params.len()) {
            (b"lifetime.start" | b"lifetime.end", 2) => Some(Change::DropSize),
            (b"masked.load" | b"masked.gather", 4) => alignment(1, &[0]),
            (b"masked.store" | b"masked.scatter", 4) => alignment(2, &[1]),
            (b"memcpy" | b"memmove", 5) => alignment(3, &[0, 1]),
            (b"memset", 5) => alignment(3, &[0]),
            (b"ctlz" | b"cttz", 1) => Some(Change::Pad(2, Type::I1)),
            (b"objectsize", 2 | 3) => Some(Change::Pad(4, Type::I1)),
            // LLVM makes these calls anew even if only the name has changed.
            (b"objectsize", len @ 4) | (b"ctpop", len @ 1) | (b"thread.pointer", len @ 0) if is_renamed() => {
                Some(Change::Pad(len, Type::I1))
            }
            (b"var.annotation" | b"ptr.annotation", 4) => Some(Change::Pad(5, Type::PTR)),
            (b"coro.end", 2) => Some(Change::EndCoroutine),
            _ => None,
        };
        Self { known, debug: debug_call(name), change }
    }

    /// The name and type that a declaration has in LLVM 22.
    pub fn upgraded(self, cx: &Context, name: &[u8], function_type: Type) -> (Vec<u8>, Type) {
        let function_type = self.change.map_or(function_type, |change| change.apply_to_type(cx, function_type));
        let (stem, written) = (current_stem(name), intrinsic_stem(name).unwrap_or_default());
        let name = match (self.known, overloads(stem)) {
            (Some(known), _) if self.change.is_none() && !known.signature().admits(cx, function_type) => name.into(),
            (Some(known), _) => known.mangled_name(cx, function_type),
            (None, Some(positions)) => mangled_name(cx, stem, positions, function_type),
            (None, None) => without_pointee_types(&[b"llvm.", stem, &name["llvm.".len() + written.len()..]].concat()),
        };
        (name, function_type)
    }
}

/// The stem that LLVM 22 has for a name.
fn current_stem(name: &[u8]) -> &[u8] {
    let stem = intrinsic_stem(name).unwrap_or_default();
    let is_overloaded = |stem: &[u8]| overloads(stem).is_some_and(|positions| !positions.is_empty());
    match stem {
        b"flt.rounds" => b"get.rounding",
        b"invariant.group.barrier" => b"launder.invariant.group",
        b"wasm.sub.sat.signed" => b"ssub.sat",
        b"wasm.sub.sat.unsigned" => b"usub.sat",
        b"wasm.laneselect" => b"wasm.relaxed.laneselect",
        b"experimental.stepvector"
        | b"experimental.vector.insert"
        | b"experimental.vector.extract"
        | b"experimental.vector.reverse"
        | b"experimental.vector.interleave2"
        | b"experimental.vector.deinterleave2" => &stem["experimental.".len()..],
        // Here the stem ends early, as `v2` looks like a type.
        _ if name.starts_with(b"llvm.experimental.vector.reduce.v2.fadd.") => b"vector.reduce.fadd",
        _ if name.starts_with(b"llvm.experimental.vector.reduce.v2.fmul.") => b"vector.reduce.fmul",
        // Before `v2`, these two could ignore their first argument.
        b"experimental.vector.reduce.fadd" | b"experimental.vector.reduce.fmul" => stem,
        _ if stem.starts_with(b"experimental.vector.reduce.") => &stem["experimental.".len()..],
        _ if is_overloaded(stem) || "llvm.".len() + stem.len() < name.len() => stem,
        // The suffixes of an overloaded intrinsic are made anew, so a last word that names no type is one too.
        _ => memchr::memrchr(b'.', stem).map(|dot| &stem[..dot]).filter(|rest| is_overloaded(rest)).unwrap_or(stem),
    }
}

/// The types that follow the stem as suffixes, if the table says.
fn overloads(stem: &[u8]) -> Option<&'static [usize]> {
    match Intrinsic::from_keyword(stem) {
        Some(known) => Some(known.signature().overloads),
        None => DeclaredIntrinsic::from_stem(stem)?.overloads(),
    }
}

/// Turns suffixes such as `p0i8` and `v4p0f32` into `p0` and `v4p0`.
fn without_pointee_types(name: &[u8]) -> Vec<u8> {
    let counted = |part: &[u8], prefix: &[u8]| {
        let digits = part.strip_prefix(prefix)?.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (digits > 0).then_some(prefix.len() + digits)
    };
    let mut parts = Vec::new();
    for part in name.split(|&byte| byte == b'.') {
        let lanes = counted(part, b"v").or(counted(part, b"nxv")).unwrap_or(0);
        let len = counted(&part[lanes..], b"p").map_or(part.len(), |pointer| lanes + pointer);
        // The name of a struct may hold dots, so where its suffix ends cannot be told.
        if part[len..].windows(2).any(|pair| pair == b"s_") {
            return name.to_vec();
        }
        parts.push(&part[..len]);
    }
    parts.join(&b'.')
}
