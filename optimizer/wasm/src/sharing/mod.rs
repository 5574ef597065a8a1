//! Finds what the lowered functions have in common, and keeps one copy of it.
//!
//! Types, flags and metadata are gone by now, so much is equal that was not in the IR. `identical` costs no time in the
//! program, and runs on everything. `similar` and `outline` add calls, so they only take functions marked for size.

mod identical;
mod outline;
mod similar;

use llathe_ir::{AttrKind, Context, Function as IrFunction};

use crate::code::{self, Arity, Body, FUNCTION_TABLE, Op, SymbolId, opcode};
use crate::debug::FunctionInfo;
use crate::output::{Binding, Content, Function, Lowered, Symbol};
use crate::{Output, Signature, ValType};

/// The instructions of a function that is marked for size, which are kept to be encoded again.
#[derive(Default)]
pub(crate) struct Code {
    /// Those after the parameters.
    locals: Vec<ValType>,
    ops: Vec<Op>,
    vectors: Vec<[u8; 16]>,
    is_smallest: bool,
    is_cold: bool,
}

impl Code {
    /// A handler would miss what a callee has written to its own locals, so a function that catches is left alone.
    pub fn keep(f: IrFunction<'_>, locals: Vec<ValType>, ops: Vec<Op>, vectors: &[[u8; 16]]) -> Option<Box<Self>> {
        let (is_smallest, is_cold) = (f.has_attr(AttrKind::MinSize), f.has_attr(AttrKind::Cold));
        let is_plain = |op: &Op| match *op {
            Op::CallIndirect(.., table) | Op::TailCallIndirect(.., table) => table == FUNCTION_TABLE,
            Op::Try | Op::TryTable(_) | Op::Global(..) | Op::Table(..) | Op::TableCopy(..) | Op::Typed(..) => false,
            _ => true,
        };
        let is_refused = || {
            let attrs = f.cx.function_attrs(f.cx.global_attrs(f.id));
            f.has_attr(AttrKind::Naked) || f.cx.string_attr(attrs, f.cx.symbol("nooutline")).is_some()
        };
        let is_kept = f.is_for_size() && !is_refused() && ops.iter().all(is_plain);
        is_kept.then(|| Box::new(Self { locals, ops, vectors: vectors.into(), is_smallest, is_cold }))
    }

    /// Without the marks for debug information, which must change no decision.
    fn instructions(&self) -> impl Iterator<Item = Op> + Clone {
        self.ops.iter().copied().filter(|op| !matches!(op, Op::Location(_)))
    }
}

/// A function that is out of its symbol, to be rewritten.
struct Unit {
    id: SymbolId,
    signature: Signature,
    code: Code,
    /// Those of its indirect calls.
    signatures: Vec<Signature>,
    debug: Option<Box<FunctionInfo>>,
}

pub(crate) fn share(cx: &Context, lowered: &mut Lowered, output: Output) {
    identical::fold(cx, lowered, output);
    let mut units: Vec<Unit> = (0..).zip(&mut lowered.symbols).filter_map(|(id, it)| Unit::take(id, it)).collect();
    if !units.is_empty() {
        similar::merge(lowered, &mut units);

        outline::outline(lowered, &mut units);
        units.into_iter().for_each(|unit| unit.put(lowered));
    }
}

impl Unit {
    fn take(id: SymbolId, symbol: &mut Symbol) -> Option<Self> {
        let Content::Function(function) = &mut symbol.content else { return None };
        let mut code = *function.body.as_mut()?.code.take()?;
        let Body { fixups, signatures, debug, .. } = function.body.take()?;
        // Only the fixups have followed the symbols since the function was lowered.
        let named = fixups.iter().filter(|fixup| fixup.kind.names_symbol());
        code.ops.iter_mut().filter_map(Op::symbol_mut).zip(named).for_each(|(symbol, fixup)| *symbol = fixup.target);
        Some(Self { id, signature: function.signature.clone(), code, signatures, debug })
    }

    /// A new local function, whose instructions are still to be added. They may use the tables of this one.
    fn offshoot(&self, lowered: &mut Lowered, stem: &str, signature: Signature) -> Self {
        let function = Function { signature: signature.clone(), ..Function::default() };
        let name = format!("{stem}.{}", lowered.symbols.len());
        let id = lowered.add(Symbol::new(name, Binding::Local, Content::Function(Box::new(function))));
        let code = Code { vectors: self.code.vectors.clone(), is_smallest: self.code.is_smallest, ..Code::default() };
        Self { id, signature, code, signatures: self.signatures.clone(), debug: None }
    }

    fn call(&self) -> Op {
        Op::Call(self.id, Arity::new(self.signature.params.len(), self.signature.results.len()))
    }

    fn put(self, lowered: &mut Lowered) {
        let Self { id, code, signatures, debug, .. } = self;
        if let Content::Function(function) = &mut lowered.symbols[id as usize].content {
            function.body = Some(Body { signatures, debug, ..code::encode(&code.locals, &code.ops, &code.vectors) });
        }
    }
}

/// The type of a constant that a parameter may stand for. `next` follows it: a known divisor saves a division.
fn parameter_for(op: Op, next: Option<Op>) -> Option<ValType> {
    let divides = |pair: &opcode::Pair| [pair.0, pair.1].map(|it| Some(Op::Plain(it))).contains(&next);
    match op {
        Op::I32(_) | Op::I64(_) if [opcode::DIV_S, opcode::DIV_U, opcode::REM_S, opcode::REM_U].iter().any(divides) => {
            None
        }
        Op::I32(_) | Op::Address(..) | Op::FunctionPointer(_) => Some(ValType::I32),
        Op::I64(_) => Some(ValType::I64),
        Op::F32(_) => Some(ValType::F32),
        Op::F64(_) => Some(ValType::F64),
        _ => None,
    }
}
