//! The walk over a body: the shape of its blocks, then each instruction with the dominance of its operands.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use rustc_hash::FxHashMap;

use super::control::PhiEdge;
use super::operations::Operation;
use super::types::is_value_type;
use super::{Check, Checker, VerifyError};
use crate::graph::{Cfg, DomTree};
use crate::{Access, Attachments, Block, Const, Function, Inst, Md, Op, SourcePos, Type, Use, Value, ValueKind};

pub(super) struct BodyChecker<'c, 'a, 'f> {
    pub shared: &'c mut Checker<'a>,
    pub f: Function<'f>,
    /// The instruction that a fault is blamed on.
    current: Option<Inst>,
    /// The exception pad of each block that has one.
    pub pads: SecondaryMap<Block, PackedOption<Inst>>,
    /// The type that every `landingpad` and `resume` shares.
    pub exception_type: Option<Type>,
    pub phi_edges: SecondaryMap<Block, PhiEdge>,
    /// The number of edges into the block whose phis are being checked.
    pub edge_count: usize,
    /// Built on first need; unoptimized code seldom uses a value outside its block.
    dominators: Option<DomTree>,
    /// Whether the normal edge of an `invoke` is the only way into its target.
    sole_edges: FxHashMap<Inst, bool>,
    last_loc: Option<Md>,
}

pub(super) fn check(shared: &mut Checker<'_>, f: Function<'_>) -> Result<(), VerifyError> {
    let mut checker = BodyChecker {
        shared,
        f,
        current: None,
        pads: SecondaryMap::new(),
        exception_type: None,
        phi_edges: SecondaryMap::new(),
        edge_count: 0,
        dominators: None,
        sole_edges: FxHashMap::default(),
        last_loc: None,
    };
    checker.body().map_err(|fault| fault.in_function(f, checker.current.map_or(SourcePos::NONE, |inst| f.pos(inst))))
}

