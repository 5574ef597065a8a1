//! Types. A typed pointer such as `i8*` is read as `ptr`.

use smallvec::SmallVec;

use super::parser::Parser;
use super::{Parsed, error_at};
use crate::read::types::{is_element, is_first_class, is_result};
use crate::{Context, FloatKind, StructBody, TargetType, Type, VectorType};

impl Parser<'_, '_> {
    /// Any type, `void` included.
    #[inline(always)]
    pub fn any_type(&mut self) -> Parsed<Type> {
        let (ty, len) = match self.rest().first_chunk() {
            Some([b'p', b't', b'r', b' ', b'%' | b'@']) => (Type::PTR, 4),
            Some([b'p', b't', b'r', b',', _]) => (Type::PTR, 3),
            Some([b'i', b'3', b'2', b' ', b'%' | b'0'..=b'9']) => (Type::I32, 4),
            Some([b'i', b'3', b'2', b',', _]) => (Type::I32, 3),
            _ => return self.other_type(),
        };
        self.pos += len;
        Ok(ty)
    }

    #[inline(never)]
    fn other_type(&mut self) -> Parsed<Type> {
        let start = self.pos;
        let (ty, len) = match self.rest() {
            [b'p', b't', b'r', b' ' | b',', ..] => (Type::PTR, 3),
            [b'i', b'3', b'2', b' ' | b',', ..] => (Type::I32, 3),
            [b'i', b'6', b'4', b' ' | b',', ..] => (Type::I64, 3),
            [b'i', b'8', b' ' | b',', ..] => (Type::I8, 2),
            [b'i', b'1', b' ' | b',', ..] => (Type::I1, 2),
            _ => (self.base_type()?, 0),
        };
        self.advance(len);
        if matches!(self.peek(), b'*' | b'(' | b'a') { self.type_suffixes(start, ty) } else { Ok(ty) }
    }

    /// A type that a value can have.
    #[inline(always)]
    pub fn value_type(&mut self) -> Parsed<Type> {
        let at = self.pos;
        let ty = self.any_type()?;
        self.require(is_first_class(ty), at, ty, "the type of a value")?;
        Ok(ty)
    }

    /// A type that memory can hold.
    #[inline]
    pub fn element_type(&mut self) -> Parsed<Type> {
        let at = self.pos;
        let ty = self.any_type()?;
        self.require(is_element(ty), at, ty, "a type that memory can hold")?;
        Ok(ty)
    }

    /// Whether a type that is spelled as a word is next.
    pub fn at_type_word(&self) -> bool {
        let word = self.peek_word();
        matches!(word, [b'i', b'0'..=b'9', ..] | b"target") || simple_type(word).is_some()
    }

    #[inline(never)]
    fn base_type(&mut self) -> Parsed<Type> {
        let start = self.pos;
        match self.peek() {
            b'i' if self.peek_at(1).is_ascii_digit() => match self.number_at(1) {
                Ok(width @ 1..=Type::MAX_INT_WIDTH) => Ok(Type::int(width)),
                _ => error_at(start, format!("an integer type has 1 to {} bits", Type::MAX_INT_WIDTH)),
            },
            b'%' => {
                let name = self.name()?;
                let undefined = || error_at(start, format!("the type `%{name}` is not defined"));
                self.scope.types.get(&name).map_or_else(undefined, Ok)
            }
            b'[' => self.nested(Self::array_type),
            b'<' | b'{' if self.at_struct() => {
                let StructBody { fields, packed } = self.nested(Self::struct_body)?;
                Ok(self.cached_type(start, |cx| cx.struct_type(&fields, packed)))
            }
            b'<' => self.nested(Self::vector_type),
            _ if self.eat_word("target") => self.nested(Self::target_type),
            _ if self.eat_word("x86_mmx") => Ok(self.cx.vector_type(Type::I64, 1)),
            _ => self.keyword("a type", simple_type),
        }
    }

    fn cached_type(&mut self, start: usize, make: impl FnOnce(&Context) -> Type) -> Type {
        let text = self.since(start);
        *self.caches.types.entry(text).or_insert_with(|| make(self.cx))
    }

