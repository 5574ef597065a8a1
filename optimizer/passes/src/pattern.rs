//! What peephole rules are written with: a snapshot of an instruction, matchers, and the table that names the rules.
//!
//! An integer constant is matched as a `u128`, so that a rule covers scalars and splats of up to 128 bits alike.

use std::ops::Deref;

use llathe_ir::{
    ApInt, BinOp, Body, CastOp, Context, Flags, Function, FunctionRef, Inst, IntPredicate, Intrinsic, Op, Type, Value,
    fold,
};

use crate::analysis::known_bits::{KnownBits, low_mask};

/// An instruction as a rule sees it. A constant operand that may go on either side is always `b`.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub(crate) inst: Inst,
    pub(crate) op: Op,
    pub(crate) intrinsic: Option<Intrinsic>,
    pub(crate) ty: Type,
    pub(crate) flags: Flags,
    /// The first three operands, or arguments of an intrinsic. Missing ones are `null`.
    pub(crate) a: Value,
    pub(crate) b: Value,
    pub(crate) c: Value,
}

impl Node {
    #[inline]
    pub(crate) fn new(body: &Body, inst: Inst) -> Self {
        let (op, ty, flags) = (body.op(inst), body.result_type(inst), body.flags(inst));
        let [a, b, c] = first_three(body.operands(inst));
        // A callee is a constant too, so most instructions need neither step.
        if a.is_const() { Self::normalized(body, inst) } else { Self { inst, op, intrinsic: None, ty, flags, a, b, c } }
    }

    /// Drops the callee of an intrinsic, and moves a constant to the right.
    #[inline(never)]
    fn normalized(body: &Body, inst: Inst) -> Self {
        let (mut op, intrinsic) = (body.op(inst), body.intrinsic(inst));
        let [mut a, mut b, c] = first_three(&body.operands(inst)[usize::from(intrinsic.is_some())..]);
        if a.is_const()
            && !b.is_const()
            && let Some(swapped) = with_operands_swapped(op, intrinsic)
        {
            (op, a, b) = (swapped, b, a);
        }
        Self { inst, op, intrinsic, ty: body.result_type(inst), flags: body.flags(inst), a, b, c }
    }

    pub(crate) fn value(&self) -> Value {
        self.inst.into()
    }

    pub(crate) fn has(&self, flags: Flags) -> bool {
        self.flags.contains(flags)
    }

    pub(crate) fn is(&self, op: BinOp) -> bool {
        matches!(self.op, Op::Binary(found) if found == op)
    }

    pub(crate) fn operator(&self) -> Option<BinOp> {
        if let Op::Binary(op) = self.op { Some(op) } else { None }
    }

    pub(crate) fn predicate(&self) -> Option<IntPredicate> {
        if let Op::ICmp(predicate) = self.op { Some(predicate) } else { None }
    }

    /// The two operands in both orders.
    pub(crate) fn orders(&self) -> [(Value, Value); 2] {
        [(self.a, self.b), (self.b, self.a)]
    }

    /// The operand beside `known`, if that is one of the two.
    pub(crate) fn other(&self, known: Value) -> Option<Value> {
        if self.a == known { Some(self.b) } else { (self.b == known).then_some(self.a) }
    }

    /// The operand that two commutative operations share, then the other operand of each.
    pub(crate) fn shared_with(&self, other: &Self) -> Option<(Value, Value, Value)> {
        self.orders().into_iter().find_map(|(shared, rest)| Some((shared, rest, other.other(shared)?)))
    }

    /// The predicate of this `icmp` as a comparison of `lhs` with `rhs`, if those are its operands.
    pub(crate) fn predicate_on(&self, lhs: Value, rhs: Value) -> Option<IntPredicate> {
        let predicate = self.predicate()?;
        if (self.a, self.b) == (lhs, rhs) {
            Some(predicate)
        } else {
            ((self.b, self.a) == (lhs, rhs)).then(|| predicate.swapped())
        }
    }

