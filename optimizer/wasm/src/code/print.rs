//! Instructions and exits as text, for the listings of the stages.

use super::opcode::Immediate;
use super::{CALL_TABLE, Catch, Exit, FUNCTION_TABLE, Op, SymbolId, TableId};
use crate::{Signature, ValType};

/// What the numbers in a function's instructions stand for.
pub(crate) struct Printer<'a> {
    pub symbol: &'a dyn Fn(SymbolId) -> String,
    pub vectors: &'a [[u8; 16]],
    pub signatures: &'a [Signature],
    pub locations: &'a [Option<llathe_ir::Location>],
}

/// The words that are not empty, with `between` between them.
pub(crate) fn join(words: impl IntoIterator<Item = impl ToString>, between: &str) -> String {
    words.into_iter().map(|word| word.to_string()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(between)
}

/// A list such as `(param i32 i64)`, or nothing if it would be empty.
pub(crate) fn types(keyword: &str, types: &[ValType]) -> String {
    if types.is_empty() { String::new() } else { format!("({keyword} {})", join(types, " ")) }
}

fn clause(catch: Catch) -> String {
    match catch {
        Catch::Tag(tag) => format!("{} {}", catch.clause().0, tag.name()),
        _ => catch.clause().0.into(),
    }
}

impl Printer<'_> {
    pub fn op(&self, op: Op) -> String {
        let name = op.opcode().map(|opcode| opcode.to_string()).unwrap_or_default();
        join([name, self.immediate(op)], " ")
    }

    fn address(&self, symbol: SymbolId, addend: i32) -> String {
        let name = (self.symbol)(symbol);
        if addend == 0 { format!("@{name}") } else { format!("@{name}{addend:+}") }
    }

    fn table(&self, table: TableId) -> String {
        match table {
            FUNCTION_TABLE => String::new(),
            CALL_TABLE => "(of calls)".into(),
            _ => self.address(table, 0),
        }
    }

    /// What follows the opcode, or all of an operation that has none.
    fn immediate(&self, op: Op) -> String {
        match op {
            Op::Plain(_) | Op::Loop | Op::Try | Op::BrTable(_) | Op::TryTable(_) => String::new(),
            Op::Get(local) | Op::Take(local) | Op::Set(local) | Op::Tee(local) => local.to_string(),
            Op::Lane(_, lane) => lane.to_string(),
            Op::Vector(_, index) => join(self.vectors[index as usize], " "),
            Op::I32(number) => number.to_string(),
            Op::I64(number) => number.to_string(),
            Op::F32(bits) => format!("{:?}", f32::from_bits(bits)),
            Op::F64(bits) => format!("{:?}", f64::from_bits(bits)),
            Op::Address(symbol, addend) => self.address(symbol, addend),
            Op::FunctionPointer(symbol) | Op::ThreadOffset(symbol) | Op::Call(symbol, _) | Op::TailCall(symbol, _) => {
                self.address(symbol, 0)
            }
            Op::Access { opcode, align_log2, lane, offset, symbol } => {
                let offset = match symbol {
                    Some(symbol) => Some(self.address(symbol, offset as i32)),
                    None => (offset != 0).then(|| offset.to_string()),
                };
                let lane = (opcode.immediate() == Immediate::MemoryAndLane).then(|| lane.to_string());
                let words = [offset.map(|it| format!("offset={it}")), Some(format!("align={}", 1 << align_log2)), lane];
                join(words.into_iter().flatten(), " ")
            }
            Op::CallIndirect(index, _, table) | Op::TailCallIndirect(index, _, table) => {
                let Signature { params, results } = &self.signatures[index as usize];
                join([self.table(table), types("param", params), types("result", results)], " ")
            }
            Op::Linker(_, global) => global.name().into(),
            Op::Global(_, symbol) => self.address(symbol, 0),
            Op::Table(_, table) => self.table(table),
            Op::TableCopy(to, from) => join([self.table(to), self.table(from)], " "),
            Op::Typed(_, ty) => ty.to_string(),
            Op::Block(result) | Op::If(result) => types("result", result.as_slice()),
            Op::Br(depth) | Op::BrIf(depth) | Op::Label(depth) | Op::Rethrow(depth) => depth.to_string(),
            Op::Throw(tag) | Op::Catch(tag) => tag.name().into(),
            Op::Clause(catch, depth) => format!("({} {depth})", clause(catch)),
            Op::Park(ty, number) => format!("park {ty} {number}"),
            Op::Unpark(ty, number) => format!("unpark {ty} {number}"),
            Op::Resume(slot) => format!("resume {slot}"),
            Op::IsForeign => "is_foreign".into(),
            Op::Location(index) => {
                let (line, column) = self.locations[index as usize].map_or((0, 0), |it| (it.line, it.column));
                format!("; line {line}:{column}")
            }
        }
    }

    /// An exit with the names of its operands, which are none in stack code.
    pub fn exit(&self, exit: &Exit, operands: impl Iterator<Item = String>) -> String {
        let mut targets: Vec<String> = exit.targets().iter().map(|target| format!("b{target}")).collect();
        let mut label = |first: usize, labels: Vec<String>| {
            targets[first..].iter_mut().zip(labels).for_each(|(target, label)| *target = format!("{label}: {target}"));
        };
        let name = match exit {
            Exit::Jump(_) => "br".into(),
            Exit::Branch(test, _) => {
                targets.rotate_left(test.negated.into());
                test.comparison.map_or("br_if".into(), |comparison| format!("br_if ({comparison})"))
            }
            Exit::Table(_) => "br_table".into(),
            Exit::Switch(cases) => {
                label(0, cases.values.iter().map(i64::to_string).chain(["default".into()]).collect());
                "switch".into()
            }
            Exit::Try(handlers) => {
                label(1, handlers.catches.iter().copied().map(clause).collect());
                "try".into()
            }
            Exit::Return => "return".into(),
            Exit::Rethrow => "rethrow".into(),
            Exit::Unreachable => "unreachable".into(),
        };
        join([name, join(operands.chain(targets), ", ")], " ")
    }
}
