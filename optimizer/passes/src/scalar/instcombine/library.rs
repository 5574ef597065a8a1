//! Rules for calls of the C library: they become constants, intrinsics or a few instructions.

use llathe_ir::eval::Float;
use llathe_ir::{Align, BinOp, Flags, IntPredicate, Intrinsic, MemoryEffects, Op, Type, Value};

use super::Rewriter;
use super::arithmetic::float_constant;
use crate::analysis::library::{Library, constant_bytes, constant_string, declared_name};
use crate::pattern::{Fired, Match, Node, require};

/// A rule sees the call's first three arguments as `a`, `b` and `c`, and gives its result.
type Rule = fn(&mut Rewriter, &Node) -> Option<Value>;

/// Replaces a call of a function that `library` has. The call is erased along with its uses.
pub(super) fn simplify_call(r: &mut Rewriter, n: &Node, library: Library<'_>) -> Option<Fired> {
    require(matches!(n.op, Op::Call(_)))?;
    let call = r.call(n.inst)?;
    let name = declared_name(r.cx, call)?;
    let (rule, signature, intrinsic): (Rule, _, _) = match name {
        b"strlen" => (string_length, "zp", None),
        b"strcmp" => (compare_strings, "ipp", None),
        b"strncmp" => (compare_strings, "ippz", None),
        b"memcmp" | b"bcmp" => (compare_memory, "ippz", None),
        b"strchr" => (find_character, "ppi", None),
        b"strcpy" => (copy_string, "ppp", None),
        b"memcpy" => (bulk_operation, "pppz", Some(Intrinsic::MemCpy)),
        b"memmove" => (bulk_operation, "pppz", Some(Intrinsic::MemMove)),
        b"memset" => (bulk_operation, "ppiz", Some(Intrinsic::MemSet)),
        b"abs" | b"labs" | b"llabs" => (absolute_value, "ll", None),
        b"isdigit" => (is_digit, "ii", None),
        b"free" => (free_nothing, "vp", None),
        _ => {
            let (id, signature, sets_errno) = math_function(name, n.ty)?;
            (if sets_errno { math_with_errno } else { math }, signature, Some(id))
        }
    };
    require(library.is_called(r.view(), call, signature))?;
    require(name != b"strcpy" || library.may_add(r.view(), Intrinsic::MemCpy))?;
    let argument = |index: usize| call.args.get(index).copied().unwrap_or(Value::NULL);
    let arguments = Node { a: argument(0), b: argument(1), c: argument(2), intrinsic, ..*n };
    Some((rule(r, &arguments)?, "library_call"))
}

/// The intrinsic that computes the same, the function's signature, and whether the function may set `errno`.
fn math_function(name: &[u8], ty: Type) -> Option<(Intrinsic, &'static str, bool)> {
    use Intrinsic::*;
    let stem = match ty {
        Type::FLOAT => name.strip_suffix(b"f")?,
        Type::DOUBLE => name,
        _ => return None,
    };
    let named = |ids: &[Intrinsic]| ids.iter().copied().find(|id| id.keyword().as_bytes() == stem);
    Some(match stem {
        b"fmin" => (MinNum, "fff", false),
        b"fmax" => (MaxNum, "fff", false),
        b"copysign" => (CopySign, "fff", false),
        b"pow" => (Pow, "fff", true),
        _ => match named(&[FAbs, Floor, Ceil, Trunc, Rint, NearbyInt, Round]) {
            Some(id) => (id, "ff", false),
            None => (named(&[Sqrt, Sin, Cos, Tan, Exp, Exp2, Log, Log2, Log10])?, "ff", true),
        },
    })
}

fn math(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let count = r.call(n.inst)?.args.len();
    let result = r.intrinsic(n.intrinsic?, &[n.a, n.b][..count]);
    r.set_flags(result.as_inst()?, n.flags);
    Some(result)
}

/// Such a function is its intrinsic if the call is declared to touch no memory. It also folds on constants whose
/// result is an ordinary number, as nothing has gone wrong then.
fn math_with_errno(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let call = r.call(n.inst)?;
    if call.memory() == MemoryEffects::NONE {
        return math(r, n);
    }
    let operands: Vec<Value> = [n.intrinsic?.into()].into_iter().chain(call.args.iter().copied()).collect();
    let result = r.fold(n.op, Flags::empty(), n.ty, &operands)?;
    let magnitude = float_constant(r, result).map(Float::to_f64)?.ok()?.abs();
    (f64::from(f32::MIN_POSITIVE)..f64::INFINITY).contains(&magnitude).then_some(result)
}