impl BodyChecker<'_, '_, '_> {
    fn body(&mut self) -> Check {
        let f = self.f;
        let params = f.params().map(|param| f.type_of(param));
        let agree = params.eq(f.cx.signature(f.global().value_type).params.iter().copied());
        require!(agree, "the parameters of the body differ from those in the function's type");
        require!(f.blocks().next().is_some(), "a definition needs at least one block");
        f.blocks().try_for_each(|block| self.block_shape(block))?;
        let mut types = Vec::new();
        for block in f.blocks() {
            let mut previous = None;
            for inst in f.block_insts(block) {
                self.current = Some(inst);
                if !self.is_plain_access(block, inst) {
                    self.position(block, inst, previous)?;
                    self.instruction(block, inst, &mut types)?;
                }
                self.annotations(inst)?;
                previous = Some(inst);
            }
        }
        Ok(())
    }

    /// Checks what the graph is built from, before anything walks it.
    fn block_shape(&mut self, block: Block) -> Check {
        let f = self.f;
        self.current = f.last_inst(block);
        let Some(last) = self.current.filter(|&last| f.op(last).is_terminator()) else {
            refuse!("{} does not end in a terminator such as `br` or `ret`", self.name(block));
        };
        let head = f.first_non_phi(block);
        if f.op(head).is_pad() {
            self.pads[block] = head.into();
        }
        self.target_layout(last)
    }

    #[inline]
    fn position(&mut self, block: Block, inst: Inst, previous: Option<Inst>) -> Check {
        let (f, op) = (self.f, self.f.op(inst));
        if op == Op::Phi || op.is_pad() {
            let follows_phis = previous.is_none_or(|previous| f.op(previous) == Op::Phi);
            require!(follows_phis, "only phis may stand before a `{}` in its block", op.keyword());
            if op == Op::Phi && previous.is_none() {
                self.count_edges(block)?;
            }
        }
        require!(!op.is_terminator() || f.next_inst(inst).is_none(), "`{}` must end its block", op.keyword());
        Ok(())
    }

    fn instruction(&mut self, block: Block, inst: Inst, types: &mut Vec<Type>) -> Check {
        let f = self.f;
        let (op, result, operands) = (f.op(inst), f.result_type(inst), f.operands(inst));
        if !result.is_scalar() && result != Type::VOID {
            self.shared.ty(result)?;
            require!(is_value_type(result), "`{}` cannot give a {}", op.keyword(), self.shared.show(result));
        }
        types.clear();
        for (index, &operand) in operands.iter().enumerate() {
            types.push(self.operand(block, op, Use { user: inst, index }, operand)?);
        }
        let it = Operation { op, result, operands, types };
        match op {
            Op::Load(_) | Op::Store(_) | Op::Alloca { .. } => self.shared.memory_operation(it)?,
            Op::Fence(..) | Op::CmpXchg { .. } | Op::AtomicRmw(..) | Op::VaArg => self.shared.memory_operation(it)?,
            Op::Call(info) | Op::Invoke(info) | Op::CallBr(info) => self.call(inst, info, it)?,
            Op::Phi => self.phi(block, inst, it)?,
            Op::Target { .. } => {}
            _ if op.is_pad() => self.pad(block, it)?,
            _ if op.is_terminator() => self.terminator(it)?,
            _ => self.shared.computation(it)?,
        }
        if op.is_terminator() {
            self.edges(inst)?;
        }
        self.shared.flags(op, result, f.flags(inst))
    }

    /// Whether `inst` is a load or store that is plainly right. Half of a front end's output is.
    #[inline]
    fn is_plain_access(&self, block: Block, inst: Inst) -> bool {
        let f = self.f;
        let type_at_hand = |value: Value| match value.as_inst() {
            Some(def) => {
                let home = f.is_placed(def).then(|| f.block_of(def))?;
                let is_above = || home == f.entry() && !f.op(def).is_terminator();
                (if home == block { f.comes_before(def, inst) } else { is_above() }).then(|| f.result_type(def))
            }
            None => value.as_small_int().map(|(width, _)| Type::int(width)),
        };
        let (access, pointer, ty) = match (f.op(inst), f.operands(inst)) {
            (Op::Load(access), &[pointer]) => (access, pointer, Some(f.result_type(inst))),
            (Op::Store(access), &[value, pointer]) if f.result_type(inst) == Type::VOID => {
                (access, pointer, type_at_hand(value))
            }
            _ => return false,
        };
        access == Access::plain(access.align)
            && f.flags(inst).is_empty()
            && ty.is_some_and(Type::is_scalar)
            && type_at_hand(pointer) == Some(Type::PTR)
    }

    #[inline]
    fn annotations(&mut self, inst: Inst) -> Check {
        let f = self.f;
        if let Some(loc) = f.loc(inst).filter(|&loc| Some(loc) != self.last_loc) {
            self.shared.location(loc)?;
            self.last_loc = Some(loc);
        }
        if f.attachments(inst) != Attachments::NONE {
            self.shared.attachments(f, inst)?;
        }
        if f.has_debug_records() {
            f.debug_records(inst).try_for_each(|record| self.shared.debug_record(f, f.op(inst), &record))?;
        }
        Ok(())
    }

    /// Checks that an operand exists and is available, and gives its type.
    #[inline]
    fn operand(&mut self, block: Block, op: Op, site: Use, value: Value) -> Check<Type> {
        let f = self.f;
        match value.kind() {
            ValueKind::Inst(def) => {
                require!(f.is_placed(def), "`{}` uses an instruction that is in no block", op.keyword());
                let is_local = op != Op::Phi && f.block_of(def) == block && f.comes_before(def, site.user);
                if !is_local {
                    self.dominance(block, def, site)?;
                }
                let ty = f.result_type(def);
                if !ty.is_scalar() {
                    require!(ty != Type::VOID, "`{}` uses an instruction that gives no value", op.keyword());
                    self.shared.ty(ty)?;
                }
                Ok(ty)
            }
            ValueKind::Param(index) => {
                require!((index as usize) < f.param_count(), "the function has no parameter {index}");
                Ok(f.type_of(value))
            }
            ValueKind::Block(target) => {
                require!(f.has_block(target), "`{}` names a block that is not in the function", op.keyword());
                require!(op == Op::Phi || op.is_terminator(), "`{}` cannot take a label", op.keyword());
                Ok(Type::LABEL)
            }
            ValueKind::Const if site.index == 0 && op.call_info().is_some() => self.constant_callee(value),
            ValueKind::Const => self.shared.constant(value),
        }
    }

    fn constant_callee(&mut self, callee: Value) -> Check<Type> {
        match self.f.cx.constant(callee) {
            Some(Const::Global(id)) => self.shared.existing_global(id)?,
            Some(Const::Intrinsic(_) | Const::Asm(_)) => {}
            _ => return self.shared.constant(callee),
        }
        Ok(self.f.cx.const_type(callee))
    }

    fn dominance(&mut self, block: Block, def: Inst, site: Use) -> Check {
        let f = self.f;
        let (home, is_phi) = (f.block_of(def), f.op(site.user) == Op::Phi);
        let is_invoke = matches!(f.op(def), Op::Invoke(_));
        if home == f.entry() && home != block && !is_invoke {
            return Ok(());
        }
        require!(f.has_block(home), "{} is in a block that is not in the function", self.name(def));
        // A phi with no block beside this value is refused when the phi itself is checked.
        let origin = || f.operands(site.user).get(site.index + 1)?.as_block();
        let Some(needed_in) = (if is_phi { origin() } else { Some(block) }) else { return Ok(()) };
        if is_phi && needed_in == home && !is_invoke {
            return Ok(());
        }
        let tree = self.dominators.get_or_insert_with(|| DomTree::new(&Cfg::new(&f)));
        let available = if is_invoke && f.last_inst(home) == Some(def) {
            let normal = f.block_operand(def, f.operands(def).len() - 2);
            let is_sole = *self.sole_edges.entry(def).or_insert_with(|| tree.edge_dominates(f, home, normal, normal));
            is_phi && needed_in == home && block == normal || is_sole && tree.dominates(normal, needed_in)
        } else {
            home != needed_in && tree.dominates(home, needed_in)
        };
        if available || !tree.is_reachable(needed_in) || self.is_wrapped_in_metadata(site) {
            return Ok(());
        }
        require!(def != site.user || is_phi, "{} uses itself, which only a phi may do", self.name(def));
        refuse!("{} does not dominate this use: some path gets here without computing it", self.name(def))
    }

    /// A value that is passed as metadata only describes the program, and need not be available.
    fn is_wrapped_in_metadata(&self, site: Use) -> bool {
        let cx = self.f.cx;
        let ty = self.f.op(site.user).call_info().map(|info| cx.call_info(info).function_type);
        let params = ty.filter(|ty| ty.is_function()).map_or(&[][..], |ty| &cx.signature(ty).params);
        site.index > 0 && params.get(site.index - 1) == Some(&Type::METADATA)
    }

    /// A block or instruction as the text names it, for a message.
    #[cold]
    pub(super) fn name(&self, value: impl Into<Value>) -> String {
        let (f, value) = (self.f, value.into());
        if !f.name(value).is_empty() {
            return format!("`%{}`", String::from_utf8_lossy(f.name(value)));
        }
        let results = |block| f.body().block_insts(block).filter(move |&inst| f.result_type(inst) != Type::VOID);
        let locals = f.blocks().flat_map(|block| [block.into()].into_iter().chain(results(block).map(Value::from)));
        let number =
            f.params().chain(locals).filter(|&local| f.name(local).is_empty()).position(|local| local == value);
        number.map_or_else(|| "an unnamed value".to_owned(), |number| format!("`%{number}`"))
    }
}
