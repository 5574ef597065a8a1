//! Reads the arguments of an invoked function, and the memory that they lead to, as constants and variables.

use llathe_ir::{
    Align, ApInt, AttrKind, AttrSet, CastOp, Context, Flags, Global, GlobalData, GlobalKind, Linkage, Module, Op, Type,
    Value, VariableInfo, fold, text,
};
use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Read, unquoted};
use super::layout::{Layout, scalar_type};
use super::{Entry, EntryError, find_global, stubs};
use crate::read_float;

/// Memory behind an argument suits any access, that of a 512-bit vector included.
const ARGUMENT_ALIGN: u64 = 64;
/// The most bytes in all arrays together.
const MAX_BYTES: u64 = 16 << 20;
const MAX_NESTING: u32 = 64;
/// The most elements of a vector or aggregate that is passed by value.
const MAX_ELEMENTS: u64 = 1 << 14;

/// Memory whose contents are reported if they change.
pub(super) struct Object {
    pub id: Global,
    pub name: String,
    pub layout: Layout,
    /// Whether it was given as text without quotes.
    pub is_text: bool,
}

/// A constant, and how memory that holds it is printed.
type Contents = (Value, Layout);

pub(super) struct Reader<'m> {
    pub module: &'m mut Module,
    pub objects: Vec<Object>,
    /// The variable of each name that a pointer may use, once it has been used or defined.
    names: FxHashMap<String, Option<Global>>,
    /// The name of the object that is being read, and how many lie within it so far.
    outermost: (String, usize),
    bytes: u64,
    depth: u32,
}

pub(super) fn argument_name(index: usize) -> String {
    format!("arg{}", index + 1)
}

impl<'m> Reader<'m> {
    /// Any of the arguments and definitions may point to any other, so all their names are known from the start.
    pub fn new(module: &'m mut Module, count: usize, definitions: &[String]) -> Self {
        let defined = definitions.iter().map(|text| Cursor::new("", text).peek().to_owned());
        let names = (0..count).map(argument_name).chain(defined.filter(|name| !name.starts_with('@')));
        let names = names.map(|name| (name, None)).collect();
        Self { module, objects: Vec::new(), names, outermost: Default::default(), bytes: 0, depth: 0 }
    }

    pub fn argument(&mut self, index: usize, ty: Type, attrs: AttrSet, word: &str) -> Read<Value> {
        let (name, place) = (argument_name(index), format!("argument {}", index + 1));
        let mut cursor = Cursor::new(&place, word);
        self.outermost = (name.clone(), 0);
        let is_named = self.names.contains_key(split_offset(word).0);
        let value = if ty != Type::PTR {
            let unfit = format!("`{word}` is not a value of the type `{}`", text::type_to_string(&self.module.cx, ty));
            let value = self.value(&mut cursor, ty).ok().filter(|_| cursor.is_at_end());
            return value.ok_or(EntryError::Arguments(unfit));
        } else if cursor.is_at_memory() {
            self.object(&mut cursor, name, attrs)?
        } else if is_named
            || ["null", "poison", "undef"].contains(&word)
            || word.starts_with("ptr ") && cursor.eat("ptr")
        {
            self.pointer(&mut cursor)?
        } else {
            let (cx, bytes) = (&self.module.cx, [word.as_bytes(), &[0]].concat());
            let size = bytes.len().max(wanted_size(cx, attrs).min(MAX_BYTES) as usize);
            let contents = (cx.byte_array(&bytes), Layout::bytes(size));
            return self.fill(&cursor, name, contents, attrs, true).map(Value::from);
        };
        cursor.finish().map(|()| value)
    }

