//! Types as plain data, which outlives their module and can be measured under any data layout.

use llathe_driver::Error;
use llathe_ir::{Context, Type, TypeKind, VectorType, text};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::target::parse_layout;

/// One row of a table of types. It names only earlier rows.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub(crate) struct TypeRow {
    /// As in LLVM's C interface.
    kind: String,
    text: String,
    /// That of a struct that is not literal.
    name: Option<String>,
    /// The fields, the element, or the result and the parameters.
    parts: Vec<usize>,
    /// The elements of an array or vector.
    count: u64,
    /// The bits of a number or a vector of numbers.
    width: u64,
    packed: bool,
    opaque: bool,
    variadic: bool,
}

/// The table of these types and all their parts, and the row of each.
pub(super) fn describe(cx: &Context, types: &[Type]) -> (Vec<TypeRow>, Vec<usize>) {
    let (mut table, mut rows) = (Vec::new(), FxHashMap::default());
    let mut stack: Vec<(Type, bool)> = types.iter().rev().map(|&ty| (ty, false)).collect();
    while let Some((ty, has_parts)) = stack.pop() {
        if rows.contains_key(&ty) {
            continue;
        }
        let parts = parts(cx, ty);
        if has_parts {
            table.push(TypeRow { parts: parts.iter().map(|part| rows[part]).collect(), ..row(cx, ty) });
            rows.insert(ty, table.len() - 1);
        } else {
            stack.push((ty, true));
            stack.extend(parts.into_iter().rev().map(|part| (part, false)));
        }
    }
    (table, types.iter().map(|ty| rows[ty]).collect())
}

fn parts(cx: &Context, ty: Type) -> Vec<Type> {
    match cx.type_kind(ty) {
        TypeKind::Array { element, .. } | TypeKind::Vector(VectorType { element, .. }) => vec![element],
        TypeKind::Struct(data) => data.fields().to_vec(),
        TypeKind::Function(signature) => [signature.result].iter().chain(&signature.params).copied().collect(),
        _ => Vec::new(),
    }
}

fn row(cx: &Context, ty: Type) -> TypeRow {
    let mut row = TypeRow { text: text::type_to_string(cx, ty), ..TypeRow::default() };
    let scalar = cx.scalar_type(ty);
    if scalar.is_int() || scalar.is_float() {
        row.width = cx.size_in_bits(scalar).unwrap_or(0) * cx.as_vector(ty).map_or(1, |shape| shape.len.into());
    }
    let kind = match cx.type_kind(ty) {
        TypeKind::Int(_) => "integer",
        TypeKind::Ptr(_) => "pointer",
        TypeKind::Target(_) => "target_ext",
        TypeKind::Array { len, .. } => {
            row.count = len;
            "array"
        }
        TypeKind::Vector(shape) => {
            row.count = shape.len.into();
            if shape.scalable { "scalable_vector" } else { "vector" }
        }
        TypeKind::Struct(data) => {
            row.name = data.name.map(|name| cx.text(name).into_owned());
            (row.opaque, row.packed) = data.body().map_or((true, false), |body| (false, body.packed));
            "struct"
        }
        TypeKind::Function(signature) => {
            row.variadic = signature.variadic;
            "function"
        }
        _ => &row.text,
    };
    row.kind = kind.to_owned();
    row
}

/// The bytes that a type takes in an array, its alignment, and the offsets of its fields.
pub(crate) type Measures = (u64, u64, Vec<u64>);

/// The measures of each row that has a size.
pub(crate) fn measure(layout: &str, table: &[TypeRow]) -> Result<Vec<Option<Measures>>, Error> {
    let mut cx = Context::default();
    cx.set_data_layout(parse_layout(layout)?);
    let mut types: Vec<Option<Type>> = Vec::new();
    for row in table {
        let parts: Option<Vec<Type>> = row.parts.iter().map(|&part| *types.get(part)?).collect();
        let ty = parts.and_then(|parts| match (&*row.kind, &*parts) {
            ("struct", fields) => (!row.opaque).then(|| cx.struct_type(fields, row.packed)),
            ("array", &[element]) => Some(cx.array_type(element, row.count)),
            _ => text::parse_type(&cx, &row.text).ok(),
        });
        // Measuring the parts first keeps the recursion over a long chain of structs short.
        types.push(ty.filter(|&ty| cx.alloc_size(ty).is_some()));
    }
    let measures = |(ty, row): (Option<Type>, &TypeRow)| {
        let (ty, fields) = (ty?, if row.kind == "struct" { row.parts.len() as u64 } else { 0 });
        let offsets = (0..fields).filter_map(|index| Some(cx.element_offset(ty, index)?.1)).collect();
        Some((cx.alloc_size(ty)?, cx.abi_align(ty).bytes(), offsets))
    };
    Ok(types.iter().copied().zip(table).map(measures).collect())
}