    /// `And` or `Or` with its operands, also in the form of a `select`, which keeps poison in the second from spreading.
    pub(crate) fn as_logic(&self) -> Option<(BinOp, Value, Value)> {
        match self.op {
            Op::Binary(op @ (BinOp::And | BinOp::Or)) if self.ty == Type::I1 => Some((op, self.a, self.b)),
            Op::Select if self.c == Value::FALSE => Some((BinOp::And, self.a, self.b)),
            Op::Select if self.b == Value::TRUE => Some((BinOp::Or, self.a, self.c)),
            _ => None,
        }
    }
}

#[inline]
fn first_three(operands: &[Value]) -> [Value; 3] {
    match *operands {
        [a, b] => [a, b, Value::NULL],
        [a] => [a, Value::NULL, Value::NULL],
        [a, b, c, ..] => [a, b, c],
        [] => [Value::NULL; 3],
    }
}

fn with_operands_swapped(op: Op, intrinsic: Option<Intrinsic>) -> Option<Op> {
    match op {
        Op::Binary(operator) => operator.is_commutative().then_some(op),
        Op::ICmp(predicate) => Some(Op::ICmp(predicate.swapped())),
        Op::FCmp(predicate) => Some(Op::FCmp(predicate.swapped())),
        _ => intrinsic?.is_commutative().then_some(op),
    }
}

/// The comparison that holds when a minimum or maximum is its first argument.
pub(crate) fn extremum_predicate(id: Intrinsic) -> Option<IntPredicate> {
    match id {
        Intrinsic::SMin => Some(IntPredicate::Sle),
        Intrinsic::SMax => Some(IntPredicate::Sge),
        Intrinsic::UMin => Some(IntPredicate::Ule),
        Intrinsic::UMax => Some(IntPredicate::Uge),
        _ => None,
    }
}

/// The outcomes that satisfy a predicate, as bits: equal 1, greater 2, less 4.
pub(crate) fn outcomes(predicate: IntPredicate) -> u8 {
    [1, 6, 2, 3, 4, 5, 2, 3, 4, 5][predicate as usize]
}

/// The predicate with these [`outcomes`], or the constant result if they are none or all.
pub(crate) fn predicate_with(bits: u8, signed: bool) -> Result<IntPredicate, bool> {
    let fits = |&found: &IntPredicate| outcomes(found) == bits && (found.is_equality() || found.is_signed() == signed);
    IntPredicate::ALL.iter().copied().find(fits).ok_or(bits != 0)
}

/// Whether the [`outcomes`] of two predicates speak of the same order.
pub(crate) fn share_an_order(first: IntPredicate, second: IntPredicate) -> bool {
    first.is_equality() || second.is_equality() || first.is_signed() == second.is_signed()
}

/// `Some` if the condition holds, for leaving a rule with `?`.
pub(crate) fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// The flag that promises no wrap for one signedness.
pub(crate) fn no_wrap(signed: bool) -> Flags {
    if signed { Flags::NSW } else { Flags::NUW }
}

/// Matchers and constants, on a function or its editor.
pub(crate) trait Match {
    fn function(&self) -> Function<'_>;

    #[inline]
    fn node(&self, value: Value) -> Option<Node> {
        value.as_inst().map(|inst| Node::new(self.function().body(), inst))
    }

    /// The instruction that `value` is, if it dies with its one user.
    fn single_use(&self, value: Value) -> Option<Node> {
        self.node(value).filter(|_| self.function().has_one_use(value))
    }

    #[inline]
    fn binary_node(&self, value: Value, op: BinOp) -> Option<Node> {
        require(matches!(self.function().op(value.as_inst()?), Op::Binary(found) if found == op))?;
        self.node(value)
    }

    /// `x` and `C` of `x op C`.
    fn with_imm(&self, value: Value, op: BinOp) -> Option<(Value, u128)> {
        let node = self.binary_node(value, op)?;
        Some((node.a, self.imm(node.b)?))
    }

    /// `x` of `~x`.
    fn not_of(&self, value: Value) -> Option<Value> {
        self.binary_node(value, BinOp::Xor).filter(|node| self.is_all_ones(node.b)).map(|node| node.a)
    }

