//! Instruction selection: turns a legal body into WebAssembly instructions on SSA values.
//!
//! One pass in reverse postorder. Each value of the IR is selected at once, with what is known about its upper bits
//! and about its form as an address. A user that can absorb it looks through it, and what then goes unused is dropped
//! by the next stage.

mod address;
mod bulk;
mod call;
mod compare;
mod conditions;
mod constant;
mod control;
mod float;
mod frame;
mod integer;
mod locations;
mod memory;
mod references;
mod shrink_wrap;
mod stack_coloring;
mod stores;
mod target_op;
mod upper_bits;
mod vector_memory;

use cranelift_entity::EntityRef;
use llathe_ir::graph::Cfg;
use llathe_ir::{CastOp, Context, Flags, Function, Inst, Op as IrOp, Symbol, Type, Value, ValueKind};

use crate::code::Op;
use crate::code::opcode::{self, Opcode};
use crate::debug::{Detail, Trace};
use crate::graph::NONE;
use crate::legalize::Legalized;
use crate::module::Declarations;
use crate::ssa::{self, Kind, Val};
use crate::target_op::TargetOp;
use crate::types::is_reference;
use crate::{Error, Features, Signature, ValType};
use address::Address;
pub(crate) use bulk::copies_often;
pub(crate) use conditions::split_conditions;
use frame::Frame;
use stores::RecentStores;
use upper_bits::{Extension, UpperBits};

/// A selected function, and what it names beside the module's own symbols.
pub(crate) struct Selection {
    pub function: ssa::Function,
    /// The types of indirect calls.
    pub signatures: Vec<Signature>,
    /// Library functions, whose symbols follow those of the module.
    pub externals: Vec<(Symbol, Signature)>,
    /// What debug information needs, if it is wanted and the function has any.
    pub trace: Option<Trace>,
    /// Whether any value is parked.
    pub parks: bool,
}

/// A value of the IR, selected.
#[derive(Clone, Copy)]
struct Selected {
    value: Val,
    upper: UpperBits,
    /// The same value as a sum that does not wrap.
    address: Address,
}

impl Selected {
    fn new(value: Val, upper: UpperBits) -> Self {
        Self { value, upper, address: Address::plain(value) }
    }

    fn plain(value: Val) -> Self {
        Self::new(value, UpperBits::UNKNOWN)
    }
}

/// An instruction or a constant expression.
#[derive(Clone, Copy)]
struct Operation<'a> {
    op: IrOp,
    flags: Flags,
    ty: Type,
    operands: &'a [Value],
}

struct Selector<'a> {
    f: Function<'a>,
    cx: &'a Context,
    cfg: &'a Cfg,
    module: &'a Declarations,
    legalized: &'a Legalized,
    out: ssa::Function,
    signatures: Vec<Signature>,
    externals: Vec<(Symbol, Signature)>,

    parks: bool,
    /// Whether the block has made a tail call, and so needs no return.
    has_left: bool,
    parameters: Vec<Selected>,
    results: Vec<Selected>,
    frame: Frame,
    recent_stores: RecentStores,
    /// The position of the block being selected.
    block: u32,
    /// How deep in a constant expression selection is.
    nesting: u32,
    /// The first thing that could not be selected. Selection goes on with a stand-in to the end of the instruction.
    error: Option<Error>,
}

