//! Turns a switch that only picks constants into arithmetic, a shift of a bit mask, or a load from a table.
//!
//! A table is a new global, so this runs on the module once every function is done. That is also when it is wanted:
//! a load hides what the switch showed to other passes.

use llathe_ir::{
    Align, BinOp, Block, Context, Editor, Flags, Function, Global, GlobalKind, Inst, IntPredicate, Linkage, Module, Op,
    Symbol, Type, UnnamedAddr, Value, VariableInfo,
};

use super::edits::{add_global, is_static, names_comdat_local};
use crate::utils::branches::{delete_unreachable_blocks, has_few_phi_edges, is_dead_end};
use crate::{PassContext, PassResult};

const MIN_CASES: usize = 3;
/// The cases must fill this percentage of a table.
const MIN_DENSITY: u64 = 40;
/// How many values one switch may pick at once.
const MAX_PHIS: usize = 8;

/// What a switch may become.
#[derive(Clone, Copy)]
pub(crate) struct Forms {
    pub arithmetic: bool,
    pub tables: bool,
}

pub(crate) fn run(module: &mut Module, context: &mut PassContext<'_>, allowed: Forms) -> PassResult {
    let functions: Vec<_> = module.definitions().filter(|&f| allows_tables(f)).collect();
    let switches = |f: Function<'_>| {
        let ends = f.blocks().map(|block| f.terminator(block));
        (f.id, ends.filter(|&end| Lookup::of(f, end).is_some()).collect::<Vec<_>>())
    };
    let mut count = 0;
    for (id, switches) in context.executor().map(functions, switches) {
        for &switch in &switches {
            // An earlier one may have changed the phis.
            let Some(lookup) = module.function(id).and_then(|f| Lookup::of(f, switch)) else { continue };
            let computed: Vec<Option<Form>> =
                lookup.columns.iter().map(|column| Form::computed(&module.cx, column, allowed)).collect();
            if !allowed.tables && computed.iter().any(Option::is_none) {
                continue;
            }
            let complete = |(form, column): (Option<Form>, &Vec<Value>)| {
                form.unwrap_or_else(|| Form::table(&mut module.cx, id, column))
            };
            let forms: Vec<Form> = computed.into_iter().zip(&lookup.columns).map(complete).collect();
            lookup.build(&mut module.edit(id).expect("it has a body"), switch, &forms);
            count += 1;
        }
        if !switches.is_empty() {
            delete_unreachable_blocks(&mut module.edit(id).expect("it has a body"), context);
        }
    }
    context.count("lookups", count);
    Ok((count > 0).into())
}

fn allows_tables(f: Function<'_>) -> bool {
    let stated = f.cx.string_attr(f.cx.function_attrs(f.cx.global_attrs(f.id)), f.cx.symbol("no-jump-tables"));
    !f.has_attr(llathe_ir::AttrKind::OptNone) && stated.is_none_or(|value| f.cx.bytes(value) != b"true")
}

struct Lookup {
    join: Block,
    /// The least case, and how many numbers there are from it to the greatest.
    low: i64,
    len: u64,
    /// For each phi of the join, its value for each of those numbers.
    columns: Vec<Vec<Value>>,
}

impl Lookup {
    fn of(f: Function<'_>, switch: Inst) -> Option<Self> {
        let cases = (f.op(switch) == Op::Switch).then(|| f.cases(switch)).filter(|cases| cases.len() >= MIN_CASES)?;
        f.type_of(f.operand(switch, 0)).int_width().filter(|&width| width <= 64)?;
        // The block that an edge leads to, past one that only branches, and the block from which it is entered.
        let arrival = |target: Block| match f.first_inst(target).filter(|&first| f.op(first) == Op::Br) {
            Some(branch) => (f.block_operand(branch, 0), target),
            None => (target, f.block_of(switch)),
        };
        let join = arrival(cases.clone().next()?.1).0;
        if !(1..=MAX_PHIS).contains(&f.phis(join).take(MAX_PHIS + 1).count()) || !has_few_phi_edges(f, join) {
            return None;
        }
        let row = |target| -> Option<Vec<Value>> {
            let (_, origin) = Some(arrival(target)).filter(|arrival| arrival.0 == join)?;
            let fits = |&value: &Value| {
                // Memory cannot hold a WebAssembly reference.
                let is_reference =
                    f.type_of(value).address_space().is_some_and(|space| f.cx.data_layout().is_non_integral(space));
                f.type_of(value).is_scalar()
                    && !is_reference
                    && is_static(f.cx, value)
                    && !names_comdat_local(f.cx, value)
            };
            f.phis(join).map(|phi| f.incoming_from(phi, origin).filter(fits)).collect()
        };
        let rows = cases.map(|(case, target)| Some((f.cx.as_i64(case)?, row(target)?))).collect::<Option<Vec<_>>>()?;
        let (low, high) = (rows.iter().map(|row| row.0).min()?, rows.iter().map(|row| row.0).max()?);
        let len = high.abs_diff(low).checked_add(1).filter(|&len| len <= rows.len() as u64 * 100 / MIN_DENSITY)?;
        let default = f.block_operand(switch, 1);
        let filler =
            if len == rows.len() as u64 || is_dead_end(f, default) { rows[0].1.clone() } else { row(default)? };
        let mut columns: Vec<Vec<Value>> = filler.into_iter().map(|value| vec![value; len as usize]).collect();
        for (case, row) in rows {
            columns.iter_mut().zip(row).for_each(|(column, value)| column[case.abs_diff(low) as usize] = value);
        }
        Some(Self { join, low, len, columns })
    }

