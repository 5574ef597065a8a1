//! Random functions with any control flow, compared with a direct evaluation.
//!
//! A function keeps a few variables, which phis carry into every block. Blocks do arithmetic at several widths, read and
//! write memory, and branch anywhere until their fuel runs out, so most graphs are irreducible.

use std::fmt::Write;

use llathe_ir::{Executor, Random, Serial};
use llathe_wasm::{Options, Stage};

use crate::harness::{check, check_wasm, object};

const VARIABLES: usize = 5;
const FUEL: i32 = 60;
const WIDTHS: [u32; 9] = [1, 3, 8, 16, 24, 32, 32, 41, 64];
const OPERATORS: [&str; 13] =
    ["add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "sdiv", "urem", "srem"];
const PREDICATES: [&str; 6] = ["eq", "ne", "ult", "uge", "slt", "sgt"];

#[derive(Clone, Copy)]
enum Operand {
    Variable(usize),
    Number(i32),
}

enum Step {
    Copy(Operand),
    /// At a width, after which the result is zero- or sign-extended.
    Binary(&'static str, u32, bool, [Operand; 2]),
    Choose(&'static str, u32, [Operand; 4]),
    Load(usize),
    /// Stores, and gives what was there, directly or through a call.
    Exchange(usize, Operand, bool),
}

enum Exit {
    Jump(usize),
    Branch(&'static str, [Operand; 2], [usize; 2]),
    Switch(Operand, Vec<(i32, usize)>, usize),
}

struct Block {
    steps: Vec<(usize, Step)>,
    /// Whether the block first leaves the function if the fuel is spent. Those that lead backward do.
    burns_fuel: bool,
    exit: Exit,
}

impl Exit {
    fn targets(&self) -> Vec<usize> {
        match self {
            Exit::Jump(target) => vec![*target],
            Exit::Branch(_, _, targets) => targets.to_vec(),
            Exit::Switch(_, cases, default) => cases.iter().map(|case| case.1).chain([*default]).collect(),
        }
    }
}

fn operand(random: &mut Random) -> Operand {
    match random.index(4) {
        0 => Operand::Number(random.pick(&[0, 0, 1, -1, 7, 64, 255, -200, 0x1234_5678])),
        _ => Operand::Variable(random.index(VARIABLES)),
    }
}

fn step(random: &mut Random) -> Step {
    let operands = [(); 4].map(|()| operand(random));
    match random.index(10) {
        0..=2 => Step::Copy(operands[0]),
        3..=6 => Step::Binary(
            random.pick(&OPERATORS),
            random.pick(&WIDTHS),
            random.index(2) == 0,
            [operands[0], operands[1]],
        ),
        7 => Step::Choose(random.pick(&PREDICATES), random.pick(&WIDTHS), operands),
        8 => Step::Load(random.index(2)),
        _ => Step::Exchange(random.index(2), operands[0], random.index(2) == 0),
    }
}

/// The block after the last returns.
fn generate(random: &mut Random) -> Vec<Block> {
    let (count, backward_in_ten) = (1 + random.index(14), random.pick(&[0, 1, 1, 4]));
    let block = |index: usize| {
        let target = |random: &mut Random| match random.index(10) < backward_in_ten {
            true => random.index(index + 1),
            false => (index + 1 + random.index(3) * random.index(3)).min(count),
        };
        let exit = match random.index(8) {
            0..=2 => Exit::Jump(target(random)),
            3..=6 => Exit::Branch(
                random.pick(&PREDICATES),
                [operand(random), operand(random)],
                [target(random), target(random)],
            ),
            _ => {
                let values: Vec<i32> = (0..16).filter(|_| random.index(2) == 0).collect();
                Exit::Switch(
                    operand(random),
                    values.into_iter().map(|value| (value, target(random))).collect(),
                    target(random),
                )
            }
        };
        let steps = (0..random.pick(&[0, 1, 1, 3, 8])).map(|_| (random.index(VARIABLES), step(random))).collect();
        Block { steps, burns_fuel: exit.targets().iter().any(|&target| target <= index), exit }
    };
    (0..count).map(block).collect()
}

fn unsigned(value: i64, width: u32) -> u64 {
    (value as u64) << (64 - width) >> (64 - width)
}

fn signed(value: i64, width: u32) -> i64 {
    value << (64 - width) >> (64 - width)
}

fn compare(predicate: &str, width: u32, a: i32, b: i32) -> bool {
    let (a, b) = (i64::from(a), i64::from(b));
    match predicate {
        "eq" => unsigned(a, width) == unsigned(b, width),
        "ne" => unsigned(a, width) != unsigned(b, width),
        "ult" => unsigned(a, width) < unsigned(b, width),
        "uge" => unsigned(a, width) >= unsigned(b, width),
        "slt" => signed(a, width) < signed(b, width),
        _ => signed(a, width) > signed(b, width),
    }
}

/// The masks that make the second operand safe: `b & and | or`. A division of one bit cannot be, and adds instead.
fn safely(operator: &'static str, width: u32) -> (&'static str, i64, i64) {
    match operator {
        "shl" | "lshr" | "ashr" => (operator, (1 << width.ilog2()) - 1, 0),
        "udiv" | "sdiv" | "urem" | "srem" if width == 1 => ("add", -1, 0),
        "udiv" | "urem" => (operator, -1, 1),
        "sdiv" | "srem" => (operator, (1 << (width - 2)) - 1, 1),
        _ => (operator, -1, 0),
    }
}

fn binary(operator: &'static str, width: u32, a: i64, b: i64) -> i64 {
    let (operator, and, or) = safely(operator, width);
    let b = b & and | or;
    match operator {
        "add" => a.wrapping_add(b),
        "sub" => a.wrapping_sub(b),
        "mul" => a.wrapping_mul(b),
        "and" => a & b,
        "or" => a | b,
        "xor" => a ^ b,
        "shl" => a << b,
        "lshr" => (unsigned(a, width) >> b) as i64,
        "ashr" => signed(a, width) >> b,
        "udiv" => (unsigned(a, width) / unsigned(b, width)) as i64,
        "urem" => (unsigned(a, width) % unsigned(b, width)) as i64,
        "sdiv" => signed(a, width) / b,
        _ => signed(a, width) % b,
    }
}

fn evaluate(blocks: &[Block], x: i32, y: i32) -> i32 {
    let (mut variables, mut cells, mut fuel, mut at) = ([x, y, 0, 1, x], [y, 0], FUEL, 0);
    let read = |variables: &[i32], operand: Operand| match operand {
        Operand::Variable(index) => variables[index],
        Operand::Number(number) => number,
    };
    while let Some(block) = blocks.get(at) {
        for (target, step) in &block.steps {
            let get = |operand| read(&variables, operand);
            variables[*target] = match *step {
                Step::Copy(source) => get(source),
                Step::Binary(operator, width, sign, [a, b]) => {
                    let result = binary(operator, width, get(a).into(), get(b).into());
                    let whole = if sign { signed(result, width) } else { unsigned(result, width) as i64 };
                    (if width > 32 { whole >> 32 ^ whole } else { whole }) as i32
                }
                Step::Choose(predicate, width, [a, b, c, d]) => {
                    get(if compare(predicate, width, get(a), get(b)) { c } else { d })
                }
                Step::Load(cell) => cells[cell],
                Step::Exchange(cell, source, _) => std::mem::replace(&mut cells[cell], get(source)),
            };
        }
        fuel -= i32::from(block.burns_fuel);
        let get = |operand| read(&variables, operand);
        at = match &block.exit {
            _ if block.burns_fuel && fuel <= 0 => blocks.len(),
            Exit::Jump(target) => *target,
            Exit::Branch(predicate, [a, b], targets) => targets[usize::from(!compare(predicate, 32, get(*a), get(*b)))],
            Exit::Switch(operand, cases, default) => {
                cases.iter().find(|case| case.0 == get(*operand) & 15).map_or(*default, |case| case.1)
            }
        };
    }
    variables.into_iter().chain(cells).fold(0i32, |sum, value| sum.wrapping_mul(31).wrapping_add(value))
}

/// Writes the IR of one block at a time.
#[derive(Default)]
struct Printer {
    text: String,
    names: usize,
    /// What each variable is now, and then the fuel.
    variables: Vec<String>,
}

impl Printer {
    fn define(&mut self, instruction: String) -> String {
        self.names += 1;
        writeln!(self.text, "  %t{} = {instruction}", self.names).unwrap();
        format!("%t{}", self.names)
    }

    fn read(&mut self, operand: Operand, width: u32) -> String {
        match operand {
            Operand::Number(number) => signed(number.into(), width).to_string(),
            Operand::Variable(index) if width == 32 => self.variables[index].clone(),
            Operand::Variable(index) => self.define(format!(
                "{} i32 {} to i{width}",
                if width < 32 { "trunc" } else { "sext" },
                self.variables[index]
            )),
        }
    }

    fn compare(&mut self, predicate: &str, width: u32, a: Operand, b: Operand) -> String {
        let (a, b) = (self.read(a, width), self.read(b, width));
        self.define(format!("icmp {predicate} i{width} {a}, {b}"))
    }

    fn binary(&mut self, operator: &'static str, width: u32, sign: bool, [a, b]: [Operand; 2]) -> String {
        let (operator, and, or) = safely(operator, width);
        let (a, mut b) = (self.read(a, width), self.read(b, width));
        if (and, or) != (-1, 0) {
            b = self.define(format!("and i{width} {b}, {and}"));
            b = self.define(format!("or i{width} {b}, {or}"));
        }
        let mut result = self.define(format!("{operator} i{width} {a}, {b}"));
        let register = if width > 32 { 64 } else { 32 };
        if width != register {
            result = self.define(format!("{} i{width} {result} to i{register}", if sign { "sext" } else { "zext" }));
        }
        if width > 32 {
            let high = self.define(format!("ashr i64 {result}, 32"));
            let folded = self.define(format!("xor i64 {high}, {result}"));
            result = self.define(format!("trunc i64 {folded} to i32"));
        }
        result
    }

    fn step(&mut self, step: &Step) -> String {
        match *step {
            Step::Copy(source) => self.read(source, 32),
            Step::Binary(operator, width, sign, operands) => self.binary(operator, width, sign, operands),
            Step::Choose(predicate, width, [a, b, c, d]) => {
                let (test, c, d) = (self.compare(predicate, width, a, b), self.read(c, 32), self.read(d, 32));
                self.define(format!("select i1 {test}, i32 {c}, i32 {d}"))
            }
            Step::Load(cell) => self.define(format!("load i32, ptr %cell{cell}")),
            Step::Exchange(cell, source, through_call) => {
                let value = self.read(source, 32);
                if through_call {
                    return self.define(format!("call i32 @exchange(ptr %cell{cell}, i32 {value})"));
                }
                let old = self.step(&Step::Load(cell));
                writeln!(self.text, "  store i32 {value}, ptr %cell{cell}").unwrap();
                old
            }
        }
    }

    fn exit(&mut self, exit: &Exit) {
        let line = match exit {
            Exit::Jump(target) => format!("br label %b{target}"),
            Exit::Branch(predicate, [a, b], [then, otherwise]) => {
                format!("br i1 {}, label %b{then}, label %b{otherwise}", self.compare(predicate, 32, *a, *b))
            }
            Exit::Switch(operand, cases, default) => {
                let cases: String =
                    cases.iter().map(|(value, target)| format!(" i4 {value}, label %b{target}")).collect();
                format!("switch i4 {}, label %b{default} [{cases} ]", self.read(*operand, 4))
            }
        };
        writeln!(self.text, "  {line}").unwrap();
    }
}

fn print(name: &str, blocks: &[Block]) -> String {
    // For each block, the origin and the variables of each edge into it.
    let mut edges: Vec<Vec<(String, Vec<String>)>> = vec![Vec::new(); blocks.len() + 1];
    edges[0].push(("entry".into(), ["%x", "%y", "0", "1", "%x", &FUEL.to_string()].map(String::from).to_vec()));
    let mut printer = Printer::default();
    let mut bodies = Vec::new();
    for index in 0..=blocks.len() {
        printer.variables = (0..=VARIABLES).map(|variable| format!("%v{index}.{variable}")).collect();
        let Some(block) = blocks.get(index) else { break };
        for (target, step) in &block.steps {
            printer.variables[*target] = printer.step(step);
        }
        let mut label = format!("b{index}");
        if block.burns_fuel {
            printer.variables[VARIABLES] = printer.define(format!("add i32 {}, -1", printer.variables[VARIABLES]));
            let left = printer.define(format!("icmp sgt i32 {}, 0", printer.variables[VARIABLES]));
            writeln!(printer.text, "  br i1 {left}, label %c{index}, label %b{}\nc{index}:", blocks.len()).unwrap();
            edges[blocks.len()].push((std::mem::replace(&mut label, format!("c{index}")), printer.variables.clone()));
        }
        printer.exit(&block.exit);
        block
            .exit
            .targets()
            .into_iter()
            .for_each(|target| edges[target].push((label.clone(), printer.variables.clone())));
        bodies.push(std::mem::take(&mut printer.text));
    }
    let cells = [printer.step(&Step::Load(0)), printer.step(&Step::Load(1))];
    let parts: Vec<String> = printer.variables[..VARIABLES].iter().cloned().chain(cells).collect();
    let sum = parts.into_iter().fold("0".to_owned(), |sum, part| {
        let scaled = printer.define(format!("mul i32 {sum}, 31"));
        printer.define(format!("add i32 {scaled}, {part}"))
    });
    bodies.push(format!("{}  ret i32 {sum}\n", printer.text));

    let mut text = format!("define i32 @{name}(i32 %x, i32 %y) \"wasm-export-name\"=\"{name}\" {{\nentry:\n");
    text += "  %cell0 = alloca i32\n  %cell1 = alloca i32\n  store i32 %y, ptr %cell0\n  store i32 0, ptr %cell1\n  br label %b0\n";
    for (index, (edges, body)) in edges.iter().zip(bodies).enumerate() {
        writeln!(text, "b{index}:").unwrap();
        for variable in 0..=VARIABLES {
            let inputs: Vec<String> =
                edges.iter().map(|(origin, values)| format!("[{}, %{origin}]", values[variable])).collect();
            let definition =
                if inputs.is_empty() { "freeze i32 poison".into() } else { format!("phi i32 {}", inputs.join(", ")) };
            writeln!(text, "  %v{index}.{variable} = {definition}").unwrap();
        }
        text += &body;
    }
    text + "}\n"
}

/// A module with a function for each seed, and calls to them with their results.
fn program(seeds: std::ops::Range<u64>) -> (String, Vec<(String, i32)>) {
    let mut ir = "define internal i32 @exchange(ptr %p, i32 %new) {
        %old = load i32, ptr %p
        store i32 %new, ptr %p
        ret i32 %old
    }\n"
    .to_owned();
    let mut cases = Vec::new();
    for seed in seeds {
        let blocks = generate(&mut Random::new(seed));
        ir += &print(&format!("f{seed}"), &blocks);
        for (x, y) in [(0, 0), (1, -1), (77, 5), (-123_456, 0x7654_3210), (i32::MIN, 255)] {
            cases.push((format!("f{seed}({x}, {y})"), evaluate(&blocks, x, y)));
        }
    }
    (ir, cases)
}

#[test]
fn finished_modules_compute_what_the_ir_says() {
    let (ir, cases) = program(0..600);
    check(&ir, &cases);
}

#[test]
fn objects_compute_what_the_ir_says() {
    let (ir, cases) = program(600..800);
    check_wasm(&object(&ir), &cases);
}

#[test]
fn the_order_of_jobs_changes_neither_bytes_nor_listings() {
    struct Backward;
    impl Executor for Backward {
        fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
            (0..count).rev().for_each(job);
        }
    }
    let (ir, _) = program(0..50);
    let compile = |stages: &[Stage], executor: &dyn Executor| {
        let mut options = Options::default();
        options.print_stages = stages.into();
        llathe_wasm::compile(ir.parse().unwrap(), &options, executor).unwrap()
    };
    let (plain, listed) = (compile(&[], &Serial), compile(Stage::ALL, &Serial));
    assert!(plain.listings.is_empty() && plain.wasm == listed.wasm);
    assert!(listed.listings.iter().map(|listing| &listing.stage).take(Stage::ALL.len()).eq(Stage::ALL));
    assert!(listed == compile(Stage::ALL, &Backward));
}
