//! Checks every answer against the evaluator, for all operands of three bits and for poison.

use std::fmt::Write;

use llathe_ir::eval::{self, Scalar, ScalarType};
use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{ApInt, Function, Inst, IntPredicate, Module, Op, Type, Value};

use super::{Condition, dominating_conditions, implied_predicate, sole_edge, value_on_edge};

const WIDTH: u32 = 3;

fn parse(body: &str) -> Module {
    format!("define void @f(i3 %x, i3 %y) {{\n{body}\nret void\n}}").parse().unwrap()
}

/// Comparisons of every kind, and some of them joined in every way, twice over.
fn conditions() -> Module {
    let mut lines = Vec::new();
    let mut add = |line: String| {
        lines.push(line);
        format!("%v{}", lines.len() - 1)
    };
    for predicate in IntPredicate::ALL {
        for operands in ["%x, %y", "%y, %x", "%x, 0", "%x, 3", "%x, -4", "%x, -1", "2, %x", "%sum, 2", "%exact, -2"] {
            add(format!("icmp {predicate} i3 {operands}"));
        }
        add(format!("icmp samesign {predicate} i3 %x, %y"));
        add(format!("icmp samesign {predicate} i3 %x, 2"));
    }
    let leaves = ["icmp ult i3 %x, 3", "icmp samesign sle i3 %y, %x", "trunc nuw i3 %y to i1"].map(|it| add(it.into()));
    let mut joined = leaves.to_vec();
    for others in [&leaves[1..], &leaves[..1]] {
        for a in std::mem::take(&mut joined) {
            joined.push(add(format!("xor i1 {a}, true")));
            for b in others {
                for op in ["and", "or", "xor"] {
                    joined.push(add(format!("{op} i1 {a}, {b}")));
                }
                for arms in [format!("{b}, i1 false"), format!("true, i1 {b}"), format!("false, i1 {b}")] {
                    joined.push(add(format!("select i1 {a}, i1 {arms}")));
                }
            }
        }
    }
    let mut body = String::from("%sum = add i3 %x, 3\n%exact = add nsw i3 %x, 1\n");
    lines.iter().enumerate().for_each(|(index, line)| writeln!(body, "%v{index} = {line}").unwrap());
    parse(&body)
}

/// The results of the instructions, by their ids.
fn evaluate(f: Function<'_>, params: [&Scalar; 2]) -> Vec<Scalar> {
    let mut results = vec![Scalar::Poison; f.inst_id_bound()];
    for inst in f.insts() {
        let get = |index| match f.operand(inst, index) {
            value if value.is_const() => Scalar::Int(f.cx.as_int(value).unwrap()),
            value if value.as_param().is_some() => params[value.as_param().unwrap() as usize].clone(),
            value => results[value.as_inst().unwrap().as_u32() as usize].clone(),
        };
        let outcome = match f.op(inst) {
            Op::Binary(op) => eval::binary(op, f.flags(inst), &get(0), &get(1)),
            Op::ICmp(predicate) => eval::icmp(predicate, f.flags(inst), &get(0), &get(1)),
            Op::Cast(op) => eval::cast(op, f.flags(inst), &get(0), ScalarType::Int(1)),
            Op::Select if get(0) == Scalar::Poison => Ok(Scalar::Poison),
            Op::Select => Ok(get(if get(0) == true.into() { 1 } else { 2 })),
            _ => break,
        };
        results[inst.as_u32() as usize] = outcome.unwrap();
    }
    results
}

fn numbers() -> impl Iterator<Item = ApInt> {
    (0..1 << WIDTH).map(|number| ApInt::from_u64(WIDTH, number))
}