    /// Reads `NAME = MEMORY`, `@variable = MEMORY` or `@function = RESULTS`.
    pub fn define(&mut self, definition: &str) -> Read<()> {
        let place = format!("the definition of `{}`", Cursor::new("", definition).peek());
        let cursor = &mut Cursor::new(&place, definition);
        let is_name = |word: &str| word.starts_with(|it: char| it == '@' || it.is_alphabetic());
        let name = cursor.word_as("a name", |word| is_name(word).then(|| word.to_owned()))?;
        cursor.expect("=")?;
        self.outermost = (name.clone(), 0);
        if !name.starts_with('@') {
            return self.object(cursor, name, AttrSet::EMPTY).and_then(|_| cursor.finish());
        }
        let id = find_global(&self.module.cx, &name).filter(|_| !name.starts_with("@llvm."));
        let id = id.ok_or_else(|| cursor.error("the module has no such variable or function"))?;
        let data = self.module.cx.global(id);
        if data.as_function().is_some() {
            let (ty, mut results) = (self.module.cx.signature(data.value_type).result, Vec::new());
            while !cursor.is_at_end() && (results.is_empty() || cursor.eat(",")) {
                results.push(self.value(cursor, ty)?);
            }
            return cursor.finish().and_then(|()| stubs::define(self.module, id, &name, &results));
        } else if data.as_variable().is_none() {
            return Err(cursor.error("this is an alias"));
        }
        let (size, is_declaration) = (self.module.cx.alloc_size(data.value_type).unwrap_or(0), data.is_declaration());
        let (value, layout) = self.memory(cursor)?;
        let cx = &mut self.module.cx;
        if !is_declaration && cx.alloc_size(cx.const_type(value)) > Some(size) {
            return Err(cursor.error(&format!("the variable has only {size} bytes")));
        }
        cx.global_mut(id).align =
            Some(cx.global(id).align.unwrap_or_else(|| cx.preferred_align(cx.global(id).value_type)));
        initialize(cx, id, value, size);
        if !cx.global(id).linkage.is_local() {
            cx.global_mut(id).linkage = Linkage::External;
        }
        self.objects.push(Object { id, name, layout, is_text: false });
        cursor.finish()
    }

    /// The objects, once all has been read.
    pub fn finish(self) -> Read<Vec<Object>> {
        let is_empty = |id: &Global| self.module.cx.global(*id).is_declaration();
        match self.names.iter().filter(|it| it.1.as_ref().is_some_and(is_empty)).map(|it| it.0).min() {
            Some(name) => Err(EntryError::Arguments(format!("a pointer leads to `{name}`, which is no memory"))),
            None => Ok(self.objects),
        }
    }

    /// A value of a type that is known. Within a vector or aggregate, brackets and commas do not count.
    fn value(&mut self, cursor: &mut Cursor<'_>, ty: Type) -> Read<Value> {
        let cx = &self.module.cx;
        type Make = fn(&Context, Type) -> Value;
        let whole: [(_, Make); 3] =
            [("poison", Context::poison), ("undef", Context::undef), ("zeroinitializer", Context::zero)];
        let mut after = *cursor;
        let (word, is_last) = (after.word(), after.is_at_end());
        if let Some((_, make)) = whole.iter().find(|it| it.0 == word && (ty.is_scalar() || is_last) && ty != Type::VOID)
        {
            *cursor = after;
            return Ok(make(cx, ty));
        } else if ty == Type::PTR {
            return self.pointer(cursor);
        } else if ty.is_scalar() {
            let value = number(cx, ty, word);
            let value = value
                .ok_or_else(|| cursor.expected(&format!("a value of the type `{}`", text::type_to_string(cx, ty))))?;
            *cursor = after;
            return Ok(value);
        }
        let count = cx.element_count(ty).filter(|&count| count <= MAX_ELEMENTS);
        let (count, mut elements) =
            (count.ok_or_else(|| cursor.error("this type has no values to write"))?, Vec::new());
        self.spend(cursor, count)?;
        for index in 0..count {
            let element = self.module.cx.element_type(ty, index).unwrap_or(Type::VOID);
            cursor.skip_punctuation();
            if scalar_type(cursor.peek()) == Some(element) {
                cursor.word();
            }
            elements.push(self.value(cursor, element)?);
        }
        while ["]", "}", ">"].iter().any(|end| cursor.eat(end)) {}
        Ok(self.module.cx.aggregate(ty, &elements))
    }

    fn pointer(&mut self, cursor: &mut Cursor<'_>) -> Read<Value> {
        if cursor.is_at_memory() {
            self.outermost.1 += 1;
            return self.object(cursor, format!("{}.{}", self.outermost.0, self.outermost.1), AttrSet::EMPTY);
        }
        cursor.word_as("`null`, memory, its name or an address", |word| {
            let (name, offset) = if self.names.contains_key(word) { (word, 0) } else { split_offset(word) };
            let cx = &self.module.cx;
            let (id, offset) = match word {
                "poison" => return Some(cx.poison(Type::PTR)),
                "undef" => return Some(cx.undef(Type::PTR)),
                _ if word.starts_with('@') => {
                    find_global(cx, word).map(|id| (id, 0)).or_else(|| Some((find_global(cx, name)?, offset)))?
                }
                _ if self.names.contains_key(name) => (self.variable(name), offset),
                _ => return number(cx, Type::PTR, word),
            };
            let cx = &self.module.cx;
            let operands = [id.into(), cx.int(cx.index_type(Type::PTR), offset)];
            let id = Some(id).filter(|&id| cx.global(id).pointer_type() == Type::PTR)?;
            if offset == 0 {
                Some(id.into())
            } else {
                fold::operation(cx, Op::Gep(Type::I8), Flags::empty(), Type::PTR, &operands)
            }
        })
    }

