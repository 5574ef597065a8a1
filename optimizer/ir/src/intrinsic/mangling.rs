//! The names of intrinsics: `llvm.`, a stem, and a suffix for each overloaded type.

use std::io::Write;

use crate::{Context, FloatKind, Intrinsic, Type, TypeKind};

impl Intrinsic {
    /// The name of the overload that has this function type, with its `llvm.` prefix.
    pub fn mangled_name(self, cx: &Context, function_type: Type) -> Vec<u8> {
        mangled_name(cx, self.keyword().as_bytes(), self.signature().overloads, function_type)
    }
}

/// `llvm.`, the stem, and a suffix for the type at each of the `overloads`.
pub(crate) fn mangled_name(cx: &Context, stem: &[u8], overloads: &[usize], function_type: Type) -> Vec<u8> {
    let signature = cx.signature(function_type);
    let mut name = [b"llvm.", stem].concat();
    for &position in overloads {
        let ty = position.checked_sub(1).map_or(Some(&signature.result), |param| signature.params.get(param));
        if let Some(&ty) = ty {
            name.push(b'.');
            mangle_type(cx, ty, &mut name);
        }
    }
    name
}

/// What stands between `llvm.` and the first type suffix.
#[inline]
pub(crate) fn intrinsic_stem(name: &[u8]) -> Option<&[u8]> {
    let rest = name.strip_prefix(b"llvm.")?;
    let end = memchr::memchr_iter(b'.', rest).find(|&dot| starts_with_type(&rest[dot + 1..]));
    Some(&rest[..end.unwrap_or(rest.len())])
}

fn starts_with_type(suffix: &[u8]) -> bool {
    const SPELLED_OUT: [&[u8]; 9] = [b"bf16", b"ppcf128", b"nxv", b"s_", b"sl_", b"f_", b"x86amx", b"float", b"double"];
    matches!(suffix, [b'i' | b'f' | b'p' | b'v' | b'a', b'0'..=b'9', ..])
        || SPELLED_OUT.iter().any(|start| suffix.starts_with(start))
}

/// Appends the suffix that stands for `ty`.
pub(crate) fn mangle_type(cx: &Context, ty: Type, out: &mut Vec<u8>) {
    let counted = |out: &mut Vec<u8>, prefix: &str, count: u64| {
        write!(out, "{prefix}{count}").expect("a vector takes any bytes");
    };
    match cx.type_kind(ty) {
        TypeKind::Void => out.extend(b"isVoid"),
        TypeKind::Label => out.extend(b"label"),
        TypeKind::Metadata => out.extend(b"Metadata"),
        TypeKind::Token => out.extend(b"token"),
        TypeKind::X86Amx => out.extend(b"x86amx"),
        TypeKind::Float(FloatKind::BFloat) => out.extend(b"bf16"),
        TypeKind::Float(FloatKind::PpcFp128) => out.extend(b"ppcf128"),
        TypeKind::Float(kind) => counted(out, "f", kind.bits().into()),
        TypeKind::Int(width) => counted(out, "i", width.into()),
        TypeKind::Ptr(space) => counted(out, "p", space.into()),
        TypeKind::Vector(shape) => {
            counted(out, if shape.scalable { "nxv" } else { "v" }, shape.len.into());
            mangle_type(cx, shape.element, out);
        }
        TypeKind::Array { element, len } => {
            counted(out, "a", len);
            mangle_type(cx, element, out);
        }
        TypeKind::Struct(data) => {
            if let Some(name) = data.name {
                out.extend(b"s_");
                out.extend(cx.bytes(name));
            } else {
                out.extend(b"sl_");
                data.fields().iter().for_each(|&field| mangle_type(cx, field, out));
            }
            out.push(b's');
        }
        TypeKind::Function(signature) => {
            out.extend(b"f_");
            mangle_type(cx, signature.result, out);
            signature.params.iter().for_each(|&param| mangle_type(cx, param, out));
            out.extend(if signature.variadic { &b"varargf"[..] } else { b"f" });
        }
        TypeKind::Target(data) => {
            out.push(b't');
            out.extend(cx.bytes(data.name));
            for &param in &data.types {
                out.push(b'_');
                mangle_type(cx, param, out);
            }
            data.ints.iter().for_each(|&number| counted(out, "_", number.into()));
            out.push(b't');
        }
    }
}
