//! Runs the few instructions that random test programs are made of. The test supplies the external functions.

use std::collections::HashMap;

use llathe_ir::{Block, Function, Inst, Module, Op, Type, Value, fold};

/// An external function: it gets its name and arguments, and gives a result, or `None` to stop the program.
pub type Host<'a> = dyn FnMut(&str, &[i64]) -> Option<i64> + 'a;

struct Machine<'a> {
    f: Function<'a>,
    /// Every value is a constant. A pointer is an `i64`, and only an `alloca` or an argument can be stored through.
    values: HashMap<Value, Value>,
    memory: HashMap<Value, Value>,
}

/// Runs `@f`, and says whether it returned. A cycle that calls nothing must not be endless.
pub fn execute(module: &Module, arguments: &[i64], host: &mut Host<'_>) -> bool {
    let f = module.function(module.cx.find_global("f").unwrap()).unwrap();
    let mut machine = Machine { f, values: HashMap::new(), memory: HashMap::new() };
    machine.values = f.params().zip(arguments).map(|(param, &number)| (param, machine.number(param, number))).collect();
    let mut block = f.entry();
    loop {
        for inst in f.block_insts(block).filter(|&inst| f.op(inst) != Op::Phi && !f.op(inst).is_terminator()) {
            let Some(result) = machine.step(inst, host) else { return false };
            machine.values.insert(inst.into(), result);
        }
        let Some(next) = machine.target(f.terminator(block)) else { return true };
        let incoming = |phi: Inst| (phi.into(), machine.get(f.incoming_from(phi, block).unwrap()));
        let entered: Vec<_> = f.phis(next).map(incoming).collect();
        machine.values.extend(entered);
        block = next;
    }
}

impl Machine<'_> {
    fn get(&self, value: Value) -> Value {
        if value.is_const() { value } else { self.values[&value] }
    }

    fn number(&self, like: Value, number: i64) -> Value {
        self.f.cx.int(Some(self.f.type_of(like)).filter(|ty| ty.is_int()).unwrap_or(Type::I64), number)
    }

    fn step(&mut self, inst: Inst, host: &mut Host<'_>) -> Option<Value> {
        let f = self.f;
        let operands: Vec<Value> = f.operands(inst).iter().map(|&value| self.get(value)).collect();
        Some(match f.op(inst) {
            Op::Alloca { .. } => self.number(inst.into(), -1 - i64::from(inst.as_u32())),
            Op::Load(_) => self.memory[&operands[0]],
            Op::Store(_) => *self.memory.entry(operands[1]).insert_entry(operands[0]).get(),
            Op::Select => operands[if operands[0] == Value::TRUE { 1 } else { 2 }],
            Op::Call(_) => {
                let number = |&value: &Value| if value == Value::NULL { 0 } else { f.cx.as_i64(value).unwrap() };
                let arguments: Vec<i64> = operands[1..].iter().map(number).collect();
                self.number(inst.into(), host(&f.cx.global_name(operands[0].as_global().unwrap()), &arguments)?)
            }
            op => fold::operation(f.cx, op, f.flags(inst), f.result_type(inst), &operands).unwrap(),
        })
    }

    fn target(&self, end: Inst) -> Option<Block> {
        let f = self.f;
        let choice = || self.get(f.operand(end, 0));
        match f.op(end) {
            Op::Br => Some(f.block_operand(end, 0)),
            Op::CondBr => Some(f.block_operand(end, if choice() == Value::TRUE { 1 } else { 2 })),
            Op::Switch => {
                Some(f.cases(end).find(|case| case.0 == choice()).map_or(f.block_operand(end, 1), |case| case.1))
            }
            _ => None,
        }
    }
}
