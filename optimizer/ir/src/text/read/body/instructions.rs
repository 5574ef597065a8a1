//! Picks the rule for an instruction, and reads those that belong to no larger group.

use super::BodyParser;
use crate::text::read::typing::{OperandReader, shared_operation};
use crate::text::read::{Parsed, error_at};
use crate::{Block, Flags, Op, TailKind, Type};

impl<'a> BodyParser<'_, 'a, '_> {
    /// Reads the operands and flags, and gives the operation and its type; `None` if it has become a debug record.
    #[inline(always)]
    pub(super) fn instruction(&mut self, block: Block) -> Parsed<Option<(Op, Type)>> {
        let at = self.pos;
        let word = self.opcode();
        let void = |op| (op, Type::VOID);
        Ok(Some(match word {
            b"load" => self.load()?,
            b"store" => void(self.store()?),
            b"br" => void(self.branch()?),
            b"call" => return self.call(None, block),
            b"alloca" => self.alloca()?,
            b"phi" => (Op::Phi, self.phi()?),
            b"ret" => void(self.ret()?),
            _ => match shared_operation(word) {
                Some(op) => self.shared_instruction(op)?,
                None => return self.rare_instruction(at, word, block),
            },
        }))
    }

    /// The next word. The commonest are matched whole, which is faster than finding where they end.
    #[inline(always)]
    fn opcode(&mut self) -> &'a [u8] {
        if self.eat_exactly(b"load ") {
            b"load"
        } else if self.eat_exactly(b"store ") {
            b"store"
        } else if self.eat_exactly(b"br ") {
            b"br"
        } else if self.eat_exactly(b"call ") {
            b"call"
        } else if self.eat_exactly(b"getelementptr ") {
            b"getelementptr"
        } else {
            self.word()
        }
    }

    #[inline(never)]
    fn shared_instruction(&mut self, mut op: Op) -> Parsed<(Op, Type)> {
        let at = self.pos;
        (op, self.flags) = self.modifiers(op)?;
        let ty = self.operation(&mut op)?;
        if matches!(op, Op::Select) {
            self.check_fast_math(at, self.flags, ty)?;
        }
        Ok((op, ty))
    }

    #[inline(never)]
    fn rare_instruction(&mut self, at: usize, word: &[u8], block: Block) -> Parsed<Option<(Op, Type)>> {
        if let Some(tail) = TailKind::from_keyword(word) {
            self.expect_word("call")?;
            return self.call(Some(tail), block);
        }
        let void = |op| (op, Type::VOID);
        Ok(Some(match word {
            b"switch" => void(self.switch()?),
            b"unreachable" => void(Op::Unreachable),
            b"invoke" => self.invoke()?,
            b"callbr" => self.call_br()?,
            b"indirectbr" => void(self.indirect_branch()?),
            b"resume" => void(self.operand().map(|_| Op::Resume)?),
            b"freeze" => (Op::Freeze, self.operand()?.ty),
            b"fence" => void(self.fence()?),
            b"cmpxchg" => self.compare_exchange()?,
            b"atomicrmw" => self.atomic_rmw()?,
            b"va_arg" => {
                self.operand()?;
                self.expect(b',')?;
                (Op::VaArg, self.value_type()?)
            }
            b"landingpad" => self.landing_pad()?,
            b"catchpad" => self.funclet_pad(Op::CatchPad)?,
            b"cleanuppad" => self.funclet_pad(Op::CleanupPad)?,
            b"catchswitch" => (self.catch_switch()?, Type::TOKEN),
            b"catchret" => void(self.catch_return()?),
            b"cleanupret" => void(self.cleanup_return()?),
            _ => {
                self.pos = at;
                if self.peek() == b'}' || matches!(self.label(), Ok(Some(_))) {
                    return error_at(at, "the block before this must end with a terminator such as `br` or `ret`");
                }
                self.pos = at;
                return self.expected("an instruction");
            }
        }))
    }

    /// A value without its type, which becomes the next operand.
    #[inline]
    pub(super) fn untyped_operand(&mut self, ty: Type) -> Parsed<()> {
        let value = self.value(ty)?;
        self.operands.push(value);
        Ok(())
    }

    fn phi(&mut self) -> Parsed<Type> {
        let at = self.pos;
        self.flags = self.parser.flags(Flags::FAST);
        let ty = self.element_type()?;
        self.check_fast_math(at, self.flags, ty)?;
        let mut has_more = self.peek() == b'[';
        while has_more {
            self.expect(b'[')?;
            self.untyped_operand(ty)?;
            self.expect(b',')?;
            self.block_name()?;
            self.expect(b']')?;
            has_more = self.eat_comma();
        }
        Ok(ty)
    }
}