#[test]
fn implied_conditions_hold_for_every_input() {
    let module = conditions();
    let f = module.definitions().next().unwrap();
    let inputs: Vec<Scalar> = numbers().map(Scalar::Int).chain([Scalar::Poison]).collect();
    let runs: Vec<_> = inputs.iter().flat_map(|x| inputs.iter().map(move |y| evaluate(f, [x, y]))).collect();
    // The runs in which an instruction is false and those in which it is true, as bits. In the others it is poison.
    let mut tables = vec![[0u128; 2]; f.inst_id_bound()];
    for (run, results) in runs.iter().enumerate() {
        for (table, result) in tables.iter_mut().zip(results).filter(|it| *it.1 != Scalar::Poison) {
            table[usize::from(*result == true.into())] |= 1 << run;
        }
    }
    let runs_of = |value: Value, is_true| tables[value.as_inst().unwrap().as_u32() as usize][usize::from(is_true)];
    let values: Vec<Value> = f.insts().filter(|&inst| f.result_type(inst) == Type::I1).map(Value::from).collect();
    let mut answers = 0;
    for known in values.iter().flat_map(|&value| [false, true].map(|is_true| Condition::new(value, is_true))) {
        let runs = runs_of(known.value, known.is_true);
        for part in known.parts(f) {
            assert_eq!(runs & !runs_of(part.value, part.is_true), 0, "{part:?} is no part of {known:?}");
        }
        for &query in &values {
            let Some(answer) = known.implies(f, query) else { continue };
            assert_eq!(runs & runs_of(query, !answer), 0, "{known:?} does not make {query:?} {answer}");
            answers += 1;
        }
    }
    assert!(answers > 20 * values.len(), "only {answers} answers");
}

#[test]
fn predicates_imply_each_other_exactly() {
    let pairs: Vec<_> = numbers().flat_map(|x| numbers().map(move |y| (x.clone(), y))).collect();
    let truth = |known: &[IntPredicate], asked| {
        let fitting = pairs.iter().filter(|(x, y)| known.iter().all(|&known| eval::int_compare(known, x, y)));
        let mut outcomes = fitting.map(|(x, y)| eval::int_compare(asked, x, y));
        outcomes.next().map(|first| outcomes.all(|it| it == first).then_some(first))
    };
    for &asked in IntPredicate::ALL {
        for &first in IntPredicate::ALL {
            assert_eq!(Some(implied_predicate(&[first], asked)), truth(&[first], asked), "{first} and {asked}");
            for known in IntPredicate::ALL.iter().map(|&second| [first, second]) {
                if let (Some(answer), Some(truth)) = (implied_predicate(&known, asked), truth(&known, asked)) {
                    assert_eq!(Some(answer), truth, "{known:?} and {asked}");
                }
            }
        }
    }
}

#[test]
fn only_the_sole_edge_into_a_block_gives_a_condition() {
    let module = parse(
        "%a = icmp ult i3 %x, 2
         %b = icmp ult i3 %x, 3
         %c = icmp eq i3 %x, %y
         br i1 %a, label %small, label %end
         small: br i1 %c, label %join, label %join
         join: br i1 %c, label %end, label %choice
         choice: switch i3 %y, label %other [i3 1, label %one]
         other: br label %end
         one: br label %end
         end:",
    );
    let f = module.definitions().next().unwrap();
    let [a, b, c]: [Value; 3] = [0, 1, 2].map(|index| f.insts().nth(index).map(Inst::into).unwrap());
    let [_, small, join, choice, other, one, end] = f.blocks().collect::<Vec<_>>()[..] else { unreachable!() };
    let tree = DomTree::new(&Cfg::new(&f));
    let found = |tree, block, limit| dominating_conditions(f, tree, block, limit).collect::<Vec<_>>();
    let (is_small, differs) = (Condition::new(a, true), Condition::new(c, false));
    assert_eq!(found(Some(&tree), one, 9), [differs, is_small]);
    assert_eq!(found(Some(&tree), one, 2), [differs]);
    assert_eq!(found(None, choice, 9), [differs]);
    assert_eq!(found(Some(&tree), join, 9), [is_small]);
    assert_eq!(found(Some(&tree), end, 9), []);

    let (y, on_entry) = (Value::param(1), |block, value| value_on_edge(f, sole_edge(f, block).unwrap(), value));
    assert_eq!([a, b, c, y].map(|value| on_entry(small, value)), [Some(Value::TRUE), Some(Value::TRUE), None, None]);
    assert_eq!([one, other].map(|block| on_entry(block, y)), [Some(f.cx.int(Type::int(WIDTH), 1)), None]);
}
