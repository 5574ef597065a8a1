//! Runs the small functions of the patterns, leaving the meaning of each scalar operation to the evaluator.
//!
//! A pointer is an 8-bit address. Each byte of memory starts as its own address, and there is one object.

use std::collections::BTreeMap;

use llathe_ir::eval::{self, Fault, Float, Outcome, Scalar, ScalarType};
use llathe_ir::{ApInt, CastOp, Const, Flags, Function, Inst, Intrinsic, Op, Symbol, Type, Value};
use smallvec::SmallVec;

const OBJECT: std::ops::RangeInclusive<i64> = 32..=96;
const TABLE: u64 = 0xc8;
const POISON: Datum = Datum::Scalar(Scalar::Poison);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Datum {
    Scalar(Scalar),
    Parts(Vec<Datum>),
}

impl Datum {
    fn int(width: u32, value: u64) -> Self {
        Self::Scalar(Scalar::Int(ApInt::from_u64(width, value)))
    }

    fn part(&self, index: usize) -> &Self {
        if let Self::Parts(parts) = self { parts.get(index).unwrap_or(&POISON) } else { self }
    }

    fn scalar(&self) -> &Scalar {
        if let Self::Scalar(scalar) = self { scalar } else { panic!("{self:?} is no scalar") }
    }

    pub(super) fn as_int(&self) -> Option<&ApInt> {
        if let Self::Scalar(Scalar::Int(int)) = self { Some(int) } else { None }
    }

    fn index(&self) -> Option<usize> {
        Some(self.as_int()?.low_u128() as usize)
    }

    fn refines(&self, source: &Self) -> bool {
        match (self, source) {
            (_, Self::Scalar(Scalar::Poison)) => true,
            (_, Self::Parts(parts)) => parts.iter().enumerate().all(|(index, part)| self.part(index).refines(part)),
            (Self::Scalar(Scalar::Float(a)), Self::Scalar(Scalar::Float(b))) => a == b || a.is_nan() && b.is_nan(),
            _ => self == source,
        }
    }
}

/// The result of a run, and the bytes that it wrote.
#[derive(Debug)]
pub(super) struct Behaviour {
    pub(super) result: Datum,
    memory: BTreeMap<u8, Datum>,
}

impl Behaviour {
    pub(super) fn refines(&self, source: &Self) -> bool {
        let same_byte = |&address: &u8| byte(&self.memory, address).refines(&byte(&source.memory, address));
        self.result.refines(&source.result) && self.memory.keys().chain(source.memory.keys()).all(same_byte)
    }
}

fn byte(memory: &BTreeMap<u8, Datum>, address: u8) -> Datum {
    memory.get(&address).cloned().unwrap_or_else(|| Datum::int(8, address.into()))
}

pub(super) struct Machine<'a> {
    f: Function<'a>,
    args: &'a [Datum],
    /// The value of every `undef` and frozen poison.
    choice: u64,
    results: Vec<Datum>,
    memory: BTreeMap<u8, Datum>,
}

/// `None` stands for undefined behaviour here and below.
fn defined(outcome: Outcome) -> Option<Datum> {
    assert_ne!(outcome, Err(Fault::Unsupported));
    outcome.ok().map(Datum::Scalar)
}

fn scalar_type(ty: Type) -> ScalarType {
    ty.float_kind().map_or(ScalarType::Int(ty.int_width().unwrap_or(8)), ScalarType::Float)
}

impl<'a> Machine<'a> {
    pub(super) fn run(f: Function<'a>, args: &'a [Datum], choice: u64) -> Option<Behaviour> {
        let mut machine = Self { f, args, choice, results: vec![POISON; f.inst_id_bound()], memory: BTreeMap::new() };
        let mut block = f.entry();
        loop {
            let end = f.terminator(block);
            for inst in f.block_insts(block).filter(|&inst| inst != end && f.op(inst) != Op::Phi) {
                machine.results[inst.as_u32() as usize] = machine.execute(inst)?;
            }
            let first = || machine.value(f.operand(end, 0));
            let next = match f.op(end) {
                Op::Br => f.block_operand(end, 0),
                Op::CondBr => f.block_operand(end, 2 - first().index()?),
                Op::Switch => {
                    let value = first().index()?;
                    let case = f.cases(end).find(|case| machine.value(case.0).index() == Some(value));
                    case.map_or(f.block_operand(end, 1), |case| case.1)
                }
                _ => {
                    return Some(Behaviour {
                        result: if f.operands(end).is_empty() { POISON } else { first() },
                        memory: machine.memory,
                    });
                }
            };
            let entering = |phi| Some((phi, machine.value(f.incoming_from(phi, block)?)));
            for (phi, value) in f.phis(next).filter_map(entering).collect::<Vec<_>>() {
                machine.results[phi.as_u32() as usize] = value;
            }
            block = next;
        }
    }