fn string_length(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let cx = r.cx;
    let length = |pointer| constant_string(cx, pointer).map(|text| cx.int(n.ty, text.len() as i64));
    if let Some((Op::Select, &[condition, if_true, if_false])) = r.def(n.a) {
        return Some(r.select(condition, length(if_true)?, length(if_false)?));
    }
    length(n.a)
}

fn load_byte(r: &mut Rewriter, n: &Node, pointer: Value) -> Value {
    let byte = r.before(n.inst).load(Type::I8, pointer, Align::ONE);
    r.resize(byte, n.ty, false)
}

fn compare_first_bytes(r: &mut Rewriter, n: &Node) -> Value {
    let (lhs, rhs) = (load_byte(r, n, n.a), load_byte(r, n, n.b));
    r.binary_with(BinOp::Sub, Flags::NSW, lhs, rhs)
}

fn compare_strings(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let cx = r.cx;
    let limit = if n.c == Value::NULL { usize::MAX } else { cx.as_u64(n.c)?.try_into().ok()? };
    let text = |pointer| constant_string(cx, pointer).map(|text| &text[..text.len().min(limit)]);
    match (text(n.a), text(n.b)) {
        _ if n.a == n.b || limit == 0 => Some(cx.zero(n.ty)),
        (Some(lhs), Some(rhs)) => Some(cx.int(n.ty, lhs.cmp(rhs) as i64)),
        (Some([]), _) | (_, Some([])) => Some(compare_first_bytes(r, n)),
        _ => (limit == 1).then(|| compare_first_bytes(r, n)),
    }
}

/// Beside constants, this expands a comparison of one word whose result is only tested against zero.
fn compare_memory(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let cx = r.cx;
    if n.a == n.b || cx.is_zero(n.c) {
        return Some(cx.zero(n.ty));
    }
    let len = usize::try_from(cx.as_u64(n.c)?).ok()?;
    let bytes = |pointer| constant_bytes(cx, pointer)?.get(..len);
    if let Some((lhs, rhs)) = bytes(n.a).zip(bytes(n.b)) {
        return Some(cx.int(n.ty, lhs.cmp(rhs) as i64));
    } else if len == 1 {
        return Some(compare_first_bytes(r, n));
    }
    let tests_zero = |user: llathe_ir::Inst| {
        r.match_icmp(user.into()).is_some_and(|(predicate, _, bound)| predicate.is_equality() && cx.is_zero(bound))
    };
    require(matches!(len, 2 | 4 | 8) && r.users(n.inst).all(tests_zero))?;
    let [lhs, rhs] = [n.a, n.b].map(|pointer| r.before(n.inst).load(Type::int(8 * len as u32), pointer, Align::ONE));
    let differs = r.icmp(IntPredicate::Ne, lhs, rhs);
    Some(r.resize(differs, n.ty, false))
}

fn find_character(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (text, wanted) = (constant_string(r.cx, n.a)?, r.imm(n.b)? as u8);
    let position = text.iter().chain(&[0]).position(|&byte| byte == wanted);
    Some(position.map_or(Value::NULL, |offset| r.before(n.inst).field_address(n.a, offset as u64)))
}

fn copy_string(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let len = r.cx.int(r.cx.index_type(n.ty), constant_string(r.cx, n.b)?.len() as i64 + 1);
    r.before(n.inst).bulk_memory(Intrinsic::MemCpy, n.a, n.b, len, &[]);
    Some(n.a)
}

fn bulk_operation(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let id = n.intrinsic?;
    let source = if id.is_fill() { r.resize(n.b, Type::I8, false) } else { n.b };
    r.before(n.inst).bulk_memory(id, n.a, source, n.c, &[]);
    Some(n.a)
}

fn absolute_value(r: &mut Rewriter, n: &Node) -> Option<Value> {
    (r.type_of(n.a) == n.ty).then(|| r.intrinsic(Intrinsic::Abs, &[n.a, Value::TRUE]))
}

fn is_digit(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let distance = r.binary_imm(BinOp::Sub, Flags::empty(), n.a, b'0'.into());
    let holds = r.icmp_imm(IntPredicate::Ult, distance, 10);
    Some(r.resize(holds, n.ty, false))
}

fn free_nothing(r: &mut Rewriter, n: &Node) -> Option<Value> {
    (n.a == Value::NULL).then(|| r.remove())
}
