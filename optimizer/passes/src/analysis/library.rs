//! Recognizes calls of the C library, by name and type, where the target has the function and nothing forbids it.

use llathe_ir::{
    Attr, AttrKind, AttrSet, Call, CallingConvention, Const, Context, Function, Global, Intrinsic, Linkage, Type,
    Value, fold,
};

use crate::LibraryInfo;

/// The library that a pipeline has chosen, or else that of the module's triple.
#[derive(Clone, Copy, Default)]
pub(crate) struct Library<'a>(pub Option<&'a LibraryInfo>);

impl Library<'_> {
    /// Whether `id` declares the library's function of its name, with the type that `signature` spells: the result,
    /// then each parameter, as `v`oid, `p`ointer, `i`nt, si`z`e_t, `l` for any wide integer, or `f` for the result's
    /// floating-point type. A last `.` makes it variadic.
    pub(crate) fn declares(self, cx: &Context, id: Global, signature: &str) -> bool {
        let data = cx.global(id);
        let is_plain = data.as_function().is_some_and(|info| info.convention == CallingConvention::C);
        if !is_plain || !data.is_declaration() || !has_signature(cx, data.value_type, signature) {
            return false;
        }
        self.knows(cx, &cx.global_name(id))
    }

    fn knows(self, cx: &Context, name: &str) -> bool {
        self.0.map_or_else(|| LibraryInfo::for_triple(&cx.triple).knows(name), |info| info.knows(name))
    }

    /// Whether `call`, in `f`, has the meaning that the standard gives its callee.
    pub(crate) fn is_called(self, f: Function<'_>, call: Call<'_>, signature: &str) -> bool {
        let cx = f.cx;
        let Some(id) = call.function().filter(|&id| self.declares(cx, id, signature)) else { return false };
        let places = [cx.function_attrs(cx.global_attrs(f.id)), cx.function_attrs(call.info.attrs)];
        (!call.has_attr(AttrKind::NoBuiltin) || call.has_attr(AttrKind::Builtin))
            && !call.has_attr(AttrKind::StrictFp)
            && !call.is_must_tail()
            && call.info.bundles.is_empty()
            && call.info.convention == CallingConvention::C
            && !places.iter().any(|&attrs| forbids_builtin(cx, attrs, cx.bytes(cx.global(id).name())))
    }

    /// Whether `f` may be given a `memcpy`, `memmove` or `memset` in place of other code. Each may become a call of
    /// its namesake, so there are no new ones in the module that implements those.
    pub(crate) fn may_add(self, f: Function<'_>, id: Intrinsic) -> bool {
        let cx = f.cx;
        let is_defined = |name| {
            let data = cx.find_global(name).map(|id| cx.global(id));
            data.is_some_and(|data| !data.is_declaration() && data.linkage != Linkage::AvailableExternally)
        };
        !forbids_builtin(cx, cx.function_attrs(cx.global_attrs(f.id)), id.keyword().as_bytes())
            && self.knows(cx, id.keyword())
            && !["memcpy", "memmove", "memset", "bzero"].into_iter().any(is_defined)
    }

    /// `memcpy` or `memset` if `f` may be given one, and else its form that calls nothing. If it does part of the work
    /// of an `original`, it may be a call where that was the same call, and not where that had to be inline.
    pub(crate) fn permitted_form(self, f: Function<'_>, id: Intrinsic, original: Option<Intrinsic>) -> Intrinsic {
        let must_be_inline = matches!(original, Some(Intrinsic::MemCpyInline | Intrinsic::MemSetInline));
        match id {
            _ if original == Some(id) || !must_be_inline && self.may_add(f, id) => id,
            Intrinsic::MemSet => Intrinsic::MemSetInline,
            _ => Intrinsic::MemCpyInline,
        }
    }
}

/// Whether `attrs` hold `"no-builtins"` or `"no-builtin-NAME"`.
pub fn forbids_builtin(cx: &Context, attrs: AttrSet, name: &[u8]) -> bool {
    cx.attrs(attrs).iter().any(|attr| {
        let Attr::String(key, _) = *attr else { return false };
        cx.bytes(key) == b"no-builtins" || cx.bytes(key).strip_prefix(b"no-builtin-") == Some(name)
    })
}

/// The name of the declaration that `call` calls directly.
pub(crate) fn declared_name<'a>(cx: &'a Context, call: Call<'_>) -> Option<&'a [u8]> {
    let data = cx.global(call.function()?);
    data.is_declaration().then(|| cx.bytes(data.name()))
}

fn has_signature(cx: &Context, ty: Type, signature: &str) -> bool {
    let found = cx.signature(ty);
    let fixed = signature.trim_end_matches('.');
    let fits = |(letter, ty): (u8, &Type)| match letter {
        b'v' => *ty == Type::VOID,
        b'p' => *ty == Type::PTR,
        b'i' => *ty == Type::I32,
        b'z' => *ty == cx.index_type(Type::PTR),
        b'l' => *ty == Type::I32 || *ty == Type::I64,
        _ => ty.is_float() && *ty == found.result,
    };
    found.variadic == (fixed != signature)
        && fixed.len() == 1 + found.params.len()
        && fixed.bytes().zip([&found.result].into_iter().chain(&found.params)).all(fits)
}

/// The bytes from `pointer` to the end of the constant array of bytes that it points into.
pub(crate) fn constant_bytes(cx: &Context, pointer: Value) -> Option<&[u8]> {
    let (base, offset) = pointer.is_const().then(|| fold::split_address(cx, pointer))?;
    let data = cx.global(base.as_global()?);
    let content = data.definitive_initializer().filter(|_| data.as_variable().is_some_and(|it| it.is_constant))?;
    match cx.constant(content)? {
        Const::Bytes(bytes) => bytes.get(usize::try_from(offset).ok()?..),
        Const::Zero if u64::try_from(offset).ok()? < cx.store_size(data.value_type)? => Some(&[0]),
        _ => None,
    }
}

/// The constant C string at `pointer`, without its last zero.
pub(crate) fn constant_string(cx: &Context, pointer: Value) -> Option<&[u8]> {
    /// The end of a longer string is not looked for.
    const MAX_LEN: usize = 1 << 12;
    let bytes = constant_bytes(cx, pointer)?;
    Some(&bytes[..bytes.iter().take(MAX_LEN).position(|&byte| byte == 0)?])
}