    fn value(&self, value: Value) -> Datum {
        let cx = self.f.cx;
        let Some(constant) = cx.constant(value) else {
            let result = value.as_inst().map(|inst| &self.results[inst.as_u32() as usize]);
            return result.or(value.as_param().map(|index| &self.args[index as usize])).cloned().unwrap_or(POISON);
        };
        let ty = cx.const_type(value);
        match (constant, ty.float_kind()) {
            (Const::Int(int), _) => Datum::Scalar(Scalar::Int(int)),
            (Const::Float(bits), Some(kind)) => Datum::Scalar(Scalar::Float(Float::new(kind, bits))),
            _ if !ty.is_scalar() => {
                Datum::Parts((0..).map_while(|index| Some(self.value(cx.element(value, index)?))).collect())
            }
            (Const::Undef, _) => Datum::int(ty.int_width().unwrap_or(8), self.choice),
            (Const::Zero, _) => Datum::int(8, 0),
            (Const::Global(_), _) => Datum::int(8, TABLE),
            (Const::Expr(expr), _) => {
                let operands: Vec<Datum> = expr.operands.iter().map(|&operand| self.value(operand)).collect();
                Datum::int(8, operands.iter().filter_map(Datum::index).sum::<usize>() as u64)
            }
            _ => POISON,
        }
    }

    fn execute(&mut self, inst: Inst) -> Option<Datum> {
        let f = self.f;
        let (op, ty, flags) = (f.op(inst), f.result_type(inst), f.flags(inst));
        let operands: SmallVec<[Datum; 4]> = f.operands(inst).iter().map(|&operand| self.value(operand)).collect();
        let replaced = |outer: &Datum, index: usize, part: &Datum| {
            let pick = |at| if at == index { part.clone() } else { outer.part(at).clone() };
            Datum::Parts((0..f.cx.element_count(ty).unwrap_or(0) as usize).map(pick).collect())
        };
        Some(match (op, &operands[..]) {
            (Op::Freeze, [Datum::Scalar(Scalar::Poison)]) => Datum::int(ty.int_width()?, self.choice),
            (Op::Freeze, [value]) => value.clone(),
            (Op::ExtractValue | Op::ExtractElement, [outer, index]) => outer.part(index.index()?).clone(),
            (Op::InsertValue | Op::InsertElement, [outer, part, index]) => replaced(outer, index.index()?, part),
            (Op::ShuffleVector, [first, second, Datum::Parts(mask)]) => {
                let len = f.cx.element_count(f.type_of(f.operand(inst, 0)))? as usize;
                let pick = |lane: usize| [first, second][lane / len].part(lane % len).clone();
                Datum::Parts(mask.iter().map(|lane| lane.index().map_or(POISON, pick)).collect())
            }
            (Op::Alloca { .. }, _) => Datum::int(8, *OBJECT.start() as u64),
            (Op::Gep(source), [base, index]) => {
                gep(flags, base, index, f.cx.alloc_size(source)? as i64).unwrap_or(POISON)
            }
            (Op::Load(_), [pointer]) => {
                let loaded = self.load(pointer, ty)?;
                let outside = f.attachment(inst, Symbol::RANGE).is_some() && !(1..5).contains(&loaded.index()?);
                if outside { POISON } else { loaded }
            }
            (Op::Store(_), [value, pointer]) => {
                self.store(value, pointer, f.cx.store_size(f.type_of(f.operand(inst, 0)))?)?
            }
            (Op::Call(_), [_, args @ ..]) => self.call(inst, args)?,
            _ => match f.cx.as_vector(ty) {
                Some(shape) => {
                    let lane = |index| {
                        scalar_operation(
                            op,
                            flags,
                            shape.element,
                            &operands.iter().map(|operand| operand.part(index).clone()).collect::<Vec<_>>(),
                        )
                    };
                    Datum::Parts((0..shape.len as usize).map(lane).collect::<Option<_>>()?)
                }
                None => scalar_operation(op, flags, ty, &operands)?,
            },
        })
    }

