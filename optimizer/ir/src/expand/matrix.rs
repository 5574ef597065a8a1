//! Matrices, which are vectors that hold one column after another.

use super::{Action, Emitter};
use crate::{BinOp, Op, Type, Value};

/// The rows and columns of a matrix, if a `ty` holds just so many.
fn dimensions(e: &Emitter<'_>, ty: Type, rows: Value, columns: Value) -> Option<(u32, u32)> {
    Some((e.count(rows)?, e.count(columns)?)).filter(|(rows, columns)| e.len(ty) == Some(rows * columns))
}

pub(crate) fn transpose(e: &Emitter<'_>, _: Type, args: &[Value]) -> Option<Value> {
    let &[matrix, rows, columns] = args else { return None };
    let (rows, columns) = dimensions(e, e.type_of(matrix), rows, columns)?;
    Some(e.pick(matrix, rows * columns, &|lane| lane % columns * rows + lane / columns))
}

/// A sum of outer products, which adds the terms of each element in order.
pub(crate) fn multiply(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let &[a, b, rows, inner, columns] = args else { return None };
    dimensions(e, ty, rows, columns)?;
    let ((rows, _), (inner, columns)) =
        (dimensions(e, e.type_of(a), rows, inner)?, dimensions(e, e.type_of(b), inner, columns)?);
    let is_float = e.cx.scalar_type(ty).is_float();
    let [add, mul] = if is_float { [BinOp::FAdd, BinOp::FMul] } else { [BinOp::Add, BinOp::Mul] };
    let apply = |op, a, b| e.emit_with_flags(Action::Op(Op::Binary(op)), ty, &[a, b]);
    let product = |index| {
        let column = e.pick(a, rows * columns, &|lane| index * rows + lane % rows);
        apply(mul, column, e.pick(b, rows * columns, &|lane| lane / rows * inner + index))
    };
    (0..inner).map(product).reduce(|sum, term| apply(add, sum, term))
}

/// The address of each element, given `(pointer, stride, volatile, rows, columns)`.
fn addresses(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Vec<Value>> {
    let &[pointer, stride, Value::FALSE, rows, columns] = args else { return None };
    let ((rows, columns), element) = (dimensions(e, ty, rows, columns)?, e.cx.scalar_type(ty));
    let starts = std::iter::successors(Some(pointer), |&start| Some(e.element_address(element, start, stride)));
    let column = |start| (0..rows).map(move |row| e.element_address(element, start, e.int(Type::I32, row.into())));
    Some(starts.take(columns as usize).flat_map(column).collect())
}

pub(crate) fn load(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let load = |address| e.emit(Action::LoadIf, e.cx.scalar_type(ty), &[Value::TRUE, address]);
    Some(e.emit(Action::Build, ty, &addresses(e, ty, args)?.into_iter().map(load).collect::<Vec<_>>()))
}

pub(crate) fn store(e: &Emitter<'_>, _: Type, args: &[Value]) -> Option<Value> {
    let (&matrix, place) = args.split_first()?;
    for (lane, address) in (0..).zip(addresses(e, e.type_of(matrix), place)?) {
        e.emit(Action::StoreIf, Type::VOID, &[Value::TRUE, address, e.lane(matrix, lane)]);
    }
    Some(e.nothing())
}
