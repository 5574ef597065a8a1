//! The few functions of the C library whose meaning the prover knows.

use llathe_ir::{AttrKind, Call, Flags, Inst, Intrinsic, Type};
use llathe_passes::forbids_builtin;

use super::control::Frame;
use super::{Execution, Policy, Result, Scalars};
use crate::meaning::Operation;
use crate::terms::{Role, Scalar, Term};

/// The most bytes of which a comparison is followed.
const MAX_COMPARED: u64 = 32;

impl<'a> Execution<'a, '_> {
    /// The name and parameter types of the callee, if that can only be the C library's.
    fn routine(&self, frame: &Frame<'a>, call: &Call<'_>) -> Option<(&'a [u8], &'a [Type])> {
        let (cx, data) = (self.cx, self.cx.global(call.function()?));
        let opts_out = |attrs| forbids_builtin(cx, attrs, cx.bytes(data.name()));
        let is_own = call.has_attr(AttrKind::NoBuiltin) || opts_out(cx.function_attrs(frame.attrs));
        let is_plain = data.is_declaration()
            && call.info.bundles.is_empty()
            && data.as_function()?.convention == call.info.convention;
        (is_plain && !is_own).then(|| (cx.bytes(data.name()), &cx.signature(data.value_type).params[..]))
    }

    pub(super) fn library_call(
        &mut self,
        frame: &Frame<'a>,
        inst: Inst,
        call: &Call<'_>,
        args: &[Scalars],
    ) -> Result<Option<Scalars>> {
        let ty = frame.f.result_type(inst);
        let result = match self.routine(frame, call) {
            Some((b"abs" | b"labs" | b"llabs", &[int])) if int == ty && int.is_int() => self.scalar(
                Operation::Intrinsic(Intrinsic::Abs),
                Flags::empty(),
                [ty; 2],
                &mut [args[0][0], Scalar::defined(Term::TRUE)],
            )?,
            Some((b"ffs" | b"ffsl" | b"ffsll", &[int])) if ty == Type::I32 && int.int_width() >= Some(32) => {
                let (x, t) = (args[0][0], &mut self.terms);
                let reversed = t.reverse(x.bits, 1);
                let zeros = t.leading_zeros(reversed);
                let (position, is_zero) = (t.truncate(zeros, 32), t.is(x.bits, 0));
                let (zero, position) = (t.int(32, 0), t.offset(position, 1));
                Scalar::new(t.ite(is_zero, zero, position), x.poison)
            }
            Some((b"memcmp", &[Type::PTR, Type::PTR, int])) if ty == Type::I32 && int.is_int() => {
                let len = self
                    .terms
                    .value(args[2][0].bits)
                    .and_then(|it| it.to_u64())
                    .filter(|_| args[2][0].poison == Term::FALSE);
                let Some(len @ ..=MAX_COMPARED) = len else { return Ok(None) };
                self.compare_bytes(frame, inst, [args[0][0], args[1][0]], len)?
            }
            _ => return Ok(None),
        };
        Ok(Some([result].into()))
    }

    fn compare_bytes(&mut self, frame: &Frame<'a>, inst: Inst, pointers: [Scalar; 2], len: u64) -> Result<Scalar> {
        let mut result = Scalar::defined(self.terms.int(32, 0));
        if len == 0 {
            return Ok(result);
        }
        let (size, mut sides) = (self.size(len)?, Vec::new());
        for pointer in pointers {
            let location = self.locate(frame, inst, pointer, size, 1, false)?;
            sides.push(self.load(&location, self.cx.array_type(Type::I8, len))?);
        }
        // Each byte is one use, as in code that compares them itself, whatever the policy.
        let shares_samples = std::mem::replace(&mut self.terms.shares_samples, false);
        for (&a, &b) in sides[0].iter().zip(&sides[1]).rev() {
            let t = &mut self.terms;
            let mut bytes = [a, b];
            t.separate(&mut bytes);
            let ([a, b], poison) = (bytes.map(|it| t.resize(it.bits, 32, false)), t.any(bytes.map(|it| it.poison)));
            let (differs, difference) = (t.ne(a, b), Scalar::defined(t.sub(a, b)));
            result = t.choose(differs, difference, result);
            result.poison = t.or(result.poison, poison);
        }
        self.terms.shares_samples = shares_samples;
        let (choice, policy, t) = (self.choice(0, &pointers), self.policy(), &mut self.terms);
        // Only the sign of the result is defined. The old version may pick the difference, or else one.
        let (is_negative, is_zero, zero) = (t.sign(result.bits), t.is(result.bits, 0), t.int(32, 0));
        let size = if policy == Policy::Mirror { t.variable(Role::Magnitude.at(choice), 31) } else { t.int(31, 0) };
        let (inverted, is_none, one) = (t.not(size), t.is(size, 0), t.int(31, 1));
        let positive = t.ite(is_none, one, size);
        let low = t.ite(is_negative, inverted, positive);
        let any = t.concat(&[low, is_negative]);
        Ok(if policy == Policy::KeepBits { result } else { Scalar { bits: t.ite(is_zero, zero, any), ..result } })
    }

    /// What is known of the block that `malloc` has returned, unless that is null.
    pub(super) fn describe_allocation(
        &mut self,
        frame: &Frame<'a>,
        call: &Call<'_>,
        args: &[Scalars],
        result: &[Scalar],
    ) -> Result<()> {
        let (Some((b"malloc", &[int])), &[block]) = (self.routine(frame, call), result) else { return Ok(()) };
        if self.side == super::Side::After
            || int.int_width() != Some(self.pointer_bits())
            || block.object == Term::NO_OBJECT
        {
            return Ok(());
        }
        let (wanted, block) = (self.definite(args[0][0])?.bits, self.definite(block)?);
        // A block is aligned for whatever fits in it, and no target aligns its widest scalar to less than this.
        let align = self.terms.value(wanted).and_then(|it| it.to_u64()).map_or(1, |size| 1 << size.clamp(1, 8).ilog2());
        let (base, size) = self.extent(block.object);
        let facts = [
            self.terms.eq(base, block.bits),
            self.terms.eq(size, wanted),
            self.is_aligned(block.bits, align),
            self.is_writable(block.object),
            self.exists(block.object),
        ];
        let (is_block, is_null) = (self.terms.all(facts), self.terms.is(block.bits, 0));
        self.ground(block.object);
        let holds = self.terms.or(is_null, is_block);
        self.require(holds)
    }
}
