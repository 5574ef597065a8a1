//! Inline assembly: straight-line code on the operands, or none, as a barrier or to hide a value from the optimizer.
//!
//! The template runs here on values of the IR. So `local.get` and `local.set` leave no code, and each other instruction
//! becomes one that keeps its place.

mod instructions;

use llathe_ir::{InlineAsm, Type, Value};

use super::abi::element_type;
use super::lowering::{Lowering, Values};
use crate::assembly::{is_declaration, statements};

/// What `$0` and its like stand for.
#[derive(Clone, Copy)]
enum Operand {
    Input(Value),
    /// A result, with what it holds so far.
    Output(Value),
    /// An input that is the output at this position.
    Tied(usize),
    /// An address, which WebAssembly's syntax has no form for.
    Memory,
}

/// The state of a template that is being run. The stack has only legal values that fill their type of WebAssembly.
struct Machine<'l, 'e, 'a> {
    lowering: &'l Lowering<'e, 'a>,
    operands: Vec<Operand>,
    stack: Vec<Value>,
}

impl Lowering<'_, '_> {
    /// The optimizer has run, so a barrier needs no code.
    pub fn lower_assembly(&self, assembly: InlineAsm, ty: Type, args: &[Value]) -> Value {
        let (template, constraints) = (self.cx.text(assembly.template), self.cx.text(assembly.constraints));
        let Some(operands) = self.bind_operands(&constraints, ty, args) else {
            return self.fail(ty, "the constraints of this inline assembly do not match its arguments and result");
        };
        let mut machine = Machine { lowering: self, operands, stack: Vec::new() };
        for statement in statements(&template).iter().filter(|statement| !is_declaration(statement)) {
            if let Err(why) = machine.run(statement) {
                return self.fail(ty, format!("`{}` in inline assembly {why}", statement.name));
            }
        }
        if !machine.stack.is_empty() {
            return self.fail(ty, "this inline assembly leaves values on the stack");
        }
        let output = |operand: &Operand| if let &Operand::Output(value) = operand { Some(value) } else { None };
        match &machine.operands.iter().filter_map(output).collect::<Values>()[..] {
            [] => self.nothing(),
            &[only] => only,
            members => self.join(ty, members.iter().copied()),
        }
    }

    /// An output starts as the input that is tied to it, or else as zero.
    fn bind_operands(&self, constraints: &str, ty: Type, args: &[Value]) -> Option<Vec<Operand>> {
        let cx = self.cx;
        let constraints = constraints.split(',').filter(|text| !text.is_empty() && !text.starts_with(['~', '!']));
        let is_result = |text: &str| text.starts_with('=') && !text.contains('*');
        let count = constraints.clone().filter(|text| is_result(text)).count();
        let fits = match count {
            0 => ty == Type::VOID,
            1 => ty != Type::VOID,
            _ => ty.is_struct() && cx.element_count(ty) == Some(count as u64),
        };
        fits.then_some(())?;
        let mut results = (0..count as u32).map(|index| if count == 1 { ty } else { element_type(cx, ty, index) });
        let (mut operands, mut args) = (Vec::new(), args.iter().copied());
        for text in constraints {
            if is_result(text) {
                operands.push(Operand::Output(cx.zero(results.next()?)));
                continue;
            }
            let (input, tie) = (args.next()?, text.split('|').next().and_then(|number| number.parse::<usize>().ok()));
            let operand = match tie.and_then(|position| Some((position, operands.get_mut(position)?))) {
                Some((position, Operand::Output(value))) => {
                    *value = self.reinterpret(input, self.type_of(*value));
                    Operand::Tied(position)
                }
                _ if text.contains('*') => Operand::Memory,
                _ => Operand::Input(input),
            };
            operands.push(operand);
        }
        Some(operands)
    }

    /// What a register that was given `input` holds, read as a `ty`.
    fn reinterpret(&self, input: Value, ty: Type) -> Value {
        let from = self.type_of(input);
        if from == ty {
            input
        } else if from.is_scalar() && ty.is_scalar() {
            self.with_bits(ty, self.with_width(self.bits_of(input), self.width(ty), false))
        } else {
            self.fail(ty, "an output of this inline assembly is tied to an input of another type")
        }
    }
}