pub(crate) fn select(f: Function, legalized: &Legalized, module: &Declarations) -> Result<Selection, Error> {
    let cfg = Cfg::new(&f);
    let mut selector = Selector {
        f,
        cx: f.cx,
        cfg: &cfg,
        module,
        legalized,
        out: ssa::Function::with_capacity(2 * f.inst_count(), cfg.reverse_postorder().len()),
        signatures: Vec::new(),
        externals: Vec::new(),

        parks: false,
        has_left: false,
        parameters: Vec::new(),
        results: vec![Selected::plain(NONE); f.inst_id_bound()],
        frame: Frame::default(),
        recent_stores: RecentStores::default(),
        block: 0,
        nesting: 0,
        error: None,
    };
    selector.select_parameters();
    let edges = selector.declare_phis();
    selector.open_frame()?;
    let has_source = module.detail > Detail::Nothing && f.cx.attachment(f.global().attachments, Symbol::DBG).is_some();
    let mut trace = has_source.then(Trace::default);
    trace.iter_mut().for_each(|trace| selector.end_step(trace, None));
    for (position, &block) in (0..).zip(cfg.reverse_postorder()) {
        selector.block = position;
        selector.recent_stores.clear();
        selector.enter_block(block);
        for inst in f.block_insts(block) {
            if f.op(inst).is_terminator() {
                selector.select_copies(&edges);
                selector.select_terminator(inst);
            } else if let Some(result) = selector.select_inst(inst) {
                selector.results[inst.index()] = result;
            }
            if let Some(trace) = &mut trace {
                selector.end_step(trace, Some(inst));
            }
            if let Some(error) = selector.error {
                return Err(error.at(f.pos(inst)));
            }
        }
    }
    if !module.features.contains(Features::REFERENCE_TYPES)
        && selector.out.insts.iter().any(|inst| inst.ty.is_some_and(ValType::is_reference))
    {
        return Err(Error::new("a reference needs the target feature +reference-types"));
    }
    if let Some(trace) = trace.as_mut().filter(|_| module.detail == Detail::Everything && f.has_debug_records()) {
        selector.add_records(trace);
    }
    let Selector { out: function, signatures, externals, parks, .. } = selector;
    Ok(Selection { function, signatures, externals, trace, parks })
}

fn integer_type(wide: bool) -> ValType {
    if wide { ValType::I64 } else { ValType::I32 }
}

/// The bits of an integer or pointer.
fn width(ty: Type) -> u32 {
    ty.int_width().unwrap_or(32)
}

