//! The numbers of values: first the globals, then the module's constants, and then those of one function.

use rustc_hash::FxHashMap;

use super::Writer;
use super::table::Table;
use crate::write::globals_in_print_order;
use crate::{CastOp, Const, ConstExpr, Flags, Function, Global, GlobalData, Inst, Op, Symbol, Type, Value};

/// A constant, with the function type that it is called with if it is assembly or an intrinsic, and else `void`.
pub(super) type Key = (Value, Type);

pub(super) fn plain(value: Value) -> Key {
    (value, Type::VOID)
}

#[derive(Default)]
pub(super) struct Values {
    /// The globals, and the intrinsics that stand for one.
    globals: FxHashMap<Key, u32>,
    global_count: u64,
    /// Each comes after its parts.
    pub constants: Table<Key>,
    /// How many of them are the module's, and how many parameters stand between those and the function's.
    pub module_constants: u64,
    pub params: u64,
    /// The position in its function of each block that a `blockaddress` may name.
    pub labels: FxHashMap<(Global, Symbol), u32>,
    /// The other functions that have the address of a block of each function.
    pub label_users: FxHashMap<Global, Vec<Global>>,
}

impl Values {
    /// The number of a constant that has been added.
    pub fn number(&self, key: Key) -> u64 {
        match self.constants.get(key) {
            Some(index) if index < self.module_constants => self.global_count + index,
            Some(index) => self.global_count + self.params + index,
            // Only what has been refused is missing.
            None => self.globals.get(&key).map_or(0, |&number| number.into()),
        }
    }

    pub fn first_param(&self) -> u64 {
        self.global_count + self.module_constants
    }

    pub fn first_result(&self) -> u64 {
        self.global_count + self.params + self.constants.len()
    }

    fn add_global(&mut self, key: Key) {
        self.globals.insert(key, self.global_count as u32);
        self.global_count += 1;
    }
}