    fn build(&self, ed: &mut Editor<'_>, switch: Inst, forms: &[Form]) {
        let (cx, block, selector) = (ed.cx, ed.block_of(switch), ed.operand(switch, 0));
        let (default, lookup) = (ed.block_operand(switch, 1), ed.add_block_after(block));
        let index = if self.low == 0 {
            selector
        } else {
            ed.before(switch).binary_imm(BinOp::Add, selector, self.low.wrapping_neg())
        };
        let end = ed.at_end(lookup).like(switch).br(self.join);
        for (phi, form) in ed.phis(self.join).collect::<Vec<_>>().into_iter().zip(forms) {
            let value = form.emit(ed, end, index, ed.result_type(phi));
            ed.add_incoming(phi, value, lookup);
        }
        for (_, target) in ed.cases(switch).collect::<Vec<_>>() {
            ed.remove_incoming_edge(target, block);
        }
        if is_dead_end(ed.view(), default) {
            ed.rewrite(switch, Op::Br, &[lookup.into()]);
        } else {
            let last = cx.int(ed.type_of(index), self.len as i64 - 1);
            let is_inside = ed.before(switch).icmp(IntPredicate::Ule, index, last);
            ed.rewrite(switch, Op::CondBr, &[is_inside, lookup.into(), default.into()]);
        }
        ed.set_attachment(switch, Symbol::PROF, None);
    }
}

/// How one value is found from the index.
enum Form {
    Same(Value),
    Linear {
        first: i64,
        step: i64,
    },
    /// Each value takes `width` bits of `bits`.
    Packed {
        bits: u64,
        width: u32,
    },
    /// The elements may be narrower integers, to be extended with zeros.
    Table {
        table: Global,
        element: Type,
        align: Align,
    },
}

/// The values of a column of integers that fit a word, and how many bits the greatest takes.
fn numbers_in(cx: &Context, column: &[Value]) -> Option<(Vec<u64>, u32)> {
    cx.const_type(column[0]).int_width().filter(|&width| width <= 64)?;
    let numbers: Vec<u64> = column.iter().map(|&value| cx.as_u64(value)).collect::<Option<_>>()?;
    let width = 64 - numbers.iter().fold(0, |all, number| all | number).leading_zeros();
    Some((numbers, width))
}

impl Form {
    /// A form that needs no table.
    fn computed(cx: &Context, column: &[Value], allowed: Forms) -> Option<Self> {
        let ty = cx.const_type(column[0]);
        if column.iter().all(|&value| value == column[0]) {
            return Some(Self::Same(column[0]));
        }
        let (numbers, width) = numbers_in(cx, column).filter(|_| allowed.arithmetic)?;
        let (first, step) = (numbers[0] as i64, numbers[1].wrapping_sub(numbers[0]) as i64);
        if (0..).zip(column).all(|(index, &value)| value == cx.int(ty, first.wrapping_add(step.wrapping_mul(index)))) {
            return Some(Self::Linear { first, step });
        }
        let bits = || numbers.iter().rfold(0, |bits, number| bits << width | number);
        (width as usize * numbers.len() <= 64).then(|| Self::Packed { bits: bits(), width })
    }

    fn table(cx: &mut Context, function: Global, column: &[Value]) -> Self {
        let (mut element, mut values) = (cx.const_type(column[0]), column.to_vec());
        if let Some((numbers, width)) = numbers_in(cx, column) {
            element = Type::int(width.next_power_of_two().max(8));
            values = numbers.iter().map(|&number| cx.int(element, number as i64)).collect();
        }
        let (array, align) = (cx.array_type(element, values.len() as u64), cx.abi_align(element));
        let mut info = VariableInfo::default();
        (info.initializer, info.is_constant) = (Some(cx.aggregate(array, &values)), true);
        let name = [b"switch.table.", cx.bytes(cx.global(function).name())].concat();
        let table = add_global(cx, &name, array, GlobalKind::Variable(info));
        // It is in no comdat: a later compiler may inline the function, and the linker then drop its group.
        let data = cx.global_mut(table);
        (data.linkage, data.unnamed_addr) = (Linkage::Private, Some(UnnamedAddr::Global));
        data.align = Some(align);
        Self::Table { table, element, align }
    }

    fn emit(&self, ed: &mut Editor<'_>, point: Inst, index: Value, ty: Type) -> Value {
        let (cx, mut b) = (ed.cx, ed.before(point));
        match *self {
            Self::Same(value) => value,
            Self::Linear { first, step } => {
                let mut value = b.resize(index, ty, false);
                if step != 1 {
                    value = b.binary_imm(BinOp::Mul, value, step);
                }
                if first == 0 { value } else { b.binary_imm(BinOp::Add, value, first) }
            }
            Self::Packed { bits, width } => {
                let index = b.resize(index, Type::I64, false);
                let amount = if width == 1 { index } else { b.binary_imm(BinOp::Mul, index, width.into()) };
                let shifted = b.binary(BinOp::LShr, cx.int(Type::I64, bits as i64), amount);
                let value = b.resize(shifted, ty, false);
                if ty == Type::int(width) { value } else { b.binary_imm(BinOp::And, value, (1 << width) - 1) }
            }
            Self::Table { table, element, align } => {
                let index = b.resize(index, cx.index_type(Type::PTR), false);
                let address = b.gep(Flags::INBOUNDS | Flags::NUSW | Flags::NUW, element, table.into(), &[index]);
                let value = b.load(element, address, align);
                if element == ty { value } else { b.resize(value, ty, false) }
            }
        }
    }
}
