//! Partial knowledge of an integer's bits, and how each operation passes it on.

use llathe_ir::BinOp;

/// The value with the lowest `count` bits set.
#[inline]
pub(crate) fn low_mask(count: u32) -> u128 {
    // A shift of 128 bits takes a dozen instructions.
    static MASKS: [u128; 129] = {
        let (mut masks, mut count) = ([0; 129], 1);
        while count < masks.len() {
            masks[count] = masks[count - 1] << 1 | 1;
            count += 1;
        }
        masks
    };
    MASKS[count.min(128) as usize]
}

/// The bits that are known to be clear and those known to be set, in an integer of at most 128 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KnownBits {
    pub(crate) zeros: u128,
    pub(crate) ones: u128,
    pub(crate) width: u32,
}

impl KnownBits {
    /// The widest integer that can be described.
    pub(crate) const MAX_WIDTH: u32 = 128;

    pub(crate) fn unknown(width: u32) -> Self {
        Self { zeros: 0, ones: 0, width }
    }

    pub(crate) fn constant(width: u32, value: u128) -> Self {
        Self::new(width, !value, value)
    }

    pub(crate) fn new(width: u32, zeros: u128, ones: u128) -> Self {
        Self { zeros: zeros & low_mask(width), ones: ones & low_mask(width), width }
    }

    /// What holds for every unsigned value from `min` to `max`: their common high bits.
    pub(crate) fn between(width: u32, min: u128, max: u128) -> Self {
        let common = !low_mask(128 - (min ^ max).leading_zeros());
        Self::new(width, !min & common, min & common)
    }

    pub(crate) fn mask(self) -> u128 {
        low_mask(self.width)
    }

    pub(crate) fn sign_bit(self) -> u128 {
        1 << (self.width - 1)
    }

    pub(crate) fn is_unknown(self) -> bool {
        self.zeros | self.ones == 0
    }

    pub(crate) fn as_constant(self) -> Option<u128> {
        (self.zeros | self.ones == self.mask()).then_some(self.ones)
    }

    /// The greatest unsigned value, which has every bit that may be set. The least is `ones`.
    pub(crate) fn max(self) -> u128 {
        !self.zeros & self.mask()
    }

    pub(crate) fn is_non_negative(self) -> bool {
        self.zeros & self.sign_bit() != 0
    }

    pub(crate) fn is_negative(self) -> bool {
        self.ones & self.sign_bit() != 0
    }

    pub(crate) fn leading_zeros(self) -> u32 {
        (self.zeros << (128 - self.width)).leading_ones()
    }

    pub(crate) fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// How many high bits are known to equal the sign bit, itself included.
    pub(crate) fn sign_bits(self) -> u32 {
        self.leading_zeros().max(self.not().leading_zeros()).max(1)
    }

    /// What holds for a value that is one of the two.
    pub(crate) fn either(self, other: Self) -> Self {
        Self { zeros: self.zeros & other.zeros, ones: self.ones & other.ones, ..self }
    }

    /// What holds for a value that both describe. They only contradict each other for poison, where anything holds.
    pub(crate) fn both(self, other: Self) -> Self {
        let zeros = self.zeros | other.zeros;
        Self { zeros, ones: (self.ones | other.ones) & !zeros, ..self }
    }

    pub(crate) fn not(self) -> Self {
        Self { zeros: self.ones, ones: self.zeros, ..self }
    }

    /// Moves the bits of both masks in the same way.
    pub(crate) fn permute(self, move_bits: impl Fn(u128) -> u128) -> Self {
        Self::new(self.width, move_bits(self.zeros), move_bits(self.ones))
    }

    /// Truncates or extends, with the sign if `signed`.
    pub(crate) fn resize(self, width: u32, signed: bool) -> Self {
        let fill = |known: bool| if known { !self.mask() } else { 0 };
        let zeros = self.zeros | fill(!signed || self.is_non_negative());
        Self::new(width, zeros, self.ones | fill(signed && self.is_negative()))
    }

    /// The bits of a binary operation's result, unless that is poison or undefined.
    pub(crate) fn binary(self, op: BinOp, rhs: Self) -> Self {
        let width = self.width;
        match op {
            BinOp::And => Self { zeros: self.zeros | rhs.zeros, ones: self.ones & rhs.ones, width },
            BinOp::Or => Self { zeros: self.zeros & rhs.zeros, ones: self.ones | rhs.ones, width },
            BinOp::Xor => Self {
                zeros: self.zeros & rhs.zeros | self.ones & rhs.ones,
                ones: self.zeros & rhs.ones | self.ones & rhs.zeros,
                width,
            },
            BinOp::Add => self.add(rhs, 0),
            BinOp::Sub => self.add(rhs.not(), 1),
            BinOp::Mul => {
                let high = Self::between(width, 0, self.max().saturating_mul(rhs.max()).min(self.mask()));
                high.both(Self::new(width, low_mask(self.trailing_zeros() + rhs.trailing_zeros()), 0))
            }
            BinOp::Shl | BinOp::LShr | BinOp::AShr => self.shift(op, rhs),
            BinOp::UDiv => Self::between(width, 0, self.max() / rhs.ones.max(1)),
            BinOp::URem => Self::between(width, 0, self.max().min(rhs.max().saturating_sub(1))),
            BinOp::SDiv if self.is_non_negative() && rhs.is_non_negative() => self.binary(BinOp::UDiv, rhs),
            BinOp::SRem if self.is_non_negative() => Self::between(width, 0, self.max()),
            _ => Self::unknown(width),
        }
    }

    /// Carries grow with the operands, so one that is the same in the least and the greatest sum is known.
    fn add(self, rhs: Self, carry_in: u128) -> Self {
        let least = self.ones.wrapping_add(rhs.ones).wrapping_add(carry_in);
        let greatest = self.max().wrapping_add(rhs.max()).wrapping_add(carry_in);
        let known = (self.zeros | self.ones) & (rhs.zeros | rhs.ones) & !(least ^ greatest);
        Self::new(self.width, !least & known, least & known)
    }

    fn shift(self, op: BinOp, amount: Self) -> Self {
        let least = amount.ones.min(u128::from(self.width - 1)) as u32;
        // A shift by an unknown amount keeps only the run of equal bits on the side that it fills.
        let kept = match op {
            _ if amount.as_constant().is_some() => self,
            BinOp::Shl => Self::new(self.width, low_mask(self.trailing_zeros()), 0),
            BinOp::AShr if self.is_negative() => Self::between(self.width, self.ones, self.mask()),
            _ => Self::between(self.width, 0, self.max()),
        };
        if op == BinOp::Shl {
            return Self::new(self.width, kept.zeros << least | low_mask(least), kept.ones << least);
        }
        Self::new(self.width - least, kept.zeros >> least, kept.ones >> least).resize(self.width, op == BinOp::AShr)
    }
}
