//! Random programs that print a checksum.
//!
//! A function keeps its values in stack slots, and each statement loads, computes and stores. So any statement can be
//! left out, which is how a failure is shrunk. Blocks branch anywhere until their fuel runs out, so most graphs are
//! irreducible.

use std::fmt::{self, Write};

use llathe_ir::Random;

use super::statements::{MEMORY, Statements, TYPES};

#[derive(Clone)]
pub struct Block {
    pub statements: Vec<String>,
    pub targets: Vec<usize>,
}

#[derive(Clone)]
pub struct Program {
    pub functions: Vec<Vec<Block>>,
    has_simd: bool,
    seed: u64,
}

impl Program {
    /// A `wild` program has flags that may not hold, so only `check` can judge what a pass makes of it.
    pub fn new(seed: u64, wild: bool) -> Self {
        let mut writer = Statements::new(Random::new(seed), wild);
        let mut functions = Vec::new();
        for index in 0..1 + writer.random.below(3) {
            let count = 1 + writer.random.below(7);
            let block = |from: u64| {
                let statements = (0..writer.random.below(7)).map(|_| writer.statement(index)).collect();
                let random = &mut writer.random;
                let edges = random.pick(&[1, 1, 2, 2, 2, 5]);
                let target =
                    |_| if random.one_in(4) { random.below(count) } else { count.min(from + 1 + random.below(2)) };
                Block { statements, targets: (0..edges).map(target).map(|target| target as usize).collect() }
            };
            functions.push((0..count).map(block).collect());
        }
        Self { functions, has_simd: !writer.random.one_in(4), seed }
    }

    /// The programs with one statement or edge less.
    pub fn smaller(&self) -> impl Iterator<Item = Self> {
        let blocks = self
            .functions
            .iter()
            .enumerate()
            .flat_map(|(f, blocks)| blocks.iter().enumerate().map(move |(b, block)| (f, b, block)));
        blocks.flat_map(move |(f, b, block)| {
            (0..block.statements.len() + block.targets.len() - 1).map(move |index| {
                let mut program = self.clone();
                let Block { statements, targets } = &mut program.functions[f][b];
                match index.checked_sub(statements.len()) {
                    Some(edge) => _ = targets.remove(edge),
                    None => _ = statements.remove(index),
                }
                program
            })
        })
    }

    fn write_function(&self, index: usize, out: &mut impl Write) -> fmt::Result {
        let blocks = &self.functions[index];
        let linkage = if (self.seed >> index) & 1 == 1 { "internal " } else { "" };
        writeln!(out, "define {linkage}i64 @f{index}(i64 noundef %seed, ptr noundef %other) #0 {{")?;
        writeln!(out, "  %fuel = alloca i32\n  store i32 12, ptr %fuel\n  %local = alloca [32 x i8], align 16")?;
        writeln!(out, "  call void @llvm.memset(ptr %local, i8 7, i32 32, i1 false)")?;
        for (slot, ty) in TYPES.iter().enumerate() {
            writeln!(
                out,
                "  %s{slot} = alloca {ty}\n  %m{slot} = mul i64 %seed, {}",
                2 * slot + 0x9e37_79b9_7f4a_7c15 % (1 << 62)
            )?;
            writeln!(
                out,
                "{}  store {ty} %i{slot}, ptr %s{slot}",
                ty.from_i64(&format!("%m{slot}"), &format!("%i{slot}"))
            )?;
        }
        writeln!(out, "  br label %b0")?;
        for (at, Block { statements, targets }) in blocks.iter().enumerate() {
            write!(out, "b{at}:\n{}", statements.concat())?;
            if targets.iter().any(|&target| target <= at) {
                writeln!(
                    out,
                    "  %had{at} = load i32, ptr %fuel\n  %left{at} = sub i32 %had{at}, 1\n  store i32 %left{at}, ptr %fuel"
                )?;
                writeln!(
                    out,
                    "  %spent{at} = icmp slt i32 %left{at}, 0\n  br i1 %spent{at}, label %b{}, label %on{at}\non{at}:",
                    blocks.len()
                )?;
            }
            writeln!(
                out,
                "  %by{at} = load i32, ptr %s0\n  %way{at} = and i32 %by{at}, 7\n  %low{at} = icmp ult i32 %way{at}, 3"
            )?;
            match targets[..] {
                [only] => writeln!(out, "  br label %b{only}")?,
                [first, second] => writeln!(out, "  br i1 %low{at}, label %b{first}, label %b{second}")?,
                _ => {
                    let cases: String = (0..)
                        .zip(&targets[1..])
                        .map(|(case, target)| format!("i32 {case}, label %b{target} "))
                        .collect();
                    writeln!(out, "  switch i32 %way{at}, label %b{} [ {cases}]", targets[0])?;
                }
            }
        }
        writeln!(out, "b{}:\n  %sum0 = add i64 %seed, 0", blocks.len())?;
        for (slot, ty) in TYPES.iter().enumerate() {
            writeln!(
                out,
                "  %e{slot} = load {ty}, ptr %s{slot}\n{}",
                ty.to_i64(&format!("%e{slot}"), &format!("%w{slot}"))
            )?;
            writeln!(out, "  %p{slot} = mul i64 %sum{slot}, 31\n  %sum{} = add i64 %p{slot}, %w{slot}", slot + 1)?;
        }
        writeln!(out, "  %kept = load i64, ptr %local\n  %all = xor i64 %sum{}, %kept\n  ret i64 %all\n}}", TYPES.len())
    }
}

impl fmt::Display for Program {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let random = &mut Random::new(self.seed);
        let bytes: String = (0..MEMORY).map(|_| format!("\\{:02x}", random.bits() as u8)).collect();
        writeln!(
            out,
            "target triple = \"wasm32-unknown-unknown\"\n@memory = global [{MEMORY} x i8] c\"{bytes}\", align 16"
        )?;
        writeln!(
            out,
            "@counter = internal global i64 1\n@format = private constant [6 x i8] c\"%llx\\0a\\00\"\ndeclare i32 @printf(ptr, ...)"
        )?;
        (0..self.functions.len()).try_for_each(|index| self.write_function(index, out))?;
        writeln!(
            out,
            "define i32 @main() #0 {{
entry:
  %seed = load volatile i64, ptr @memory
  %result = call i64 @f{}(i64 %seed, ptr getelementptr (i8, ptr @memory, i32 {}))
  br label %loop
loop:
  %at = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ %result, %entry ], [ %mixed, %loop ]
  %place = getelementptr i8, ptr @memory, i32 %at
  %word = load volatile i64, ptr %place
  %scaled = mul i64 %sum, 1099511628211
  %mixed = add i64 %scaled, %word
  %next = add i32 %at, 8
  %more = icmp ult i32 %next, {MEMORY}
  br i1 %more, label %loop, label %done
done:
  call i32 (ptr, ...) @printf(ptr @format, i64 %mixed)
  ret i32 0
}}
!0 = distinct !{{!0, !1}}
!1 = !{{!\"llvm.loop.vectorize.enable\", i1 true}}
!2 = distinct !{{!2, !3}}
!3 = !{{!\"llvm.loop.vectorize.width\", i32 8}}
attributes #0 = {{ \"target-features\"=\"{}simd128\" }}",
            self.functions.len() - 1,
            random.below(8) * 8,
            if self.has_simd { '+' } else { '-' },
        )
    }
}
