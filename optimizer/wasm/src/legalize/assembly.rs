//! Inline assembly with an empty template, which programs use as a barrier or to hide a value from the optimizer.

use llathe_ir::{InlineAsm, Type, Value};

use super::abi::element_type;
use super::lowering::{Lowering, Values};

impl Lowering<'_, '_> {
    /// Each output is the input that is tied to it. The optimizer has run, so a barrier needs no code.
    pub fn lower_assembly(&self, assembly: InlineAsm, ty: Type, args: &[Value]) -> Value {
        let cx = self.cx;
        if !cx.bytes(assembly.template).iter().all(u8::is_ascii_whitespace) {
            return self.fail(ty, "inline assembly can only be compiled if its template is empty");
        }
        let constraints = cx.text(assembly.constraints);
        let constraints: Vec<&str> = constraints.split(',').filter(|text| !text.starts_with(['~', '!'])).collect();
        let is_result = |text: &str| text.starts_with('=') && !text.contains('*');
        let inputs = || constraints.iter().filter(|text| !is_result(text)).zip(args);
        let output = |position: usize, ty: Type| {
            let tied = inputs().find(|(text, _)| text.split('|').next().and_then(|n| n.parse().ok()) == Some(position));
            tied.map_or_else(|| cx.zero(ty), |(_, &input)| self.reinterpret(input, ty))
        };
        let positions: Vec<usize> = (0..constraints.len()).filter(|&index| is_result(constraints[index])).collect();
        match positions[..] {
            _ if ty == Type::VOID => self.nothing(),
            [position] => output(position, ty),
            _ if ty.is_struct() && cx.element_count(ty) == Some(positions.len() as u64) => {
                let members = positions.iter().zip(0..).map(|(&at, index)| output(at, element_type(cx, ty, index)));
                self.join(ty, members.collect::<Values>())
            }
            _ => self.fail(ty, "the constraints of this inline assembly do not match its result"),
        }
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
