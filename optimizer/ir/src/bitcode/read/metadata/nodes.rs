//! Turns the record of a node into its content, with the fields and words that its text would have.

use smallvec::SmallVec;

use super::code;
use super::loader::{Reference, as_node};
use super::words::Words;
use crate::bitcode::format::layouts::{ABSENT, Form, Layout, MAX_CONSTANT_WIDTH, Shown, layout};
use crate::bitcode::format::words::{Vocabulary, arguments};
use crate::bitcode::read::error::{fail, unknown};
use crate::bitcode::read::fields::{Fields, int_width, wide_int};
use crate::read::Parsed;
use crate::{ApInt, Context, DiKind, Location, Md, MdNode, MdOperand, Symbol};

type FieldList = SmallVec<[(Symbol, MdOperand); 16]>;

/// The content of a node, unless an operand comes [later](Reference::Later).
pub(super) fn build(
    cx: &Context,
    words: &mut Words,
    code: u64,
    fields: &[u64],
    refer: &mut dyn FnMut(u64) -> Parsed<Reference>,
) -> Parsed<Option<MdNode>> {
    let mut builder = Builder { cx, words, refer, is_complete: true };
    match code {
        code::TUPLE | code::DISTINCT_TUPLE => builder.tuple(fields),
        code::LOCATION => builder.location(Fields(fields)),
        code::EXPRESSION => builder.expression(Fields(fields)).map(Some),
        code::GENERIC => builder.generic(Fields(fields)),
        code::ARG_LIST => fail("`!DIArgList` can only be the location of a debug record"),
        _ => builder.record(code, layout(code).map_or_else(|| unknown("kind of metadata", code), Ok)?, fields),
    }
}

struct Builder<'b> {
    cx: &'b Context,
    words: &'b mut Words,
    refer: &'b mut dyn FnMut(u64) -> Parsed<Reference>,
    is_complete: bool,
}

