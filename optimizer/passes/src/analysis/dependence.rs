//! Dependence analysis: whether two accesses of a loop can touch the same byte, and how many iterations apart.

use llathe_ir::Function;

use super::alias::Aliases;
use super::scev::{AddRec, ScalarEvolution};
use crate::loops::memory::{LoopMemory, PlainAccess};

/// An access, with how its address moves if that is by a fixed step.
#[derive(Clone)]
pub(crate) struct MemRef {
    pub access: PlainAccess,
    pub address: Option<AddRec>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dependence {
    None,
    /// They can meet only where the first runs from `least` to `most` iterations after the second.
    Distance {
        least: i64,
        most: i64,
    },
    Unknown,
}

impl MemRef {
    pub(crate) fn of(f: Function<'_>, scev: &mut ScalarEvolution<'_>, access: PlainAccess) -> Self {
        Self { access, address: scev.of(f, access.pointer) }
    }

    /// The bytes from one iteration's address to the next, if that is a constant.
    pub(crate) fn stride(&self) -> Option<i64> {
        self.address.as_ref()?.step.as_constant()
    }

    /// Whether the two may reach the same object, in whichever iterations.
    pub(crate) fn may_share_object(
        &self,
        f: Function<'_>,
        other: &Self,
        memory: &LoopMemory,
        aliases: &mut Aliases,
    ) -> bool {
        let [first, second] = [self, other].map(|it| memory.object(f, it.access.inst, it.access.pointer));
        aliases.may_alias(f, &first, &second)
    }

    /// `limit` is the most times that the loop's backedge is taken.
    pub(crate) fn dependence(
        &self,
        f: Function<'_>,
        other: &Self,
        limit: Option<u64>,
        memory: &LoopMemory,
        aliases: &mut Aliases,
    ) -> Dependence {
        if !self.may_share_object(f, other, memory, aliases) {
            return Dependence::None;
        }
        let addresses = self.address.as_ref().zip(other.address.as_ref());
        let Some((gap, stride)) = addresses.and_then(|(a, b)| a.distance_to(b)).zip(self.stride()) else {
            return Dependence::Unknown;
        };
        // They overlap if `distance * stride` lies strictly between these.
        let (low, high) =
            (i128::from(gap) - i128::from(self.access.size), i128::from(gap) + i128::from(other.access.size));
        let (low, high) = if stride < 0 { (-high, -low) } else { (low, high) };
        let (reach, stride) = (i128::from(limit.unwrap_or(u64::MAX).min(i64::MAX as u64)), i128::from(stride).abs());
        let (least, most) = match stride {
            0 if low < 0 && high > 0 => (-reach, reach),
            0 => return Dependence::None,
            _ => ((low.div_euclid(stride) + 1).max(-reach), (high - 1).div_euclid(stride).min(reach)),
        };
        if least > most { Dependence::None } else { Dependence::Distance { least: least as i64, most: most as i64 } }
    }
}
