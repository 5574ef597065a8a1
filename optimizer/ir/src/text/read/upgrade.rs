//! What a name that starts with `llvm.` means, and how the signatures of intrinsics have changed.

use std::borrow::Cow;

use crate::{Context, Intrinsic, Type, intrinsic_stem};

/// The intrinsics that debug records have replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DebugCall {
    Value,
    Declare,
    DeclareValue,
    Assign,
    Label,
    /// `llvm.dbg.addr`, which is a value behind a pointer.
    Address,
}

/// How the arguments of an old call become today's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    /// A lifetime marker loses its size, and names the alloca itself.
    DropSize,
    /// The argument at `index` becomes an `align` attribute on the arguments at `pointers`.
    AlignmentToAttribute { index: usize, pointers: &'static [usize] },
    /// Arguments that are `false` are added until there are this many.
    PadWithFalse(usize),
}

impl Change {
    /// Changes a list that has an entry for each argument.
    pub fn apply<T: Clone>(self, list: &mut Vec<T>, padding: T) {
        match self {
            Self::DropSize => _ = list.remove(0),
            Self::AlignmentToAttribute { index, .. } => _ = list.remove(index),
            Self::PadWithFalse(len) => list.resize(len, padding),
        }
    }

    pub fn apply_to_type(self, cx: &Context, function_type: Type) -> Type {
        let signature = cx.signature(function_type);
        let mut params = signature.params.to_vec();
        self.apply(&mut params, Type::I1);
        cx.function_type(signature.result, &params, signature.variadic)
    }
}

/// What a call to a function named `llvm.*` turns into.
#[derive(Clone, Copy)]
pub(super) struct Callee {
    pub known: Option<Intrinsic>,
    pub debug: Option<DebugCall>,
    pub change: Option<Change>,
}

pub(super) fn debug_call(name: &[u8]) -> Option<DebugCall> {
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
    pub fn new(name: &[u8], param_count: usize) -> Self {
        let alignment = |index, pointers| Some(Change::AlignmentToAttribute { index, pointers });
        let change = match (intrinsic_stem(name).unwrap_or_default(), param_count) {
            (b"lifetime.start" | b"lifetime.end", 2) => Some(Change::DropSize),
            (b"masked.load" | b"masked.gather", 4) => alignment(1, &[0]),
            (b"masked.store" | b"masked.scatter", 4) => alignment(2, &[1]),
            (b"memcpy" | b"memmove", 5) => alignment(3, &[0, 1]),
            (b"memset", 5) => alignment(3, &[0]),
            (b"ctlz" | b"cttz", 1) => Some(Change::PadWithFalse(2)),
            (b"objectsize", 2 | 3) => Some(Change::PadWithFalse(4)),
            _ => None,
        };
        Self { known: Intrinsic::from_name(&renamed(name)), debug: debug_call(name), change }
    }

    /// The name and type that a declaration has in LLVM 22.
    pub fn upgraded(self, cx: &Context, name: &[u8], function_type: Type) -> (Vec<u8>, Type) {
        let function_type = self.change.map_or(function_type, |change| change.apply_to_type(cx, function_type));
        let name = match self.known {
            Some(intrinsic) => intrinsic.mangled_name(cx, function_type),
            None => without_pointee_types(&renamed(name)),
        };
        (name, function_type)
    }
}

/// Replaces a stem that LLVM no longer uses.
fn renamed(name: &[u8]) -> Cow<'_, [u8]> {
    let stem = intrinsic_stem(name).unwrap_or_default();
    let new: &[u8] = match stem {
        b"flt.rounds" => b"get.rounding",
        b"wasm.sub.sat.signed" => b"ssub.sat",
        b"wasm.sub.sat.unsigned" => b"usub.sat",
        b"wasm.laneselect" => b"wasm.relaxed.laneselect",
        b"experimental.stepvector"
        | b"experimental.vector.insert"
        | b"experimental.vector.extract"
        | b"experimental.vector.reverse"
        | b"experimental.vector.interleave2"
        | b"experimental.vector.deinterleave2" => &stem["experimental.".len()..],
        _ => return name.into(),
    };
    [b"llvm.", new, &name["llvm.".len() + stem.len()..]].concat().into()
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
