//! Calls, returns, unwinding and variadic arguments.

use llathe_ir::{
    ApInt, AttrKind, AttrSet, Call, CallingConvention, Const, Function, Global, Inst, MemoryEffects, Op, TailKind, Type,
};
use llathe_libc::{Result, Routine, Stop, StopKind};

use super::{Flow, Frame, Machine, Mode, Scope};
use crate::memory::{Kind, Lifetime};
use crate::value::{Class, Shape, Val, Word, unsupported_type};
use crate::world::Constraints;

/// What a register counts as, against the limit on memory.
const REGISTER_BYTES: u64 = 8;

impl<'m> Machine<'m> {
    pub(super) fn body_of(&self, id: Global) -> Option<Function<'m>> {
        if id == self.code.function.id { Some(self.code.function) } else { self.code.module.function(id) }
    }

    pub(super) fn call(&mut self, f: Function<'m>, inst: Inst) -> Result<Flow> {
        let (cx, call) = (self.cx, f.call(inst).expect("only calls come here"));
        let mut args = self.get_all(call.args)?;
        if let Some(intrinsic) = call.intrinsic() {
            let value = self.intrinsic(f, inst, intrinsic, &mut args)?;
            return self.call_returned(value);
        }
        if !call.info.bundles.is_empty() {
            return Err(Stop::unsupported("operand bundles"));
        } else if let Some(Const::Asm(_)) = cx.constant(call.callee) {
            return Err(Stop::unsupported("inline assembly"));
        }
        let callee = self.get(call.callee)?;
        let id = self.called_function(&callee)?;
        let attrs = id.map(|id| cx.global_attrs(id)).unwrap_or_default();
        if let Some(id) = id {
            self.match_signature(f, &call, id)?;
        }
        for (index, arg) in args.iter_mut().enumerate() {
            let sets = [call.info.attrs, attrs].map(|list| cx.param_attrs(list, index));
            *arg = self.apply_attributes(std::mem::take(arg), sets, "an argument")?;
        }
        if self.mode == Mode::All && matches!(call.info.tail, Some(TailKind::Tail | TailKind::MustTail)) {
            // The callee is said to leave this frame's slots alone.
            let is_slot = |word: &Word| self.slots[self.frame().slots..].contains(&self.object_of(word));
            if (0..args.len()).any(|index| call.by_value(index).is_none() && args[index].as_word().is_some_and(is_slot))
            {
                return Err(Stop::uncertain());
            }
        }

        let routine = id.and_then(|id| self.routine(id)).filter(|routine| self.fits(*routine, f, &call));
        let is_entered = |g: &Function<'_>| {
            // A pass may turn a function's calls of itself into a loop.
            self.mode == Mode::Program
                || g.id == self.code.function.id
                || self.code.scope != Scope::Function && !g.global().linkage.is_interposable() && routine.is_none()
        };
        if let Some(callee) = id.and_then(|id| self.body_of(id)).filter(is_entered) {
            if self.mode == Mode::Program && is_guaranteed_tail_call(f, inst, &call) {
                self.replace_frame(callee, &mut args, (f, &call))?;
            } else {
                let forwarded = self.frame().variadic.as_ref().filter(|_| call.is_must_tail()).cloned();
                self.push_frame(callee, &args, Some((f, &call)), forwarded)?;
            }
            return Ok(Flow::Entered);
        }
        let name = id.map(|id| cx.global_name(id)).unwrap_or_default();
        if let Some(routine) = routine {
            let value = self.call_routine(routine, f, inst, &args)?;
            self.call_returned(value)
        } else if name.starts_with("llvm.") {
            let value = self.named_intrinsic(f, inst, &name, &mut args)?;
            self.call_returned(value)
        } else if self.trace.is_some() {
            self.call_external(f, inst, callee, id, &args)
        } else if Routine::named(&name).is_some() {
            Err(Stop::undefined(format!("`{name}` is called with other types than the C library gives it")))
        } else {
            Err(Stop::new(StopKind::Missing, name.into_owned()))
        }
    }

    fn routine(&mut self, id: Global) -> Option<Routine> {
        let (cx, is_program) = (self.cx, self.mode == Mode::Program);
        let find = || {
            let routine = Routine::named(&cx.global_name(id)).filter(|_| !cx.global(id).linkage.is_local());
            routine.filter(|routine| is_program || routine.is_self_contained())
        };
        *self.routines.entry(id).or_insert_with(find)
    }

    /// The function that a pointer names. In `check`, a made-up pointer names one that nothing is known of.
    pub(super) fn called_function(&self, callee: &Val) -> Result<Option<Global>> {
        let pointer = callee.as_word().filter(|pointer| pointer.unknown.is_none());
        let found = pointer.map(|pointer| (pointer, self.object_of(pointer)));
        match found.and_then(|(pointer, id)| Some((pointer, id, self.object(id)?))) {
            Some((pointer, id, object)) if object.kind == Kind::Function && object.address == pointer.low() => {
                self.globals.get(&id).map(|&id| Some(id)).ok_or_else(Stop::uncertain)
            }
            Some((_, _, object)) if object.kind == Kind::Input && object.lifetime == Lifetime::Live => Ok(None),
            _ => Err(Stop::undefined("a call through a pointer that names no function")),
        }
    }

    /// A program may call a function that it declared without a prototype, if the arguments are right.
    fn match_signature(&self, f: Function<'m>, call: &Call<'_>, callee: Global) -> Result<()> {
        let (cx, data) = (self.cx, self.cx.global(callee));
        let is_program = self.mode == Mode::Program;
        if !is_program && data.as_function().is_some_and(|info| info.convention != call.info.convention) {
            return Err(Stop::undefined("a call with another calling convention than the function's"));
        } else if data.value_type == call.info.function_type || is_program && data.is_declaration() {
            return Ok(());
        }
        let (wanted, result) = (cx.signature(data.value_type), cx.signature(call.info.function_type).result);
        let given = call.args.iter().map(|&arg| f.type_of(arg)).take(wanted.params.len());
        if is_program && given.eq(wanted.params.iter().copied()) && (result == wanted.result || result == Type::VOID) {
            return Ok(());
        }
        Err(self.soften(Stop::undefined(format!("`{}` is called with the wrong type", cx.global_name(callee)))))
    }

    /// Starts a function that the host or the library calls.
    pub(super) fn enter(&mut self, f: Function<'m>, args: &[Val]) -> Result<()> {
        self.push_frame(f, args, None, None)
    }

    /// Starts a function in place of the running one, whose slots and promises end here.
    fn replace_frame(&mut self, f: Function<'m>, args: &mut [Val], site: (Function<'m>, &Call<'_>)) -> Result<()> {
        let caller = self.frames.pop().expect("a function is running");
        let (depth, slots) = (self.frames.len(), caller.slots..self.slots.len());
        for arg in args.iter_mut() {
            *arg = self.tags.hand_on(depth, arg);
        }
        self.tags.leave(depth);
        let forwarded = caller.variadic.clone().filter(|_| site.1.is_must_tail());
        let kept = forwarded.as_ref().map(|area| area.provenance);
        // The caller's slots go only afterwards, as `byval` arguments are copied from them.
        if let Err(stop) = self.push_frame(f, args, Some(site), forwarded) {
            self.frames.push(caller);
            return Err(stop);
        }
        self.frame_mut().slots = slots.start;
        let ended: Vec<_> = self.slots.extract_if(slots, |slot| Some(*slot) != kept).collect();
        for slot in ended {
            self.release(slot);
        }
        Ok(())
    }

    /// `site` is the call, if the program makes it, and `forwarded` the variadic arguments that `musttail` hands on.
    fn push_frame(
        &mut self,
        f: Function<'m>,
        args: &[Val],
        site: Option<(Function<'m>, &Call<'_>)>,
        forwarded: Option<Word>,
    ) -> Result<()> {
        let (cx, depth) = (self.cx, self.frames.len());
        let params = self.frames.last().map_or(0, |caller| caller.results + caller.f.inst_id_bound());
        let results = params + f.param_count();
        let end = results + f.inst_id_bound();
        if depth >= self.limits.depth {
            return Err(Stop::limit("nested calls"));
        } else if end as u64 * REGISTER_BYTES > self.limits.memory {
            return Err(Stop::limit("memory"));
        } else if args.len() < f.param_count() {
            return Err(Stop::undefined("a function is called with too few arguments"));
        }
        if self.registers.len() < end {
            self.registers.resize(end, Val::Poison);
        }
        let (slots, first_object) = (self.slots.len(), self.next_object);
        let site_attrs = site.map(|(_, call)| call.info.attrs).unwrap_or_default();
        let lists = [site_attrs, cx.global_attrs(f.id)];
        for (index, arg) in args[..f.param_count()].iter().enumerate() {
            let sets = lists.map(|list| cx.param_attrs(list, index));
            let mut value =
                if site.is_some() { arg.clone() } else { self.apply_attributes(arg.clone(), sets, "an argument")? };
            if let Some(ty) = sets.iter().find_map(|&set| cx.type_attr(set, AttrKind::ByVal)) {
                let align = sets.iter().filter_map(|&set| cx.align_attr(set)).max().unwrap_or(cx.preferred_align(ty));
                let size = cx.alloc_size(ty).ok_or_else(unsupported_type)?;
                let copy =
                    self.stack_slot(size, align.bytes(), f.type_of(llathe_ir::Value::param(index as u32)))?.into();
                self.copy(&copy, &value, size, false)?;
                value = copy;
            }
            self.registers[params + index] = value;
        }
        let variadic = match site {
            _ if !cx.signature(f.global().value_type).variadic => None,
            Some((_, call)) if call.is_must_tail() => forwarded,
            Some((caller, call)) => Some(self.spill_variadic(caller, call, args, f.param_count())?),
            None => None,
        };

        let effects = lists.iter().fold(MemoryEffects::ANY, |all, &list| all & cx.memory_attr(cx.function_attrs(list)));
        let tags_all = self.tags.restrict(depth, effects, first_object);
        for (index, value) in self.registers[params..results].iter_mut().enumerate() {
            let sets = lists.map(|list| cx.param_attrs(list, index));
            if let Val::Word(pointer @ Word { class: Class::Pointer, .. }) = value
                && !sets.iter().any(|&set| cx.has_attr(set, AttrKind::ByVal))
            {
                self.tags.tag(cx, depth, pointer, sets, tags_all);
            }
        }
        self.frames.push(Frame { f, inst: f.first_non_phi(f.entry()), params, results, slots, variadic });
        Ok(())
    }

    /// Checks what the running function returns, and pops its frame.
    pub(super) fn return_from_frame(&mut self, mut value: Val) -> Result<Val> {
        let (cx, Frame { f, params, .. }) = (self.cx, self.frame());
        let (f, params) = (*f, *params);
        if f.has_attr(AttrKind::NoReturn) {
            return Err(Stop::undefined("a `noreturn` function returns"));
        }
        let attrs = cx.global_attrs(f.id);
        if cx.signature(f.global().value_type).result != Type::VOID {
            value = self.apply_attributes(value, [cx.result_attrs(attrs), AttrSet::EMPTY], "a result")?;
        }
        let returned = cx.all_param_attrs(attrs).iter().position(|&set| cx.has_attr(set, AttrKind::Returned));
        if self.mode == Mode::All && returned.is_some_and(|index| self.registers[params + index] != value) {
            return Err(Stop::uncertain());
        }
        value = self.tags.hand_back(self.frames.len() - 1, value);
        self.pop_frame();
        Ok(value)
    }

    fn pop_frame(&mut self) {
        let frame = self.frames.pop().expect("a function is running");
        self.tags.leave(self.frames.len());
        self.release_slots(frame.slots);
    }

    /// Finishes the running call, whose callee has given `value`.
    pub(super) fn call_returned(&mut self, value: Val) -> Result<Flow> {
        let Frame { f, inst, .. } = *self.frame();
        let call = f.call(inst).expect("a call is running");
        if call.has_attr(AttrKind::NoReturn) {
            return Err(Stop::undefined("a `noreturn` call returns"));
        } else if f.result_type(inst) == Type::VOID {
            return Ok(Flow::Next(value));
        }
        let value = self.pass_float(f.flags(inst), value);
        let value = self.apply_attributes(value, call.result_attrs(), "a result")?;
        Ok(Flow::Next(self.apply_metadata(f, inst, value)?))
    }

    /// An exception comes out of the running call. Every landing pad takes it, as one with `cleanup` does.
    pub(super) fn unwind(&mut self, exception: Val) -> Result<Flow> {
        let Frame { f, inst, .. } = *self.frame();
        if f.call(inst).is_some_and(|call| call.has_attr(AttrKind::NoUnwind)) {
            return Err(Stop::undefined("a `nounwind` call unwinds"));
        } else if !matches!(f.op(inst), Op::Invoke(_)) {
            return self.unwind_frame(exception);
        }
        self.jump(f.block_operand(inst, f.operands(inst).len() - 1))?;
        match f.op(self.frame().inst) {
            Op::LandingPad { .. } if self.has_type(&exception, f.result_type(self.frame().inst)) => {
                Ok(Flow::Next(exception))
            }
            op => Err(super::cannot_run(op)),
        }
    }

    pub(super) fn unwind_frame(&mut self, exception: Val) -> Result<Flow> {
        if self.frame().f.has_attr(AttrKind::NoUnwind) {
            return Err(Stop::undefined("a `nounwind` function unwinds"));
        }
        self.pop_frame();
        Ok(Flow::Unwind(exception))
    }

    /// The size of a slot for a variadic argument.
    pub(super) fn word_bytes(&self) -> u64 {
        u64::from(self.cx.data_layout().pointer_bits(0) / 8).max(1)
    }

    /// Stores the arguments from `first` on in a new stack slot, as a C ABI does that passes them all in memory.
    pub(super) fn spill_variadic(
        &mut self,
        f: Function<'m>,
        call: &Call<'_>,
        args: &[Val],
        first: usize,
    ) -> Result<Word> {
        let (cx, mut end) = (self.cx, 0u64);
        let mut fields = Vec::new();
        for index in first..args.len() {
            let by_value = call.by_value(index);
            let ty = by_value.map_or(f.type_of(call.args[index]), |(ty, _)| ty);
            let align = by_value.map_or(cx.abi_align(ty), |(_, align)| align).bytes().max(self.word_bytes());
            let (start, size) = (end.next_multiple_of(align), cx.alloc_size(ty).ok_or_else(unsupported_type)?);
            end = start.saturating_add(size).min(u32::MAX.into());
            fields.push((start, size, ty, by_value.is_some()));
        }
        let area = self.stack_slot(end, 16, Type::PTR)?;
        for (arg, (start, size, ty, is_copied)) in args[first..].iter().zip(fields) {
            let to = offset(&area, start);
            if is_copied { self.copy(&to, arg, size, false)? } else { self.store(&to, arg, ty, 1)? }
        }
        Ok(area)
    }

    /// The size of the target's `va_list`, and where in it the pointer to arguments in memory is.
    pub(super) fn list_layout(&self) -> (u64, u64) {
        let triple = &self.cx.triple;
        let is_plain = ["windows", "darwin", "macos", "ios"].iter().any(|system| triple.contains(system));
        match triple.split('-').next() {
            Some("x86_64") if !triple.contains("windows") => (24, 8),
            Some("aarch64" | "arm64") if !is_plain => (32, 0),
            _ => (self.word_bytes(), 0),
        }
    }

    /// Fills a `va_list` so that it says that the registers are used up, and every argument is in memory.
    pub(super) fn start_variadic(&mut self, list: &Val) -> Result<()> {
        const X86_64_NO_REGISTERS_LEFT: u64 = 176 << 32 | 48;
        let area = self.frame().variadic.clone().ok_or_else(|| Stop::unsupported("`va_start` without arguments"))?;
        let (size, at) = self.list_layout();
        self.fill(list, &Word::int(8, 0).into(), size)?;
        if at > 0 {
            self.store(list, &Word::int(64, X86_64_NO_REGISTERS_LEFT).into(), Type::I64, 1)?;
        }
        self.store(&list.map(&mut |list| offset(list, at)), &area.into(), Type::PTR, 1)
    }

    pub(super) fn next_variadic(&mut self, list: &Val, ty: Type) -> Result<Val> {
        let cursor = list.map(&mut |list| offset(list, self.list_layout().1));
        let Val::Word(next) = self.load(&cursor, Type::PTR, 1, &Constraints::default())? else {
            return Err(Stop::uncertain());
        };
        let align = self.cx.abi_align(ty).bytes().max(self.word_bytes());
        let start = next.low().wrapping_neg() % align;
        let size = self.cx.alloc_size(ty).ok_or_else(unsupported_type)?.next_multiple_of(self.word_bytes());
        self.store(&cursor, &offset(&next, start + size), Type::PTR, 1)?;
        self.load(&offset(&next, start), ty, 1, &Constraints::default())
    }

    /// Whether a call has the types that the library gives the routine.
    fn fits(&self, routine: Routine, f: Function<'m>, call: &Call<'_>) -> bool {
        let (cx, word) = (self.cx, self.cx.data_layout().pointer_bits(0));
        let has_type = |letter: u8, ty: Type| match (letter, Shape::of(cx, ty)) {
            (b'p', _) => ty == Type::PTR,
            (b'w', _) => ty == Type::PTR || ty == Type::I32,
            (b'L', _) => ty.float_kind().is_some_and(|kind| kind.bits() > 64),
            (b'd', _) => ty == Type::DOUBLE,
            (b'f', _) => ty == Type::FLOAT,
            (b'v', _) => ty == Type::VOID,
            (b'i', _) => ty == Type::I32,
            (b'q', _) => ty == Type::I64,
            // Handwritten IR often has a `size_t` of the wrong width.
            (_, Ok(Shape { class: Class::Int, width })) => width == word || matches!(width, 32 | 64),
            _ => false,
        };
        let (result, params) = routine.signature();
        let given = cx.signature(call.info.function_type).result;
        (has_type(result, given) || self.mode == Mode::Program && (given == Type::VOID || result == b'v'))
            && (call.args.len() == params.len() || routine.is_variadic() && call.args.len() > params.len())
            && params.iter().zip(call.args).all(|(&letter, &arg)| has_type(letter, f.type_of(arg)))
    }
}

/// Whether a program may rely on a call to take no stack.
fn is_guaranteed_tail_call(f: Function<'_>, inst: Inst, call: &Call<'_>) -> bool {
    let convention = call.info.convention;
    let is_returned = |next| f.op(next) == Op::Ret && f.body().operands(next).iter().all(|&value| value == inst.into());
    call.is_must_tail()
        || call.info.tail == Some(TailKind::Tail)
            && [CallingConvention::TAIL, CallingConvention::GHC].contains(&convention)
            && f.global().as_function().is_some_and(|caller| caller.convention == convention)
            && f.next_inst(inst).is_some_and(is_returned)
}

/// A pointer so many bytes further on.
pub(super) fn offset(pointer: &Word, bytes: u64) -> Val {
    Word { bits: &pointer.bits + &ApInt::from_u64(pointer.bits.width(), bytes), ..pointer.clone() }.into()
}
