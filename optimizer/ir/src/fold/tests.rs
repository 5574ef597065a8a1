//! Tests of what the folder adds to the evaluator: vectors, aggregates, addresses and memory.

use super::*;
use crate::{BinOp, DataLayout, GlobalData, GlobalKind, IntPredicate, Linkage, VariableInfo};

fn fold(cx: &Context, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    operation(cx, op, Flags::empty(), ty, operands)
}

fn add_constant(cx: &mut Context, name: &str, linkage: Linkage, initializer: Value) -> Value {
    let info = VariableInfo { initializer: Some(initializer), is_constant: true, ..VariableInfo::default() };
    let mut data = GlobalData::new(cx.symbol(name), cx.const_type(initializer), GlobalKind::Variable(info));
    data.linkage = linkage;
    cx.add_global(data).unwrap().into()
}

fn at(cx: &Context, base: Value, offset: i64) -> Value {
    fold(cx, Op::Gep(Type::I8), Type::PTR, &[base, cx.int(Type::I32, offset)]).unwrap()
}

#[test]
fn lanes_fold_apart_and_undef_gets_a_value() {
    let cx = Context::default();
    let (ty, byte) = (cx.vector_type(Type::I8, 3), |value| cx.int(Type::I8, value));
    let mixed = cx.aggregate(ty, &[byte(7), cx.undef(Type::I8), cx.poison(Type::I8)]);
    let expected = cx.aggregate(ty, &[byte(14), byte(0), cx.poison(Type::I8)]);
    assert_eq!(fold(&cx, Op::Binary(BinOp::Mul), ty, &[mixed, cx.int(ty, 2)]), Some(expected));
    assert_eq!(fold(&cx, Op::Freeze, ty, &[mixed]), Some(cx.aggregate(ty, &[byte(7), byte(0), byte(0)])));
    assert_eq!(fold(&cx, Op::ExtractElement, Type::I8, &[mixed, byte(3)]), Some(cx.poison(Type::I8)));
    assert_eq!(fold(&cx, Op::Binary(BinOp::Add), Type::I8, &[Value::param(0), byte(1)]), None);
}

#[test]
fn loads_cross_fields_in_either_byte_order() {
    for (layout, expected) in [("e-p:32:32", 0x0201_0003), ("E-p:32:32", 0x0300_0102)] {
        let mut cx = Context::default();
        cx.set_data_layout(DataLayout::parse(layout).unwrap());
        let target = cx.int(Type::I8, 0);
        let target = add_constant(&mut cx, "target", Linkage::Internal, target);
        let fields = [cx.int(Type::I8, 3), cx.byte_array(&[0, 1, 2]), target];
        let record = cx.aggregate(cx.struct_type(&fields.map(|field| cx.const_type(field)), false), &fields);
        let certain = add_constant(&mut cx, "certain", Linkage::Internal, record);
        let weak = add_constant(&mut cx, "weak", Linkage::Weak, record);
        assert_eq!(load(&cx, Type::I32, certain), Some(cx.int(Type::I32, expected)));
        assert_eq!(load(&cx, Type::PTR, at(&cx, at(&cx, certain, 6), -2)), Some(target));
        assert_eq!(load(&cx, Type::I32, at(&cx, certain, 2)), None, "half of an address is not known");
        assert_eq!(load(&cx, Type::I32, at(&cx, certain, 8)), None);
        assert_eq!(load(&cx, Type::I32, weak), None);
    }
}

#[test]
fn a_load_from_a_huge_array_is_cheap() {
    let cx = Context::default();
    let zeros = cx.zero(cx.array_type(Type::I16, 1 << 40));
    assert_eq!(read_constant(&cx, zeros, 1 << 39, Type::DOUBLE), Some(cx.zero(Type::DOUBLE)));
}

#[test]
fn addresses_compare_only_when_the_linker_has_no_say() {
    let mut cx = Context::default();
    let word = cx.int(Type::I32, 1);
    let [a, b] = ["a", "b"].map(|name| add_constant(&mut cx, name, Linkage::Internal, word));
    let optional = add_constant(&mut cx, "optional", Linkage::ExternWeak, word);
    let equal = |lhs, rhs| fold(&cx, Op::ICmp(IntPredicate::Eq), Type::I1, &[lhs, rhs]);
    assert_eq!(equal(a, b), Some(Value::FALSE));
    assert_eq!(equal(a, Value::NULL), Some(Value::FALSE));
    assert_eq!(equal(at(&cx, a, 4), b), None);
    assert_eq!(equal(optional, Value::NULL), None);
}
