//! Branches, switches and graphs that need restructuring.

use crate::harness::{check, check_wasm, instructions, module};

/// A function that returns the place of its argument among the values, divided by `sharing`, or -1.
fn switch(ty: &str, values: &[i64], sharing: usize) -> String {
    let cases: String = values
        .iter()
        .enumerate()
        .map(|(index, value)| format!("{ty} {value}, label %c{}\n", index / sharing))
        .collect();
    let targets: String =
        (0..values.len().div_ceil(sharing)).map(|index| format!("c{index}:\nret i32 {index}\n")).collect();
    let operand = if ty == "i64" { "add i64 %wide, 0".to_owned() } else { format!("trunc i64 %wide to {ty}") };
    format!(
        "define i32 @f(i64 %wide) {{\n%x = {operand}\nswitch {ty} %x, label %other [{cases}]\n{targets}other:\nret i32 -1\n}}"
    )
}

#[test]
fn switches_of_every_density_find_their_cases() {
    let sets: [(&str, u32, Vec<i64>); 7] = [
        ("i8", 8, vec![-128, -3, -2, -1, 0, 1, 2, 5, 127]),
        ("i32", 32, vec![2, 3, 4, 5, 7, 9, 1000, 1001, 1003, 1004, 1006, 70_000, i32::MAX.into(), i32::MIN.into()]),
        ("i32", 32, vec![9, 11, 13, 32, 60]),
        ("i32", 32, vec![1, 3, 5, 7, 20]),
        ("i32", 32, (0..40).map(|index| index * index * index * 101).collect()),
        ("i64", 64, vec![0, 1, 2, 4, 6, 1 << 32, (1 << 32) + 2, (1 << 32) + 4, (1 << 32) + 6, i64::MIN, i64::MAX]),
        ("i37", 37, vec![-5, -4, -2, -1, 1, 3, 1 << 35]),
    ];
    for (ty, width, values) in sets {
        for sharing in [1, 100] {
            let near = values.iter().flat_map(|value| [-1, 0, 1, 64, 1 << 32].map(|step| value.wrapping_add(step)));
            let place = |x: i64| values.iter().position(|&value| value == x << (64 - width) >> (64 - width));
            let cases: Vec<_> =
                near.map(|x| (format!("f({x}n)"), place(x).map_or(-1, |index| (index / sharing) as i32))).collect();
            check(&switch(ty, &values, sharing), &cases);
        }
    }
}

#[test]
fn a_switch_may_have_more_cases_than_one_table_holds() {
    let values: Vec<i64> = (0..70_000).map(|index| 2 * index).collect();
    let wasm = module(&switch("i32", &values, 1000));
    assert!(instructions(&wasm).iter().filter(|name| *name == "BrTable").count() > 1);
    check_wasm(&wasm, &[("f(0n)", 0), ("f(65000n)", 32), ("f(65001n)", -1), ("f(139998n)", 69)]);
}

#[test]
fn a_large_tangle_of_gotos_stays_small_and_right() {
    const STATES: u32 = 3000;
    let mut ir = "define i32 @f(i32 %x) {\n%s = alloca i32\nstore i32 %x, ptr %s\n%c = trunc i32 %x to i1\nbr i1 %c, label %b1, label %b0\n".to_owned();
    for i in 0..STATES {
        ir += &format!(
            "b{i}:\n%x{i} = load i32, ptr %s\n%h{i} = lshr i32 %x{i}, 1\nstore i32 %h{i}, ptr %s\n%z{i} = icmp eq i32 %h{i}, 0
             br i1 %z{i}, label %r{i}, label %g{i}\nr{i}:\nret i32 {i}
             g{i}:\n%c{i} = trunc i32 %h{i} to i1\nbr i1 %c{i}, label %b{}, label %b{}\n",
            (i + 1) % STATES,
            (7 * i + 3) % STATES
        );
    }
    let wasm = module(&(ir + "}"));
    assert!(wasm.len() < 100 * STATES as usize);
    let walk = |x: u32| {
        (1..32 - x.leading_zeros()).fold(x & 1, |i, bit| if x >> bit & 1 == 1 { i + 1 } else { 7 * i + 3 } % STATES)
    };
    check_wasm(&wasm, &[0, 5, 1000, 0x7654_3210, 0x5555_aaab].map(|x| (format!("f({x})"), walk(x))));
}

#[test]
fn thousands_of_values_stay_alive_across_thousands_of_blocks() {
    const COUNT: i32 = 2500;
    let mut ir =
        "define i32 @f(ptr %p) {\nentry:\nbr label %again\nagain:\n%s0 = phi i32 [0, %entry], [%total, %end]\n"
            .to_owned();
    for i in 0..COUNT {
        ir += &format!(
            "%v{i} = load volatile i32, ptr %p\n%n{i} = add i32 %v{i}, 1\nstore i32 %n{i}, ptr %p\nbr label %a{i}\na{i}:\n"
        );
    }
    for i in 0..COUNT {
        ir +=
            &format!("%s{} = add i32 %s{i}, %v{i}\nstore volatile i32 %s{i}, ptr null\nbr label %b{i}\nb{i}:\n", i + 1);
    }
    ir += &format!(
        "br label %end\nend:\n%total = add i32 %s{COUNT}, 0\n%first = icmp eq i32 %s0, 0\nbr i1 %first, label %again, label %out\nout:\nret i32 %total\n}}"
    );
    check(&ir, &[("f(64)", COUNT * (2 * COUNT - 1))]);
}