    /// New memory, with `align N` and `constant` after its contents.
    fn object(&mut self, cursor: &mut Cursor<'_>, name: String, attrs: AttrSet) -> Read<Value> {
        let (position, contents) = (self.objects.len(), self.memory(cursor)?);
        let id = self.fill(cursor, name, contents, attrs, false)?;
        // It is reported before those that it points to.
        self.objects[position..].rotate_right(1);
        let data = self.module.cx.global_mut(id);
        if cursor.eat_word("align") {
            let align = |word: &str| word.parse().ok().filter(|&it| it <= 1 << 16).and_then(Align::new);
            data.align = Some(cursor.word_as("a power of two up to 65536", align)?);
        }
        if let GlobalKind::Variable(variable) = &mut data.kind {
            variable.is_constant = cursor.eat_word("constant");
        }
        Ok(id.into())
    }

    fn memory(&mut self, cursor: &mut Cursor<'_>) -> Read<Contents> {
        if self.depth == MAX_NESTING {
            return Err(cursor.error(&format!("it nests more than {MAX_NESTING} deep")));
        }
        self.depth += 1;
        let contents = if cursor.eat("<{") {
            self.structure(cursor, true)
        } else if cursor.eat("{") {
            self.structure(cursor, false)
        } else if cursor.peek().starts_with("c\"") {
            let bytes = cursor.word_as("text in quotes, with `\\0A` for a byte", |word| unquoted(&word[1..]))?;
            Ok((self.module.cx.byte_array(&bytes), Layout::bytes(bytes.len())))
        } else {
            self.scalars(cursor)
        };
        self.depth -= 1;
        contents
    }

    fn structure(&mut self, cursor: &mut Cursor<'_>, is_packed: bool) -> Read<Contents> {
        let ((start, end), mut fields) = (if is_packed { ("<{", "}>") } else { ("{", "}") }, Vec::new());
        while !cursor.eat(end) {
            if !fields.is_empty() && !cursor.eat(",") {
                return Err(cursor.expected(&format!("`,` or `{end}`")));
            }
            fields.push(self.memory(cursor)?);
        }
        let (cx, mut layout) = (&self.module.cx, Layout::default());
        let (values, layouts): (Vec<Value>, Vec<Layout>) = fields.into_iter().unzip();
        let ty = cx.struct_type(&values.iter().map(|&it| cx.const_type(it)).collect::<Vec<_>>(), is_packed);
        layout.text(start);
        layout.fields(cx, ty, layouts);
        layout.text(end);
        Ok((cx.aggregate(ty, &values), layout))
    }

    /// `i32 7`, or `i32[1, 2, 0 x 100]`.
    fn scalars(&mut self, cursor: &mut Cursor<'_>) -> Read<Contents> {
        let (name, mut layout) = (cursor.peek(), Layout::default());
        let ty = cursor.word_as("a type such as `i32`, a struct or `c\"text\"`", scalar_type)?;
        if !cursor.eat("[") {
            layout.text(&format!("{name} "));
            layout.values(&self.module.cx, ty, 1);
            return Ok((self.value(cursor, ty)?, layout));
        }
        let (stride, mut values, mut is_first) = (self.module.cx.alloc_size(ty).unwrap_or(1), Vec::new(), true);
        while !cursor.eat("]") {
            if !std::mem::take(&mut is_first) && !cursor.eat(",") {
                return Err(cursor.expected("`,` or `]`"));
            }
            let value = self.value(cursor, ty)?;
            let count = if cursor.eat_word("x") { cursor.word_as("a count", |word| word.parse().ok())? } else { 1 };
            self.spend(cursor, stride.saturating_mul(count))?;
            values.resize(values.len() + count as usize, value);
        }
        let (cx, count) = (&self.module.cx, values.len() as u64);
        layout.text(&format!("{name}["));
        layout.values(cx, ty, count);
        layout.text("]");
        Ok((cx.aggregate(cx.array_type(ty, count), &values), layout))
    }

    fn spend(&mut self, cursor: &Cursor<'_>, bytes: u64) -> Read<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MAX_BYTES { Err(cursor.error("the arrays have more than 16 MiB in all")) } else { Ok(()) }
    }

    /// The interpreter's messages call it by its name.
    fn variable(&mut self, name: &str) -> Global {
        let cx = &mut self.module.cx;
        *self.names.entry(name.into()).or_default().get_or_insert_with(|| add_variable(cx, name))
    }

