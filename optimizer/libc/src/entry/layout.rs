//! How memory is printed. The entry hands a layout to the library as text, as a compiled program has no types.

use std::fmt::Write;

use llathe_ir::{Context, FloatKind, Type};

/// How the bytes of a value are read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Int(u32),
    Float(FloatKind),
    Pointer,
    Text,
}

impl Form {
    pub fn of(ty: Type) -> Option<Self> {
        ty.int_width().map(Self::Int).or(ty.float_kind().map(Self::Float)).or(ty.is_ptr().then_some(Self::Pointer))
    }
}

/// The scalar type of this name.
pub(super) fn scalar_type(name: &str) -> Option<Type> {
    let width = name.strip_prefix('i').filter(|digits| !digits.starts_with('+')).and_then(|it| it.parse().ok());
    let kind = || FloatKind::ALL.iter().find(|kind| kind.to_string() == name).map(|&kind| Type::float(kind));
    width
        .filter(|width| (1..=1 << 14).contains(width))
        .map(Type::int)
        .or_else(kind)
        .or((name == "ptr").then_some(Type::PTR))
}

/// Values of one type that follow each other.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub form: Form,
    pub offset: u64,
    pub count: u64,
    pub stride: u64,
}

pub(super) enum Part {
    /// It has no tab or line break.
    Text(String),
    Values(Run),
}

#[derive(Default)]
pub(super) struct Layout(pub Vec<Part>);

impl Layout {
    pub fn text(&mut self, text: &str) {
        self.0.push(Part::Text(text.into()));
    }

    pub fn values(&mut self, cx: &Context, ty: Type, count: u64) {
        let (form, stride) = (Form::of(ty).expect("the type is a scalar"), cx.alloc_size(ty).unwrap_or(0));
        self.0.push(Part::Values(Run { form, offset: 0, count, stride }));
    }

    pub fn bytes(count: usize) -> Self {
        Self(vec![Part::Values(Run { form: Form::Text, offset: 0, count: count as u64, stride: 1 })])
    }

    /// Adds the fields of a struct, with commas between them.
    pub fn fields(&mut self, cx: &Context, ty: Type, fields: impl IntoIterator<Item = Self>) {
        for (field, index) in fields.into_iter().zip(0..) {
            let start = cx.element_offset(ty, index).map_or(0, |it| it.1);
            self.text(if index == 0 { "" } else { ", " });
            self.0.extend(field.0.into_iter().map(|part| match part {
                Part::Values(run) => Part::Values(Run { offset: start + run.offset, ..run }),
                text => text,
            }));
        }
    }

    /// How many bytes it describes.
    pub fn size(&self) -> u64 {
        let end = |part: &Part| if let Part::Values(run) = part { run.offset + run.count * run.stride } else { 0 };
        self.0.iter().map(end).max().unwrap_or(0)
    }

    /// One line for each part.
    pub fn encode(&self) -> String {
        let mut lines = String::new();
        for part in &self.0 {
            _ = match part {
                Part::Text(text) => writeln!(lines, "{text}"),
                Part::Values(Run { form, offset, count, stride }) => {
                    let name = match form {
                        Form::Int(width) => format!("i{width}"),
                        Form::Float(kind) => kind.to_string(),
                        Form::Pointer => "ptr".into(),
                        Form::Text => "text".into(),
                    };
                    writeln!(lines, "{name}\t{offset}\t{count}\t{stride}")
                }
            };
        }
        lines
    }

    pub fn decode(lines: &str) -> Option<Self> {
        let part = |line: &str| {
            let Some((name, numbers)) = line.split_once('\t') else { return Some(Part::Text(line.into())) };
            let form = if name == "text" { Form::Text } else { Form::of(scalar_type(name)?)? };
            let mut numbers = numbers.split('\t').map(|number| number.parse().ok());
            Some(Part::Values(Run {
                form,
                offset: numbers.next()??,
                count: numbers.next()??,
                stride: numbers.next()??,
            }))
        };
        lines.lines().map(part).collect::<Option<_>>().map(Self)
    }
}
