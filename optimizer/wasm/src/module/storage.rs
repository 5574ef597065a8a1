//! WebAssembly's globals and tables, which the IR has as variables in an address space of their own.

use llathe_ir::{Const, Context, Global, GlobalData, Type, TypeKind, Value};

use crate::code::opcode::{self, Opcode};
use crate::code::{FUNCTION_TABLE, FUNCTION_TABLE_NAME, LinkerGlobal, Op, TableId};
use crate::output::{Content, Variable, VariableKind};
use crate::types::{VARIABLE_SPACE, is_reference};
use crate::{Error, Features, ValType};

/// What such a variable is.
#[derive(Clone, Copy)]
pub(crate) enum Storage {
    Global {
        id: Global,
        ty: ValType,
        is_mutable: bool,
    },
    Linker(LinkerGlobal),
    /// With the type of its elements.
    Table(TableId, ValType),
}

impl Storage {
    /// Whether a global is outside memory. Clang leaves a variable that holds a reference in the usual address space.
    pub fn includes(global: &GlobalData) -> bool {
        global.address_space == VARIABLE_SPACE || is_reference(global.value_type)
    }

    /// `None` for anything in memory. An error says why WebAssembly has no such variable.
    pub fn of(cx: &Context, id: Global, features: Features) -> Option<Result<Self, String>> {
        let global = cx.global(id);
        Self::includes(global).then(|| {
            Self::classify(cx, id, features)
                .map_err(|why| format!("@{} is a WebAssembly global or table, but {why}", cx.global_name(id)))
        })
    }

    fn classify(cx: &Context, id: Global, features: Features) -> Result<Self, &'static str> {
        let global = cx.global(id);
        let variable = global.as_variable().ok_or("is no variable")?;
        let undefined_name = if global.is_declaration() { cx.bytes(global.name()) } else { b"" };
        let (ty, is_table) = match cx.type_kind(global.value_type) {
            TypeKind::Array { element, .. } if is_reference(element) => (element, true),
            _ => (global.value_type, false),
        };
        let is_vector = ty.is_vector() && cx.size_in_bits(ty) == Some(128) && cx.scalar_type(ty) != Type::I1;
        let is_number = matches!(ty, Type::FLOAT | Type::DOUBLE) || ty.int_width().is_some_and(|width| width <= 64);
        Ok(match (ValType::of(ty), LinkerGlobal::named(undefined_name)) {
            _ if !(is_number || is_vector || ty.is_ptr()) => return Err("none has its type"),
            _ if is_vector && !features.simd128() => return Err("its type needs the target feature +simd128"),
            (ty, _) if ty.is_reference() && !features.contains(Features::REFERENCE_TYPES) => {
                return Err("its type needs the target feature +reference-types");
            }
            (ValType::I32, Some(global)) => Self::Linker(global),
            (_, Some(_)) => return Err("the linker's of that name is an `i32`"),
            (ValType::FuncRef, _) if is_table && undefined_name == FUNCTION_TABLE_NAME.as_bytes() => {
                Self::Table(FUNCTION_TABLE, ValType::FuncRef)
            }
            (ty, _) if is_table => Self::Table(id.as_u32(), ty),
            (ty, _) => Self::Global { id, ty, is_mutable: !variable.is_constant },
        })
    }

    /// The `global.get` or `global.set` of a global that allows it, with the global's type.
    pub fn access(self, opcode: Opcode) -> Option<(Op, ValType)> {
        let (op, ty, is_mutable) = match self {
            Self::Global { id, ty, is_mutable } => (Op::Global(opcode, id.as_u32()), ty, is_mutable),
            Self::Linker(global) => (Op::Linker(opcode, global), ValType::I32, global.is_mutable()),
            Self::Table(..) => return None,
        };
        (is_mutable || opcode == opcode::GLOBAL_GET).then_some((op, ty))
    }

    /// The contents of the symbol of `id`, which this describes.
    pub fn content(self, cx: &Context, id: Global, is_defined: bool) -> Result<Content, Error> {
        let info = cx.global(id).as_variable().expect("it is a variable");
        let initializer = info.initializer.filter(|_| is_defined);
        let refusal = |what| Error::new(format!("@{} can only start as {what}", cx.global_name(id)));
        let is_blank = |value| cx.is_zero(value) || cx.is_undef_or_poison(value);
        let (ty, kind) = match self {
            Self::Linker(_) | Self::Table(FUNCTION_TABLE, _) => return Ok(Content::Absent),
            _ if initializer.is_some_and(|value| is_reference(cx.const_type(value)) && !is_blank(value)) => {
                return Err(refusal("null"));
            }
            Self::Table(..) if initializer.is_some_and(|value| !is_blank(value)) => return Err(refusal("nulls")),
            Self::Table(_, ty) => {
                let size = cx.element_count(cx.global(id).value_type).and_then(|size| u32::try_from(size).ok());
                (ty, VariableKind::Table { size: size.ok_or_else(|| refusal("fewer than 2³² elements"))? })
            }
            Self::Global { ty, is_mutable, .. } => {
                let bits = initializer.filter(|&value| !is_blank(value)).map_or(Some(0), |value| bits_of(cx, value));
                (ty, VariableKind::Global { is_mutable, bits: bits.ok_or_else(|| refusal("a number"))? })
            }
        };
        let attr = |key| cx.string_attr(info.attrs, cx.symbol(key)).map(|value| cx.text(value).into_owned());
        let (import_module, import_name) = (attr("wasm-import-module"), attr("wasm-import-name"));
        Ok(Content::Variable(Box::new(Variable { ty, kind, is_defined, import_module, import_name })))
    }
}

fn bits_of(cx: &Context, value: Value) -> Option<u128> {
    match cx.constant(value)? {
        Const::Int(_) => cx.as_u64(value).map(u128::from),
        Const::Float(bits) => Some(bits),
        _ => Some(u128::from_le_bytes(super::data::packed_lanes(cx, value)?.try_into().ok()?)),
    }
}
