//! The output buffer, with numbers, names, strings and types.

use std::fmt::Display;
use std::io::Write;

use super::numbering::Numbering;
use crate::text::spelling::{FLAGS, is_name_byte};
use crate::write::{Tag, with_suffix};
use crate::{Context, Flags, Op, StructBody, Symbol, Type, TypeKind};

pub(super) struct Printer<'m> {
    pub cx: &'m Context,
    pub numbering: &'m Numbering<'m>,
    pub out: Vec<u8>,
    /// Names an [`Op::Target`].
    pub target_name: fn(Op) -> String,
}

impl<'m> Printer<'m> {
    pub fn new(numbering: &'m Numbering<'m>) -> Self {
        Self { cx: numbering.cx, numbering, out: Vec::new(), target_name: |op| format!("{op:?}") }
    }

    #[inline(always)]
    pub fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.out.extend_from_slice(text.as_ref());
        self
    }

    #[inline(always)]
    pub fn text_if(&mut self, condition: bool, text: &str) -> &mut Self {
        if condition { self.text(text) } else { self }
    }

    pub fn display(&mut self, item: impl Display) -> &mut Self {
        write!(self.out, "{item}").expect("a vector takes any bytes");
        self
    }

    #[inline]
    pub fn number(&mut self, number: impl Into<u64>) -> &mut Self {
        match number.into() {
            digit @ 0..10 => self.out.push(b'0' + digit as u8),
            short @ ..100_000_000 => self.short_number(short),
            long => _ = self.display(long),
        }
        self
    }

    /// Splits a number of two to eight digits into the bytes of one word: halves, then quarters, then digits.
    fn short_number(&mut self, number: u64) {
        let halves = (number / 10_000) | (number % 10_000) << 32;
        let hundreds = ((halves * 10_486) >> 20) & 0x7f_0000_007f;
        let quarters = hundreds | (halves - 100 * hundreds) << 16;
        let tens = ((quarters * 103) >> 10) & 0x000f_000f_000f_000f;
        let digits = tens | (quarters - 10 * tens) << 8;
        let zeros = digits.trailing_zeros() / 8;
        self.out.extend_from_slice(&((digits | 0x3030_3030_3030_3030) >> (8 * zeros)).to_le_bytes());
        self.out.truncate(self.out.len() - zeros as usize);
    }

    /// The items with commas between them.
    #[inline]
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            print(self.text_if(index > 0, ", "), item);
        }
        self
    }

    /// The bytes, with those that `is_plain` refuses as `\XX`.
    pub fn escaped_unless(&mut self, bytes: &[u8], is_plain: impl Fn(u8) -> bool) -> &mut Self {
        let digit = |value: u8| b"0123456789ABCDEF"[usize::from(value)];
        for &byte in bytes {
            match byte {
                _ if is_plain(byte) => self.out.push(byte),
                b'\\' => self.out.extend(b"\\\\"),
                _ => self.out.extend([b'\\', digit(byte >> 4), digit(byte & 15)]),
            }
        }
        self
    }

    pub fn escaped(&mut self, bytes: &[u8]) -> &mut Self {
        self.escaped_unless(bytes, |byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\')
    }

    pub fn quoted(&mut self, bytes: &[u8]) -> &mut Self {
        self.text("\"").escaped(bytes).text("\"")
    }

    pub fn string(&mut self, symbol: Symbol) -> &mut Self {
        self.quoted(self.cx.bytes(symbol))
    }

    /// A name without its sigil, quoted if it must be.
    pub fn name(&mut self, name: &[u8]) -> &mut Self {
        let is_plain = name.first().is_some_and(|first| !first.is_ascii_digit())
            && name.iter().all(|&byte| is_name_byte(byte) && byte != b'$');
        if is_plain { self.text(name) } else { self.quoted(name) }
    }

    /// A name with its suffix, or the number of something without a name.
    #[inline]
    pub fn tagged_name(&mut self, name: &[u8], tag: Tag) -> &mut Self {
        match tag {
            _ if name.is_empty() => self.number(tag),
            0 => self.name(name),
            _ => self.name(&with_suffix(name, tag)),
        }
    }

    /// Each flag, after a space.
    #[inline]
    pub fn flags(&mut self, mut flags: Flags) -> &mut Self {
        for (keyword, flag) in FLAGS {
            if flags.is_empty() {
                break;
            } else if flags.contains(flag) || flag.contains(Flags::INBOUNDS) && flags.contains(Flags::INBOUNDS) {
                self.text(" ").text(keyword);
                flags -= flag;
            }
        }
        self
    }

    /// ` addrspace(N)`
    pub fn address_space(&mut self, space: u32) -> &mut Self {
        self.text(" addrspace(").number(space).text(")")
    }

    #[inline]
    pub fn ty(&mut self, ty: Type) {
        match ty {
            Type::PTR => self.text("ptr"),
            Type::I32 => self.text("i32"),
            _ => self.other_type(ty),
        };
    }

    fn other_type(&mut self, ty: Type) -> &mut Self {
        match self.cx.type_kind(ty) {
            TypeKind::Void => self.text("void"),
            TypeKind::Label => self.text("label"),
            TypeKind::Metadata => self.text("metadata"),
            TypeKind::Token => self.text("token"),
            TypeKind::X86Amx => self.text("x86_amx"),
            TypeKind::Float(kind) => self.text(kind.keyword()),
            TypeKind::Int(width) => self.text("i").number(width),
            TypeKind::Ptr(0) => self.text("ptr"),
            TypeKind::Ptr(space) => self.text("ptr").address_space(space),
            TypeKind::Vector(shape) => {
                self.text("<").text_if(shape.scalable, "vscale x ").number(shape.len).text(" x ");
                self.other_type(shape.element).text(">")
            }
            TypeKind::Array { element, len } => self.text("[").number(len).text(" x ").other_type(element).text("]"),
            TypeKind::Struct(data) => match data.name {
                Some(name) => {
                    let (name, tag) = (self.cx.bytes(name), self.numbering.struct_tags.get(&ty).copied());
                    self.text("%").tagged_name(name, tag.unwrap_or(0))
                }
                None => self.struct_body(data.body()),
            },
            TypeKind::Function(signature) => {
                self.other_type(signature.result).text(" (").list(signature.params.iter().copied(), Self::ty);
                self.ellipsis(signature.variadic, signature.params.len()).text(")")
            }
            TypeKind::Target(data) => {
                self.text("target(").string(data.name);
                data.types.iter().for_each(|&param| self.text(", ").ty(param));
                data.ints.iter().fold(self, |printer, &param| printer.text(", ").number(param)).text(")")
            }
        }
    }

    /// The `...` after `count` parameters, if the function is variadic.
    pub fn ellipsis(&mut self, variadic: bool, count: usize) -> &mut Self {
        self.text_if(variadic && count > 0, ", ").text_if(variadic, "...")
    }

    pub fn struct_body(&mut self, body: Option<&StructBody>) -> &mut Self {
        let Some(body) = body else { return self.text("opaque") };
        self.braced(body.packed, &body.fields, Self::ty)
    }

    /// The fields of a struct type or constant.
    pub fn braced<T: Copy>(&mut self, packed: bool, fields: &[T], print: impl FnMut(&mut Self, T)) -> &mut Self {
        let padding = if fields.is_empty() { "" } else { " " };
        self.text_if(packed, "<").text("{").text(padding).list(fields.iter().copied(), print);
        self.text(padding).text("}").text_if(packed, ">")
    }
}