    fn call(&mut self, inst: Inst, args: &[Datum]) -> Option<Datum> {
        let f = self.f;
        let (id, ty) = (f.intrinsic(inst).expect("only intrinsics are called"), f.result_type(inst));
        let scalars: SmallVec<[Scalar; 4]> = args.iter().map(|arg| arg.scalar().clone()).collect();
        let evaluate = |ty| defined(eval::intrinsic(id, f.flags(inst), &scalars, scalar_type(ty)));
        if let Some((op, _)) = id.checked_operator() {
            let value = scalar_operation(Op::Binary(op), Flags::empty(), ty, args)?;
            return Some(Datum::Parts(vec![value, evaluate(Type::I1)?]));
        }
        match id {
            Intrinsic::Assume => (args[0].index()? == 1).then_some(POISON),
            Intrinsic::IsConstant => Some(Datum::int(1, f.operand(inst, 1).is_const().into())),
            Intrinsic::ObjectSize => {
                Some(Datum::int(ty.int_width()?, if args[1].index()? == 1 { 0 } else { u64::MAX }))
            }
            _ if id.is_transfer() || id.is_fill() => {
                let len = args[2].index()?;
                let read = |offset| match id.is_fill() {
                    true => Some(args[1].clone()),
                    false => Some(byte(&self.memory, (args[1].index()? + offset) as u8)),
                };
                for (offset, byte) in (0..len).map(read).collect::<Option<Vec<_>>>()?.into_iter().enumerate() {
                    self.memory.insert((args[0].index()? + offset) as u8, byte);
                }
                Some(POISON)
            }
            _ => evaluate(ty),
        }
    }

    fn load(&self, pointer: &Datum, ty: Type) -> Option<Datum> {
        let (start, bits) = (pointer.index()?, self.f.cx.size_in_bits(ty)? as u32);
        let bytes = (0..bits.div_ceil(8) as usize)
            .map(|offset| Some(byte(&self.memory, (start + offset) as u8).index()? as u8));
        let value = bytes
            .collect::<Option<Vec<u8>>>()
            .map_or(Scalar::Poison, |bytes| Scalar::Int(ApInt::from_le_bytes(bits, &bytes)));
        defined(eval::cast(CastOp::BitCast, Flags::empty(), &value, scalar_type(ty)))
    }

    fn store(&mut self, value: &Datum, pointer: &Datum, size: u64) -> Option<Datum> {
        let bits = match value.scalar() {
            Scalar::Int(int) => Some(int.low_u128()),
            Scalar::Float(float) => Some(float.bits),
            Scalar::Poison => None,
        };
        for offset in 0..size as usize {
            let byte = bits.map_or(POISON, |bits| Datum::int(8, (bits >> (8 * offset)) as u64));
            self.memory.insert((pointer.index()? + offset) as u8, byte);
        }
        Some(POISON)
    }
}

fn scalar_operation(op: Op, flags: Flags, ty: Type, operands: &[Datum]) -> Option<Datum> {
    let operand = |index: usize| operands[index].scalar();
    defined(match op {
        Op::Binary(op) => eval::binary(op, flags, operand(0), operand(1)),
        Op::ICmp(predicate) => eval::icmp(predicate, flags, operand(0), operand(1)),
        Op::FCmp(predicate) => eval::fcmp(predicate, flags, operand(0), operand(1)),
        Op::FNeg => eval::fneg(flags, operand(0)),
        Op::Select => eval::select(flags, operand(0), operand(1), operand(2)),
        Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr) => eval::cast(CastOp::ZExt, flags, operand(0), scalar_type(ty)),
        Op::Cast(op) => eval::cast(op, flags, operand(0), scalar_type(ty)),
        _ => Err(Fault::Unsupported),
    })
}

/// The address `index * scale` bytes from `base`, or `None` for poison.
fn gep(flags: Flags, base: &Datum, index: &Datum, scale: i64) -> Option<Datum> {
    let (base, index) = (base.index()? as i64, index.as_int()?.to_i64()?);
    let offset = index * scale;
    let signed_wrap = i8::try_from(offset).is_err() || u8::try_from(base + offset).is_err();
    let unsigned_wrap = base + (index & 0xff) * scale > 0xff;
    let outside = offset != 0 && !(OBJECT.contains(&base) && OBJECT.contains(&(base + offset)));
    let broken = [(Flags::NUSW, signed_wrap), (Flags::NUW, unsigned_wrap), (Flags::INBOUNDS, outside)];
    (!broken.iter().any(|&(flag, broken)| broken && flags.contains(flag)))
        .then(|| Datum::int(8, (base + offset) as u64))
}