impl Writer<'_> {
    /// Numbers the globals, and gives the declarations that the calls of intrinsics lack.
    pub(super) fn number_globals(&mut self) -> Vec<GlobalData> {
        let (cx, module) = (self.cx, self.module);
        globals_in_print_order(cx).iter().for_each(|&(id, _)| self.values.add_global(plain(id.into())));
        let (mut missing, mut names) = (Vec::<GlobalData>::new(), Table::default());
        for function in module.definitions() {
            for inst in function.insts() {
                let Some(intrinsic) = function.call(inst).and_then(|call| call.intrinsic()) else { continue };
                let key @ (_, ty) = self.callee(function, inst);
                if self.values.globals.contains_key(&key) {
                    continue;
                }
                let name = cx.symbol(intrinsic.mangled_name(cx, ty));
                let declared = cx.global_by_symbol(name);
                match declared.filter(|&id| cx.global(id).value_type == ty) {
                    Some(id) => _ = self.values.globals.insert(key, self.values.number(plain(id.into())) as u32),
                    None if declared.is_none() && names.number(name) == missing.len() as u64 => {
                        self.values.add_global(key);
                        missing.push(cx.intrinsic_declaration(name, ty));
                    }
                    None => _ = self.refuse(format_args!("calls of `@{}` with different types", cx.text(name))),
                }
            }
        }
        missing
    }

    /// Finds the blocks whose addresses are taken, and who takes them.
    pub(super) fn number_blocks(&mut self) {
        let (cx, module) = (self.cx, self.module);
        for function in module.definitions().filter(|function| !function.labels().is_empty()) {
            let positions = super::body::block_positions(function);
            for &(label, block) in function.labels().iter().filter(|label| function.has_block(label.1)) {
                self.values.labels.insert((function.id, label), positions[block]);
            }
        }
        if self.values.labels.is_empty() {
            return;
        }
        for user in module.definitions() {
            self.add_constants_of(user);
            for &(value, _) in self.values.constants.items() {
                if let Some(Const::BlockAddress(owner, _)) = cx.constant(value) {
                    let users = self.values.label_users.entry(owner).or_default();
                    users.extend((owner != user.id && users.last() != Some(&user.id)).then_some(user.id));
                }
            }
            self.values.constants.truncate(0);
        }
    }

    /// Adds initializers, targets and personalities, which completes the module's constants.
    pub(super) fn number_held_constants(&mut self) {
        for (_, data) in globals_in_print_order(self.cx) {
            data.operands().for_each(|value| self.add_constant(value));
        }
        self.values.module_constants = self.values.constants.len();
    }

    /// Adds the constants that the instructions and debug records of a body name.
    pub(super) fn add_constants_of(&mut self, function: Function) {
        for inst in function.insts() {
            let (op, operands) = (function.op(inst), function.operands(inst));
            let values = match op {
                Op::ExtractValue => &operands[..1],
                Op::InsertValue => &operands[..2],
                _ if op.call_info().is_some() => match self.callee(function, inst) {
                    (_, Type::VOID) => operands,
                    (callee, _) if callee.as_intrinsic().is_some() => &operands[1..],
                    assembly => {
                        self.values.constants.number(assembly);
                        &operands[1..]
                    }
                },
                _ => operands,
            };
            values.iter().for_each(|&value| self.add_operand(value));
            if function.has_debug_records() {
                for mut record in function.debug_records(inst) {
                    record.map_values(|value| {
                        self.add_operand(self.stateable(value));
                        value
                    });
                }
            }
        }
    }

    pub(super) fn callee(&self, function: Function, inst: Inst) -> Key {
        let call = function.call(inst).expect("it is a call");
        let needs_type = matches!(self.cx.constant(call.callee), Some(Const::Asm(_) | Const::Intrinsic(_)));
        (call.callee, if needs_type { call.info.function_type } else { Type::VOID })
    }

    /// Metadata is no value, but may wrap one.
    fn add_operand(&mut self, value: Value) {
        if value.is_const() {
            self.wrapped(value).as_value().into_iter().for_each(|value| self.add_constant(value));
        }
    }

    /// Adds a constant after its parts. The readers limit how deeply it nests.
    pub(super) fn add_constant(&mut self, value: Value) {
        if value.as_global().is_some() || self.values.constants.get(plain(value)).is_some() {
            return;
        }
        let stored = self.stored(value);
        if self.numbers_of(stored).is_none() {
            self.cx.const_operands(stored).iter().for_each(|&part| self.add_constant(part));
        }
        self.values.constants.number(plain(value));
    }

    /// The constant whose record stands for `value`, as some have none of their own.
    pub(super) fn stored(&self, value: Value) -> Value {
        let (cx, ty) = (self.cx, self.cx.const_type(value));
        let expression = |op, operands: &[Value]| {
            cx.const_expr(ty, ConstExpr { op, flags: Flags::empty(), operands: operands.into(), in_range: None })
        };
        match cx.constant(value) {
            Some(Const::Splat(lane)) if self.numbers_of(value).is_none() => {
                let first = expression(Op::InsertElement, &[cx.poison(ty), lane, cx.int(Type::I64, 0)]);
                expression(Op::ShuffleVector, &[first, cx.poison(ty), cx.zero(cx.with_scalar_type(ty, Type::I32))])
            }
            // The block is gone, so all that is left to know of its address is that it is not null.
            Some(Const::BlockAddress(function, label)) if !self.values.labels.contains_key(&(function, label)) => {
                expression(Op::Cast(CastOp::IntToPtr), &[cx.int(Type::I32, 1)])
            }
            Some(Const::PtrAuth(parts)) if parts.len() < 4 => {
                cx.ptr_auth(&[parts, &[cx.int(Type::I64, 0), Value::NULL][parts.len() - 2..]].concat())
            }
            _ => value,
        }
    }
}