    #[inline(never)]
    fn type_suffixes(&mut self, start: usize, mut ty: Type) -> Parsed<Type> {
        let mut is_opaque_pointer = self.source[start..].starts_with(b"ptr");
        if is_opaque_pointer && let Some(space) = self.address_space()? {
            ty = Type::pointer(space);
        }
        loop {
            if self.peek() == b'(' {
                ty = self.nested(|parser| parser.function_type(start, ty))?;
            } else if self.peek() == b'*' || self.at_word("addrspace") {
                if is_opaque_pointer || matches!(ty, Type::VOID | Type::LABEL | Type::METADATA) {
                    return error_at(self.pos, "there is no pointer to this type; write `ptr`");
                }
                ty = Type::pointer(self.address_space()?.unwrap_or(0));
                self.expect(b'*')?;
            } else {
                return Ok(ty);
            }
            is_opaque_pointer = false;
        }
    }

    /// `addrspace(N)`, if that is next.
    #[inline]
    pub fn address_space(&mut self) -> Parsed<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.expect(b'(')?;
        let (at, layout) = (self.pos, self.cx.data_layout());
        let space = match self.peek() {
            b'"' => match &*self.string()? {
                b"A" => layout.alloca_space,
                b"G" => layout.globals_space,
                b"P" => layout.program_space,
                _ => return error_at(at, "an address space is a number, \"A\", \"G\" or \"P\""),
            },
            _ => self.number()?,
        };
        if space > Type::MAX_ADDRESS_SPACE {
            return error_at(at, "an address space must fit in 24 bits");
        }
        self.expect(b')')?;
        Ok(Some(space))
    }

    fn array_type(&mut self) -> Parsed<Type> {
        let start = self.pos;
        self.advance(1);
        let len = self.number()?;
        self.expect_word("x")?;
        let element = self.element_type()?;
        self.expect(b']')?;
        Ok(self.cached_type(start, |cx| cx.array_type(element, len)))
    }

    fn vector_type(&mut self) -> Parsed<Type> {
        let start = self.pos;
        self.advance(1);
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let len = self.number()?;
        if len == 0 {
            return error_at(start, "a vector needs at least one lane");
        }
        self.expect_word("x")?;
        let at = self.pos;
        let element = self.element_type()?;
        self.require(!element.is_aggregate() && !element.is_vector(), at, element, "a scalar type")?;
        self.expect(b'>')?;
        Ok(self.cached_type(start, |cx| cx.vector_type_of(VectorType { element, len, scalable })))
    }

    /// Whether `{` or `<{` is next.
    pub fn at_struct(&self) -> bool {
        let mut ahead = **self;
        ahead.eat(b'<');
        ahead.peek() == b'{'
    }

    pub fn struct_body(&mut self) -> Parsed<StructBody> {
        let packed = self.eat(b'<');
        self.expect(b'{')?;
        let fields = self.list(b'}', Self::element_type)?.into();
        if packed {
            self.expect(b'>')?;
        }
        Ok(StructBody { fields, packed })
    }

    /// The `...` that ends a list of parameters, if it is next.
    pub fn eat_ellipsis(&mut self) -> bool {
        let found = self.rest().starts_with(b"...");
        if found {
            self.advance(3);
        }
        found
    }

    pub fn require_result_type(&self, at: usize, ty: Type) -> Parsed<()> {
        self.require(is_result(ty), at, ty, "a type that a function can return")
    }

    fn function_type(&mut self, start: usize, result: Type) -> Parsed<Type> {
        self.require_result_type(start, result)?;
        self.advance(1);
        let (mut params, mut variadic) = (SmallVec::<[Type; 8]>::new(), false);
        while !variadic && self.list_continues(b')', params.is_empty())? {
            variadic = self.eat_ellipsis();
            if variadic { self.expect(b')')? } else { params.push(self.value_type()?) }
        }
        Ok(self.cached_type(start, |cx| cx.function_type(result, &params, variadic)))
    }

    fn target_type(&mut self) -> Parsed<Type> {
        self.expect(b'(')?;
        let name = self.string_symbol()?;
        let (mut types, mut ints) = (Vec::new(), Vec::new());
        while self.list_continues(b')', false)? {
            if self.peek().is_ascii_digit() || self.at_hex_integer() || !ints.is_empty() {
                ints.push(self.number()?);
            } else {
                types.push(self.any_type()?);
            }
        }
        Ok(self.cx.target_type(TargetType { name, types: types.into(), ints: ints.into() }))
    }
}

fn simple_type(word: &[u8]) -> Option<Type> {
    Some(match word {
        b"ptr" => Type::PTR,
        b"void" => Type::VOID,
        b"label" => Type::LABEL,
        b"metadata" => Type::METADATA,
        b"token" => Type::TOKEN,
        b"x86_amx" => Type::X86_AMX,
        _ => Type::float(FloatKind::from_keyword(word)?),
    })
}