impl Builder<'_> {
    /// What a field names by its number plus one. Zero is `null`.
    fn operand(&mut self, field: u64) -> Parsed<Option<MdOperand>> {
        let Some(number) = field.checked_sub(1) else { return Ok(Some(MdOperand::Null)) };
        Ok(match (self.refer)(number)? {
            Reference::Known(operand) => Some(operand),
            Reference::Discarded => None,
            Reference::Later => {
                self.is_complete = false;
                None
            }
        })
    }

    fn tuple(&mut self, fields: &[u64]) -> Parsed<Option<MdNode>> {
        let elements = fields.iter().filter_map(|&field| self.operand(field).transpose());
        let elements: SmallVec<[_; 8]> = elements.collect::<Parsed<_>>()?;
        Ok(self.is_complete.then(|| MdNode::Tuple(elements[..].into())))
    }

    fn location(&mut self, mut fields: Fields) -> Parsed<Option<MdNode>> {
        let &[_, line, column, scope, inlined_at] = fields.take(5)? else { unreachable!("five were taken") };
        let (Some(scope), Some(inlined_at)) = (self.operand(scope.saturating_add(1))?, self.operand(inlined_at)?)
        else {
            return Ok(None);
        };
        let inlined_at = (inlined_at != MdOperand::Null).then(|| as_node(inlined_at)).transpose()?;
        location(line, column, as_node(scope)?, inlined_at, fields).map(Some)
    }

    fn expression(&mut self, mut fields: Fields) -> Parsed<MdNode> {
        let version = fields.next()? >> 1;
        if version != code::EXPRESSION_VERSION {
            return unknown("version of `!DIExpression`", version);
        }
        let (mut steps, mut rest) = (Vec::with_capacity(fields.0.len()), fields.0);
        while let Some(&operation) = rest.split_off_first() {
            steps.push(self.words.word(self.cx, Vocabulary::Operation, operation));
            for &vocabulary in arguments(operation) {
                steps.extend(rest.split_off_first().map(|&number| self.words.word(self.cx, vocabulary, number)));
            }
        }
        Ok(MdNode::Expression(steps.into()))
    }

    fn generic(&mut self, mut fields: Fields) -> Parsed<Option<MdNode>> {
        let cx = self.cx;
        let &[_, tag, _version, header] = fields.take(4)? else { unreachable!("four were taken") };
        let (Some(header), Some(operands)) = (self.operand(header)?, self.tuple(fields.0)?) else { return Ok(None) };
        if !matches!(header, MdOperand::Null | MdOperand::String(_)) {
            return fail("the header of a `!GenericDINode` is no string");
        }
        let mut list = vec![(cx.symbol("tag"), self.words.word(cx, Vocabulary::Tag, tag))];
        list.extend((header != MdOperand::Null).then(|| (cx.symbol("header"), header)));
        list.extend((!fields.is_empty()).then(|| (cx.symbol("operands"), MdOperand::Node(cx.intern_md(operands)))));
        Ok(Some(MdNode::Record(DiKind::Generic, list.into())))
    }

    fn record(&mut self, code: u64, layout: &Layout, fields: &[u64]) -> Parsed<Option<MdNode>> {
        let cx = self.cx;
        let Some((slots, rest)) = layout.unpack(fields).map(|(slots, rest)| (slots, Fields(rest))) else {
            return fail(format!("a `!{}` is damaged, or from before LLVM 14", layout.kind));
        };
        let mut list = FieldList::new();
        for (index, field) in layout.fields.iter().enumerate() {
            let number = slots[usize::from(field.slot)];
            let is_shown = match field.shown {
                Shown::Always => true,
                Shown::Unless(usual) => number != u64::from(usual),
                Shown::IfPresent => number != ABSENT,
            };
            if is_shown && let Some(value) = self.field(field.form, number, slots[0])? {
                list.push((self.words.field_name(cx, code, layout, index), value));
            }
        }
        match layout.kind {
            DiKind::Enumerator => self.enumerator(slots[0], slots[1], rest, &mut list)?,
            DiKind::FixedPointType => self.scale(slots[7], slots[8], rest, &mut list)?,
            _ => rest.finish()?,
        }
        Ok(self.is_complete.then(|| MdNode::Record(layout.kind, list[..].into())))
    }

    /// The value of a field, in a record whose first field is `traits`.
    fn field(&mut self, form: Form, number: u64, traits: u64) -> Parsed<Option<MdOperand>> {
        let cx = self.cx;
        Ok(match form {
            Form::Text if number == 0 => Some(MdOperand::String(Symbol::EMPTY)),
            Form::Text => match self.operand(number)? {
                text @ (Some(MdOperand::String(_)) | None) => text,
                _ => return fail("a name in debug information is no string"),
            },
            Form::Node => self.operand(number)?,
            Form::Size(bit) if traits >> bit & 1 == 0 => Some(MdOperand::Int(number)),
            Form::Size(_) | Form::Bound => {
                let operand = self.operand(number)?;
                match operand.and_then(|operand| cx.as_int(operand.as_value()?)) {
                    Some(int) if matches!(form, Form::Bound) => Some(self.integer(&int, true)),
                    Some(int) => (!int.is_zero()).then(|| self.integer(&int, false)),
                    None => operand,
                }
            }
            Form::Signed => Some(self.integer(&ApInt::from_u64(32, number), true)),
            Form::Word(vocabulary) => Some(self.words.word(cx, vocabulary, number)),
        })
    }

    fn integer(&self, int: &ApInt, is_signed: bool) -> MdOperand {
        match int.to_u64().filter(|_| !is_signed || !int.is_negative()) {
            Some(number) => MdOperand::Int(number),
            None if is_signed || !int.is_negative() => MdOperand::Word(self.cx.symbol(int.to_string())),
            None => MdOperand::Word(self.cx.symbol(int.zext(int.width() + 1).to_string())),
        }
    }

    /// An integer that no type describes.
    fn wide(&self, width: u64, words: &[u64], is_signed: bool) -> Parsed<MdOperand> {
        if width > MAX_CONSTANT_WIDTH {
            return fail(format!("a number in debug information has more than {MAX_CONSTANT_WIDTH} bits"));
        }
        Ok(self.integer(&wide_int(int_width(width)?, words), is_signed))
    }

    fn enumerator(&mut self, traits: u64, width: u64, words: Fields, list: &mut FieldList) -> Parsed<()> {
        let (cx, is_unsigned) = (self.cx, traits & 2 != 0);
        list.push((cx.symbol("value"), self.wide(width, words.0, !is_unsigned)?));
        list.extend(is_unsigned.then(|| (cx.symbol("isUnsigned"), self.words.word(cx, Vocabulary::Boolean, 1))));
        Ok(())
    }

    /// The factor of a fixed-point type, or its ratio if it is of the rational `kind`.
    fn scale(&mut self, kind: u64, factor: u64, mut ratio: Fields, list: &mut FieldList) -> Parsed<()> {
        let cx = self.cx;
        if kind != 2 {
            list.extend((factor != 0).then(|| (cx.symbol("factor"), self.integer(&ApInt::from_u64(32, factor), true))));
            return Ok(());
        }
        for name in ["numerator", "denominator"] {
            let shape = ratio.next()?;
            list.push((cx.symbol(name), self.wide(shape & 0xffff_ffff, ratio.take(shape >> 32)?, true)?));
        }
        Ok(())
    }
}

/// A `DILocation`. Its `rest` is the fields that came after LLVM 5.
pub(in crate::bitcode::read) fn location(
    line: u64,
    column: u64,
    scope: Md,
    inlined_at: Option<Md>,
    mut rest: Fields,
) -> Parsed<MdNode> {
    let (implicit, atom_group, atom_rank) = (rest.optional() != 0, rest.optional(), rest.optional() as u8);
    let (line, column) = (line as u32, u16::try_from(column).unwrap_or(0));
    rest.finish()
        .map(|()| MdNode::Location(Location { line, column, scope, inlined_at, implicit, atom_group, atom_rank }))
}