    /// Gives an object its contents. It is as large and as aligned as a parameter with these attributes wants.
    fn fill(
        &mut self,
        cursor: &Cursor<'_>,
        name: String,
        contents: Contents,
        attrs: AttrSet,
        is_text: bool,
    ) -> Read<Global> {
        let id = self.variable(&name);
        let cx = &mut self.module.cx;
        if !cx.global(id).is_declaration() {
            return Err(cursor.error(&format!("`{name}` is defined twice")));
        }
        initialize(cx, id, contents.0, wanted_size(cx, attrs));
        cx.global_mut(id).align = cx.global(id).align.max(cx.align_attr(attrs));
        self.objects.push(Object { id, name, layout: contents.1, is_text });
        Ok(id)
    }
}

/// `arg1+8` as the name and the number.
fn split_offset(word: &str) -> (&str, i64) {
    word.rfind(['+', '-']).and_then(|at| Some((&word[..at], word[at..].parse().ok()?))).unwrap_or((word, 0))
}

/// An integer, a float, or a pointer to no object.
fn number(cx: &Context, ty: Type, word: &str) -> Option<Value> {
    let width = u32::try_from(cx.size_in_bits(ty)?).ok()?;
    let bits = binary(width, word).map(|it| it.0);
    if let Some(kind) = ty.float_kind() {
        return Some(cx.float(ty, bits.map(|it| it.low_u128()).or_else(|| Some(read_float(cx, kind, word)?.bits))?));
    } else if word == "null" && ty.is_ptr() {
        return Some(cx.zero(ty));
    }
    let integer = cx.ap_int(bits.or_else(|| Entry::integer(width, word))?);
    if ty.is_int() {
        Some(integer)
    } else {
        fold::operation(cx, Op::Cast(CastOp::IntToPtr), Flags::empty(), ty, &[integer])
    }
}

/// The bits of `0b10??` that are set, and those that are `undef`.
pub(super) fn binary(width: u32, word: &str) -> Option<(ApInt, ApInt)> {
    let is_binary = |digits: &&str| digits.bytes().all(|digit| b"01?".contains(&digit));
    let digits = word.strip_prefix("0b").filter(is_binary).filter(|it| (1..=width as usize).contains(&it.len()))?;
    let places = |wanted: u8| {
        let mut bytes = vec![0; width.div_ceil(8) as usize];
        digits.bytes().rev().enumerate().for_each(|(at, digit)| bytes[at / 8] |= u8::from(digit == wanted) << (at % 8));
        ApInt::from_le_bytes(width, &bytes)
    };
    Some((places(b'1'), places(b'?')))
}

pub(super) fn wanted_size(cx: &Context, attrs: AttrSet) -> u64 {
    use AttrKind::{ByRef, ByVal, Dereferenceable, DereferenceableOrNull, Sret};
    let pointees = [ByVal, Sret, ByRef].map(|kind| cx.alloc_size(cx.type_attr(attrs, kind)?));
    let promised = [Dereferenceable, DereferenceableOrNull].map(|kind| cx.int_attr(attrs, kind));
    pointees.into_iter().chain(promised).flatten().max().unwrap_or(0)
}

/// It gets a suffix if the name is taken. With no name, it would change the numbers of the module's unnamed globals.
fn add_variable(cx: &mut Context, name: &str) -> Global {
    let mut names = [name.to_owned()].into_iter().chain((cx.global_id_bound()..).map(|it| format!("{name}.{it}")));
    let name = cx.symbol(names.find(|name| cx.find_global(name).is_none()).unwrap_or_default());
    let mut data = GlobalData::new(name, Type::I8, GlobalKind::Variable(VariableInfo::default()));
    (data.linkage, data.align) = (Linkage::Private, Align::new(ARGUMENT_ALIGN));
    cx.add_global(data).expect("the name is free")
}

/// Gives a variable these contents, and zeros after them up to `size`.
fn initialize(cx: &mut Context, id: Global, value: Value, size: u64) {
    let missing = size.saturating_sub(cx.alloc_size(cx.const_type(value)).unwrap_or(0));
    let parts = [value, cx.zero(cx.array_type(Type::I8, missing))];
    let ty = cx.struct_type(&parts.map(|part| cx.const_type(part)), true);
    let (initializer, data) = (cx.aggregate(ty, &parts), cx.global_mut(id));
    data.value_type = ty;
    if let GlobalKind::Variable(variable) = &mut data.kind {
        variable.initializer = Some(initializer);
    }
}

/// A new variable for the entry's own use.
pub(super) fn variable(cx: &mut Context, value: Value, is_constant: bool) -> Value {
    let id = add_variable(cx, "llathe.data");
    initialize(cx, id, value, 0);
    if let GlobalKind::Variable(variable) = &mut cx.global_mut(id).kind {
        variable.is_constant = is_constant;
    }
    id.into()
}
