//! The instructions of a template, and their immediates.

use llathe_ir::{ApInt, Global, Type, Value};

use super::{Machine, Operand};
use crate::ValType;
use crate::assembly::{Statement, accepts, split_symbol};
use crate::code::opcode::{self, Immediate, Opcode, simd};
use crate::code::{LinkerGlobal, Op};
use crate::module::Storage;
use crate::target_op::TargetOp;
use crate::types::{EXTERNREF, FUNCREF, is_reference};

/// What is wrong with an instruction, to follow its name.
type Outcome<T = ()> = Result<T, String>;

const UNKNOWN: &str = "cannot be compiled; only straight-line code without calls can";
const BAD_IMMEDIATE: &str = "has immediates that cannot be compiled";
const BAD_TYPES: &str = "does not fit the types of its operands, or its immediates are out of range";

fn integer(text: &str) -> Option<i64> {
    let (is_negative, digits) = text.strip_prefix('-').map_or((false, text), |digits| (true, digits));
    let number = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16)).ok()?;
    Some(if is_negative { (number as i64).wrapping_neg() } else { number as i64 })
}

impl Machine<'_, '_, '_> {
    pub fn run(&mut self, statement: &Statement) -> Outcome {
        let (lowering, words) = (self.lowering, &statement.operands[..]);
        let opcode = match statement.name {
            "nop" if words.is_empty() => return Ok(()),
            "ref.null_extern" | "ref.null_func" if words.is_empty() => {
                self.stack.push(lowering.cx.zero(if statement.name.ends_with("func") { FUNCREF } else { EXTERNREF }));
                return Ok(());
            }
            // The syntax has a `select` for each type.
            name if name.ends_with(".select") => opcode::SELECT,
            name => Opcode::named(name).ok_or(UNKNOWN)?,
        };
        if let Some(missing) = (opcode.feature() - lowering.features).names().next() {
            return Err(format!("needs the target feature +{missing}"));
        }
        let first = self.stack.len().checked_sub(opcode.pops()).ok_or("takes more values than the stack has")?;
        let operands = self.stack.split_off(first);
        let result = match (opcode, words) {
            (opcode::DROP, []) => return Ok(()),
            (opcode::LOCAL_GET, &[word]) => self.get(word)?,
            (opcode::LOCAL_SET | opcode::LOCAL_TEE, &[word]) => self.set(word, operands[0])?,
            (opcode::GLOBAL_GET | opcode::GLOBAL_SET, &[word]) => self.access_global(opcode, word, &operands)?,
            _ if [opcode::CONST.0, opcode::CONST.1, opcode::F_CONST.0, opcode::F_CONST.1, simd::CONST]
                .contains(&opcode) =>
            {
                self.constant(opcode, words).ok_or(BAD_IMMEDIATE)?
            }
            _ if statement.name.starts_with("table.") => {
                let tables: Vec<Global> = words.iter().map(|word| self.global(word)).collect::<Outcome<_>>()?;
                lowering.table_instruction(opcode, &tables, &operands).ok_or(BAD_TYPES)?
            }
            _ => self.compute(opcode, words, &operands)?,
        };
        self.stack.extend((opcode.pushes() > 0).then_some(result));
        Ok(())
    }

    /// The position of the operand that `$1`, `${1}` or `${1:c}` names, and what it holds.
    fn operand(&self, word: &str) -> Option<(usize, Value)> {
        let position = word.strip_prefix('$')?.trim_matches(['{', '}']).split(':').next()?.parse::<usize>().ok()?;
        let position = if let Operand::Tied(output) = *self.operands.get(position)? { output } else { position };
        match self.operands[position] {
            Operand::Input(value) | Operand::Output(value) => Some((position, value)),
            Operand::Tied(_) | Operand::Memory => None,
        }
    }

    /// Such an operand with the one legal type that carries it.
    fn register(&self, word: &str) -> Outcome<(usize, Value, Type)> {
        let (position, value) = self.operand(word).ok_or("can only name an operand in a register, such as `%0`")?;
        match self.lowering.carrier_types(self.lowering.type_of(value))[..] {
            [carrier] => Ok((position, value, carrier)),
            _ => Err("names an operand that does not fit in one local".into()),
        }
    }

    fn get(&self, word: &str) -> Outcome<Value> {
        let (lowering, (_, value, carrier)) = (self.lowering, self.register(word)?);
        Ok(lowering.reinterpret(lowering.to_carriers(value, false)[0], lowering.full_type(ValType::of(carrier))))
    }

    fn set(&mut self, word: &str, new: Value) -> Outcome<Value> {
        let (lowering, (position, old, carrier)) = (self.lowering, self.register(word)?);
        if ValType::of(lowering.type_of(new)) != ValType::of(carrier) {
            return Err(BAD_TYPES.into());
        }
        let received = lowering.receive(lowering.type_of(old), &mut |ty| lowering.reinterpret(new, ty));
        if let Operand::Input(value) | Operand::Output(value) = &mut self.operands[position] {
            *value = received;
        }
        Ok(new)
    }

    fn global(&self, word: &str) -> Outcome<Global> {
        let named = self.operand(word).and_then(|(_, value)| value.as_global());
        named
            .or_else(|| self.lowering.cx.find_global(word))
            .ok_or_else(|| format!("names `{word}`, which is not declared"))
    }

    fn access_global(&self, opcode: Opcode, word: &str, operands: &[Value]) -> Outcome<Value> {
        let lowering = self.lowering;
        if let Some(name) = word.strip_suffix("@GOT").filter(|_| opcode == opcode::GLOBAL_GET) {
            return Ok(lowering.bits_of(self.global(name)?.into()));
        }
        let stated = self.global(word).map(|id| Storage::of(lowering.cx, id, lowering.features));
        let storage = match (stated, LinkerGlobal::named(word.as_bytes())) {
            (Ok(Some(storage)), _) => storage?,
            (_, Some(global)) => Storage::Linker(global),
            _ => return Err(format!("names `{word}`, for which there is no `.globaltype`")),
        };
        let (op, ty) = storage.access(opcode).ok_or_else(|| format!("cannot be applied to `{word}`"))?;
        if operands.iter().any(|&operand| ValType::of(lowering.type_of(operand)) != ty) {
            return Err(BAD_TYPES.into());
        }
        Ok(lowering.verbatim(op, operands.is_empty().then_some(ty), operands))
    }

    /// A number as it is written, or as a constant operand.
    fn number(&self, word: &str) -> Option<i64> {
        integer(word).or_else(|| self.lowering.cx.as_i64(self.operand(word)?.1))
    }

    /// The sixteen bytes that these lanes make up.
    fn vector(&self, words: &[&str]) -> Option<[u8; 16]> {
        let size = 16usize.checked_div(words.len()).filter(|&size| size <= 8)?;
        let lanes: Vec<i64> = words.iter().map(|word| self.number(word)).collect::<Option<_>>()?;
        lanes.iter().flat_map(|lane| lane.to_le_bytes().into_iter().take(size)).collect::<Vec<_>>().try_into().ok()
    }

    fn constant(&self, opcode: Opcode, words: &[&str]) -> Option<Value> {
        let (lowering, cx) = (self.lowering, self.lowering.cx);
        let ty = lowering.full_type(opcode.result()?);
        Some(match words {
            _ if opcode == simd::CONST => {
                let bits = cx.ap_int(ApInt::from_u128(128, u128::from_le_bytes(self.vector(words)?)));
                lowering.to_carriers(lowering.bitcast(bits, ty), false)[0]
            }
            [word] if ty == Type::FLOAT => {
                lowering.bitcast(cx.int(Type::I32, word.parse::<f32>().ok()?.to_bits().into()), ty)
            }
            [word] if ty == Type::DOUBLE => {
                lowering.bitcast(cx.int(Type::I64, word.parse::<f64>().ok()?.to_bits() as i64), ty)
            }
            [word] if let Some(number) = self.number(word) => cx.int(ty, number),
            [word] if ty == Type::I32 => {
                let bases = [("@MBREL", LinkerGlobal::MemoryBase), ("@TBREL", LinkerGlobal::TableBase)];
                let Some((suffix, base)) = bases.into_iter().find(|base| word.contains(base.0)) else {
                    return Some(lowering.bits_of(self.address(word)?));
                };
                let address = lowering.bits_of(self.address(&word.replacen(suffix, "", 1))?);
                lowering.sub(address, lowering.verbatim(Op::Linker(opcode::GLOBAL_GET, base), Some(ValType::I32), &[]))
            }
            _ => return None,
        })
    }

    /// An address that the linker works out: `name`, `name+4`, or a constant operand.
    fn address(&self, word: &str) -> Option<Value> {
        let lowering = self.lowering;
        if let Some((_, value)) = self.operand(word) {
            return Some(value).filter(|&value| value.is_const() && lowering.type_of(value) == Type::PTR);
        }
        let (name, rest) = split_symbol(word)?;
        let start = Value::from(lowering.cx.find_global(name)?);
        let offset = if rest.is_empty() { 0 } else { integer(rest.strip_prefix('+').unwrap_or(rest))? };
        let offset = lowering.cx.int(Type::I32, offset);
        (!is_reference(lowering.type_of(start))).then(|| lowering.add(lowering.bits_of(start), offset))
    }

    /// Any instruction that names neither a local nor a symbol.
    fn compute(&self, opcode: Opcode, words: &[&str], operands: &[Value]) -> Outcome<Value> {
        let lowering = self.lowering;
        let types: Vec<ValType> = operands.iter().map(|&operand| ValType::of(lowering.type_of(operand))).collect();
        let result = if opcode == opcode::SELECT { Some(types[0]) } else { opcode.result() };
        let is_control =
            [opcode::ELSE, opcode::END, opcode::RETURN, opcode::THROW_REF, opcode::CATCH_ALL].contains(&opcode);
        let byte = |word: &str| self.number(word).and_then(|number| u8::try_from(number).ok()).ok_or(BAD_IMMEDIATE);
        let (mut vector, mut forms) = ([0; 16], Vec::new());
        match (opcode.immediate(), words) {
            (Immediate::Own, _) => return Err(UNKNOWN.into()),
            _ if is_control => return Err(UNKNOWN.into()),
            _ if opcode == opcode::SELECT && types[0].is_reference() && types == [types[0], types[0], ValType::I32] => {
                return Ok(lowering.verbatim(Op::Typed(opcode::TYPED_SELECT, types[0]), result, operands));
            }
            (Immediate::Zeros(count), _) if words.len() <= count.into() && words.iter().all(|it| byte(it) == Ok(0)) => {
                forms.push(Op::Plain(opcode));
            }
            (Immediate::Lane, [lane]) => forms.push(Op::Lane(opcode, byte(lane)?)),
            (Immediate::Vector, _) => {
                vector = self.vector(words).ok_or(BAD_IMMEDIATE)?;
                forms.push(Op::Vector(opcode, 0));
            }
            (Immediate::Memory, [] | [_]) | (Immediate::MemoryAndLane, [_, _]) => {
                let place = words.first().copied().unwrap_or("0");
                let (offset, align) = place.split_once(":p2align=").map_or((place, None), |it| (it.0, Some(it.1)));
                let offset = self.number(offset).and_then(|it| u32::try_from(it).ok()).ok_or(BAD_IMMEDIATE)?;
                let lane = words.get(1).map_or(Ok(0), |lane| byte(lane))?;
                // The natural alignment is the largest that is valid.
                let alignments = align.map_or(Ok(0..=4), |align| byte(align).map(|align| align..=align))?;
                forms.extend(alignments.rev().map(|align_log2| Op::Access {
                    opcode,
                    align_log2,
                    lane,
                    offset,
                    symbol: None,
                }));
            }
            _ => return Err(BAD_IMMEDIATE.into()),
        }
        Ok(match forms.into_iter().find(|&op| accepts(op, vector, &types, result)).ok_or(BAD_TYPES)? {
            Op::Vector(..) => {
                let index = lowering.output.borrow().shuffles.len() as u32;
                lowering.output.borrow_mut().shuffles.push(vector);
                lowering.emit_legal(TargetOp::Instruction(opcode, index).into(), lowering.register, operands)
            }
            op => lowering.verbatim(op, result, operands),
        })
    }
}