impl Selector<'_> {
    fn select_inst(&mut self, inst: Inst) -> Option<Selected> {
        let f = self.f;
        let (op, ty, operands) = (f.op(inst), f.result_type(inst), f.body().operands(inst));
        match op {
            IrOp::Phi => self.select_phi(inst),
            IrOp::Alloca { allocated, align, .. } => self.select_alloca(inst, allocated, align),
            IrOp::Load(_) if self.is_outside_memory(operands[0], ty) => Some(self.select_get(operands[0], ty)),
            IrOp::Store(_) if self.is_outside_memory(operands[1], f.type_of(operands[0])) => {
                self.select_set(operands[1], operands[0]);
                None
            }
            IrOp::Load(access) => Some(self.select_load(inst, access)),
            IrOp::Store(access) => {
                self.select_store(operands[0], operands[1], access);
                None
            }
            IrOp::Call(_) => self.select_call(inst),
            IrOp::Gep(source) if let Some(neighbour) = self.select_neighbour(inst, source) => Some(neighbour),
            // It follows a call with several results.
            IrOp::ExtractValue => {
                let index = self.cx.as_u64(operands[1]).expect("it is a constant") as u32;
                Some(Selected::plain(self.unpark((ValType::of(ty), index))))
            }
            // A load has done its work.
            IrOp::Target { .. } if self.results[inst.index()].value != NONE => None,
            IrOp::Target { .. } => {
                self.select_lane_load(inst).or_else(|| self.select_target_op(TargetOp::of(op)?, operands))
            }
            _ => Some(self.select_operation(Operation { op, flags: f.flags(inst), ty, operands })),
        }
    }

    fn select_operation(&mut self, operation: Operation) -> Selected {
        let Operation { op, flags, ty, operands } = operation;
        match op {
            IrOp::Binary(op) if op.is_float() => self.select_float_binary(op, ty, operands),
            IrOp::Binary(op) => self.select_binary(op, operation),
            IrOp::FNeg => self.apply(opcode::F_NEG.at(ty == Type::DOUBLE), operands),
            IrOp::Cast(_) | IrOp::ICmp(_) | IrOp::Gep(_)
                if is_reference(ty) || is_reference(self.f.type_of(operands[0])) =>
            {
                self.select_on_reference(operation)
            }
            IrOp::Cast(op) => self.select_cast(op, flags, operands[0], ty),
            IrOp::ICmp(predicate) => self.select_icmp(predicate, operands[0], operands[1]),
            IrOp::FCmp(predicate) => self.select_fcmp(predicate, flags, operands[0], operands[1]),
            IrOp::Select => self.select_select(operands[0], operands[1], operands[2]),
            IrOp::Gep(source) => self.select_gep(source, flags, operands),
            IrOp::Freeze => {
                let frozen = self.get(operands[0]);
                Selected::new(frozen.value, frozen.upper.despite_poison())
            }
            _ => self.fail(ty, format!("`{}` cannot be compiled for wasm32", op.keyword())),
        }
    }

    fn select_cast(&mut self, op: CastOp, flags: Flags, source: Value, ty: Type) -> Selected {
        match op {
            CastOp::FpTrunc => self.apply(opcode::F32_DEMOTE_F64, &[source]),
            CastOp::FpExt => self.apply(opcode::F64_PROMOTE_F32, &[source]),
            CastOp::FpToSi | CastOp::FpToUi => self.select_float_to_int(op == CastOp::FpToSi, source, ty),
            CastOp::SiToFp | CastOp::UiToFp => self.select_int_to_float(op == CastOp::SiToFp, flags, source, ty),
            CastOp::BitCast => {
                let source = self.get(source);
                let value = self.reinterpret(source.value, ValType::of(ty));
                if value == source.value { source } else { Selected::plain(value) }
            }
            _ => self.select_resize(op == CastOp::SExt, flags, source, ty),
        }
    }

    /// The selected form of any operand.
    fn get(&mut self, value: Value) -> Selected {
        match value.kind() {
            ValueKind::Inst(inst) => self.results[inst.index()],
            ValueKind::Param(index) => self.parameters[index as usize],
            _ => self.select_constant(value),
        }
    }

    fn values(&mut self, operands: &[Value]) -> smallvec::SmallVec<[Val; 4]> {
        operands.iter().map(|&operand| self.get(operand).value).collect()
    }

    fn fail(&mut self, ty: Type, message: impl Into<String>) -> Selected {
        self.error.get_or_insert_with(|| Error::new(message));
        Selected::plain(self.zero(ValType::of(ty)))
    }

    fn emit(&mut self, kind: Kind, op: Op, ty: Option<ValType>, operands: &[Val]) -> Val {
        if kind != Kind::Pure {
            self.recent_stores.clear();
        }
        self.out.add(self.block, kind, op, ty, operands)
    }

    fn pure(&mut self, opcode: Opcode, operands: &[Val]) -> Val {
        self.emit(Kind::Pure, Op::Plain(opcode), opcode.result(), operands)
    }

    /// Like `pure`, for helper instructions that several instructions of the IR may ask for.
    fn shared(&mut self, opcode: Opcode, operands: &[Val]) -> Val {
        self.out.share(Kind::Pure, Op::Plain(opcode), opcode.result().expect("it gives a value"), operands)
    }

    /// A `select` of the first operand or the second, on the third.
    fn choose(&mut self, operands: &[Val; 3]) -> Val {
        let ty = self.type_of(operands[0]);
        let op = if ty.is_reference() { Op::Typed(opcode::TYPED_SELECT, ty) } else { Op::Plain(opcode::SELECT) };
        self.emit(Kind::Pure, op, Some(ty), operands)
    }

    /// One instruction on the operands as they are.
    fn apply(&mut self, opcode: Opcode, operands: &[Value]) -> Selected {
        let operands = self.values(operands);
        Selected::plain(self.pure(opcode, &operands))
    }

    fn type_of(&self, value: Val) -> ValType {
        self.out.inst(value).ty.expect("an operand has a type")
    }

    fn is_wide(&self, value: Val) -> bool {
        self.type_of(value) == ValType::I64
    }

    /// The operands of `value`, if it is this instruction.
    fn operands_if(&self, value: Val, opcode: Opcode) -> Option<&[Val]> {
        (self.out.inst(value).op == Op::Plain(opcode)).then(|| self.out.operands(value))
    }
}