    /// `x` of `0 - x`.
    fn negation_of(&self, value: Value) -> Option<Value> {
        self.binary_node(value, BinOp::Sub).filter(|node| self.imm(node.a) == Some(0)).map(|node| node.b)
    }

    /// The source of a `zext` or `sext`, and whether it is the latter.
    fn extension_of(&self, value: Value) -> Option<(Value, bool)> {
        match self.function().def(value)? {
            (Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)), &[source]) => Some((source, op == CastOp::SExt)),
            _ => None,
        }
    }

    /// The width of an integer or of the lanes of a vector of integers, if it is at most 128.
    #[inline]
    fn width(&self, value: Value) -> Option<u32> {
        let f = self.function();
        f.cx.scalar_type(f.type_of(value)).int_width().filter(|&width| width <= KnownBits::MAX_WIDTH)
    }

    /// The unsigned value of an integer constant or splat of at most 128 bits.
    #[inline]
    fn imm(&self, value: Value) -> Option<u128> {
        require(value.is_const())?;
        match value.as_small_int() {
            Some((width @ ..=64, signed)) => Some((signed as u64 & u64::MAX >> (64 - width)).into()),
            _ => large_imm(self.function().cx, value),
        }
    }

    /// A constant shift amount that is below the width.
    fn shift_amount(&self, value: Value) -> Option<u32> {
        let amount = self.imm(value)?;
        (amount < self.width(value)?.into()).then_some(amount as u32)
    }

    fn is_all_ones(&self, value: Value) -> bool {
        self.imm(value).is_some_and(|bits| Some(bits) == self.width(value).map(low_mask))
    }

    /// The constant of an integer or integer vector type with the low bits of `bits` in each lane.
    fn int(&self, ty: Type, bits: u128) -> Value {
        let cx = self.function().cx;
        let width = cx.scalar_type(ty).int_width().expect("the type holds integers");
        cx.splat(ty, cx.ap_int(ApInt::from_u128(width, bits)))
    }

    /// `lhs op rhs` for constants, unless that is poison, as when it breaks `flags`.
    fn folded(&self, op: BinOp, flags: Flags, lhs: Value, rhs: Value) -> Option<Value> {
        let f = self.function();
        let result = f.fold(Op::Binary(op), flags, f.type_of(lhs), &[lhs, rhs])?;
        fold::is_well_defined(f.cx, result).then_some(result)
    }

    /// The constant of type `narrow` that extends to `value`.
    fn narrowed(&self, value: Value, narrow: Type, signed: bool) -> Option<Value> {
        let cx = self.function().cx;
        self.imm(value)?;
        let result = fold::operation(cx, Op::Cast(CastOp::Trunc), no_wrap(signed), narrow, &[value])?;
        (!cx.is_poison(result)).then_some(result)
    }
}

fn large_imm(cx: &Context, value: Value) -> Option<u128> {
    let int = cx.as_int(value).or_else(|| cx.as_int(cx.splat_value(value)?))?;
    (int.width() <= KnownBits::MAX_WIDTH).then(|| int.low_u128())
}

impl<B: Deref<Target = Body>> Match for FunctionRef<'_, B> {
    #[inline]
    fn function(&self) -> Function<'_> {
        self.view()
    }
}

/// What a rule gave, and the rule's name.
pub(crate) type Fired = (Value, &'static str);

/// Defines `apply`, which tries in order the rules of the first row that fits a node, and `RULES`, their names.
macro_rules! rule_table {
    ($subject:ty, $node:ident; $($op:pat $(if $guard:expr)? => [$($module:ident::$rule:ident),* $(,)?],)*) => {
        fn apply(subject: $subject, $node: &$crate::pattern::Node) -> Option<$crate::pattern::Fired> {
            match $node.op {
                $($op $(if $guard)? => {
                    $(if let Some(value) = $module::$rule(subject, $node) {
                        return Some((value, stringify!($rule)));
                    })*
                    None
                })*
                _ => None,
            }
        }

        #[cfg(test)]
        pub(crate) const RULES: &[&str] = &[$($(stringify!($rule),)*)*];
    };
}

pub(crate) use rule_table;
