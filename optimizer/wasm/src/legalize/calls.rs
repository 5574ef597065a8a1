//! Parameters, calls, returns and variadic arguments, as [`abi`] lays them out.

use llathe_ir::{
    Access, Align, AttrKind, AttrSet, BinOp, CallInfo, CastOp, Flags, Inst, Intrinsic, Op, TailKind, Type, Value,
};

use super::abi::{self, Passing, element_type};
use super::lowering::{Lowering, Values};
use super::shape::is_legal;
use crate::Features;
use crate::runtime::Libcall;

/// What a call is given.
#[derive(Clone, Copy)]
struct Argument {
    value: Value,
    /// `signext` or `zeroext`.
    extension: AttrSet,
    by_value: Option<(Type, Align)>,
}

impl Lowering<'_, '_> {
    /// The least size and alignment of a variadic argument, which is 8 in a retargeted module.
    fn least_slot(&self) -> u64 {
        self.cx.abi_align(Type::PTR).bytes()
    }

    fn passing(&self, ty: Type) -> Passing {
        Passing::of(self.cx, ty, self.features.simd128())
    }

    pub fn carrier_types(&self, ty: Type) -> abi::Carriers {
        abi::carriers(self.cx, ty, self.features.simd128())
    }

    /// The legal values that carry `value` across a call.
    pub fn to_carriers(&self, value: Value, signed: bool) -> Values {
        let ty = self.type_of(value);
        match self.passing(ty) {
            Passing::Direct => Values::from_elem(value, 1),
            Passing::Registers(_) | Passing::Limbs(_) => self.parts(value),
            Passing::As(Type::FLOAT) => self.to_carriers(self.cast(CastOp::FpExt, value, Type::FLOAT), signed),
            Passing::As(other) if ty.is_float() => self.to_carriers(self.bitcast(value, other), signed),
            // A mask is extended already.
            Passing::As(other) => self.to_carriers(self.resize(value, other, signed || ty.is_vector()), signed),
            Passing::Elements(_) => {
                self.elements(value).into_iter().flat_map(|element| self.to_carriers(element, signed)).collect()
            }
        }
    }

    /// The `ty` whose carriers `next` gives, when asked for their types in order.
    pub fn receive(&self, ty: Type, next: &mut dyn FnMut(Type) -> Value) -> Value {
        match self.passing(ty) {
            Passing::Direct | Passing::Registers(_) | Passing::Limbs(_) => self.assemble(ty, next),
            Passing::As(Type::FLOAT) => self.cast(CastOp::FpTrunc, next(Type::FLOAT), ty),
            Passing::As(other) if ty.is_float() => self.bitcast(self.receive(other, next), ty),
            Passing::As(other) => self.resize(self.receive(other, next), ty, false),
            Passing::Elements(len) => {
                let element = |index| self.receive(element_type(self.cx, ty, index), next);
                self.with_elements(ty, &(0..len).map(element).collect::<Values>())
            }
        }
    }

    /// Replaces the parameters with their carriers, and adds the pointers for the result and variadic arguments.
    pub fn lower_parameters(&self) {
        let function = self.cx.signature(self.f().global().value_type);
        let mut params: Vec<(Value, AttrSet)> = Vec::new();
        let mut replaced = Vec::new();
        let features = abi::features_for(self.cx, self.f().id.into(), self.features);
        let has_result_pointer = self.carrier_types(function.result).len() > abi::most_results(features);
        let mut ed = self.ed();
        if has_result_pointer {
            params.push((ed.add_param(Type::PTR), AttrSet::EMPTY));
            self.result_pointer.set(Some(Value::param(0)));
        }
        for (index, &ty) in (0..).zip(&function.params) {
            if is_legal(ty) {
                params.push((Value::param(index), ed.param_attrs(index)));
                continue;
            }
            let key = ed.create(Op::Freeze, ty, &[]);
            ed.replace_all_uses(Value::param(index), key);
            replaced.push((key, ty, params.len() as u32));
            params.extend(self.carrier_types(ty).into_iter().map(|ty| (ed.add_param(ty), AttrSet::EMPTY)));
        }
        if function.variadic {
            self.variadic_pointer.set(Some(Value::param(params.len() as u32)));
            params.push((ed.add_param(Type::PTR), AttrSet::EMPTY));
        }
        if has_result_pointer || !replaced.is_empty() || function.variadic {
            let (values, attrs): (Vec<Value>, Vec<AttrSet>) = params.into_iter().unzip();
            ed.select_params(&values);
            self.output.borrow_mut().param_attrs = Some(attrs);
        }
        drop(ed);
        for (key, ty, mut next) in replaced {
            let value = self.receive(ty, &mut |_| {
                next += 1;
                Value::param(next - 1)
            });
            self.alias(key.into(), value);
        }
    }

    pub fn lower_return(&self, value: Value) -> Value {
        let Some(pointer) = self.result_pointer.get() else {
            return self.emit_legal(Op::Ret, Type::VOID, &self.to_carriers(value, false));
        };
        self.store(value, pointer, self.cx.abi_align(self.type_of(value)));
        self.emit_legal(Op::Ret, Type::VOID, &[])
    }

    /// Lowers a call of a function. Its new type hides the callee's attributes, so it takes over those that matter.
    pub fn lower_call(&self, inst: Inst, ty: Type, callee: Value, args: &[Value]) -> Value {
        let cx = self.cx;
        let f = self.f();
        let call = f.call(inst).expect("the instruction is a call");
        let pick = |sets: [AttrSet; 2], kinds: &[AttrKind]| {
            let present = kinds.iter().filter(|&&kind| sets.iter().any(|&set| cx.has_attr(set, kind)));
            cx.attr_set(present.map(|&kind| kind.into()))
        };
        let extension = |sets| pick(sets, &[AttrKind::SignExt, AttrKind::ZeroExt]);
        let argument = |(index, &value)| Argument {
            value,
            extension: extension(call.arg_attrs(index)),
            by_value: call.by_value(index),
        };
        let args: Vec<Argument> = args.iter().enumerate().map(argument).collect();
        let function = cx.signature(call.info.function_type);
        let attrs = [
            pick(call.function_attrs(), &[AttrKind::NoReturn, AttrKind::ReturnsTwice, AttrKind::Cold]),
            if is_legal(ty) { extension(call.result_attrs()) } else { AttrSet::EMPTY },
        ];
        let tail = call.info.tail;
        let own = |index: usize| cx.type_attr(f.param_attrs(index as u32), AttrKind::ByVal);
        let fits_own_frame = call.info.function_type == f.global().value_type
            && args.iter().enumerate().all(|(index, arg)| arg.by_value.is_none_or(|(ty, _)| own(index) == Some(ty)));
        drop(f);
        if self.leaves_frame(tail) && !fits_own_frame && args.iter().any(|arg| arg.by_value.is_some()) {
            return self.fail(ty, "a `musttail` call can only pass `byval` what its caller was passed in that way");
        }
        if args.iter().any(|arg| matches!(self.type_of(arg.value), Type::METADATA | Type::TOKEN)) {
            return self.fail(ty, "only an intrinsic can be given metadata or a token");
        }
        let (fixed, variadic) = args.split_at(function.params.len().min(args.len()));
        self.call(callee, ty, fixed, function.variadic.then_some(variadic), attrs, tail)
    }

    /// Whether a call with this marker runs after its caller's frame is gone.
    fn leaves_frame(&self, tail: Option<TailKind>) -> bool {
        tail == Some(TailKind::MustTail) && self.features.contains(Features::TAIL_CALL)
    }

    pub fn call_runtime(&self, call: Libcall, ty: Type, args: &[Value]) -> Value {
        match call.find() {
            Some(name) => self.call_library(name, ty, args),
            None => self.fail(ty, "neither WebAssembly nor its runtime library has this operation on these types"),
        }
    }

    /// Calls a function that the module need not have declared.
    pub fn call_library(&self, name: &str, ty: Type, args: &[Value]) -> Value {
        let argument = |&value| Argument { value, extension: AttrSet::EMPTY, by_value: None };
        let args: Vec<Argument> = args.iter().map(argument).collect();
        self.call(self.cx.external(name), ty, &args, None, [AttrSet::EMPTY; 2], None)
    }

    /// The result, the `byval` copies and the variadic arguments lie side by side in the scratch area.
    fn call(
        &self,
        callee: Value,
        ty: Type,
        fixed: &[Argument],
        variadic: Option<&[Argument]>,
        [function_attrs, result_attrs]: [AttrSet; 2],
        tail: Option<TailKind>,
    ) -> Value {
        let cx = self.cx;
        let mut used = 0;
        let results = self.carrier_types(ty);
        let leaves_frame = self.leaves_frame(tail);
        let result_pointer =
            (results.len() > abi::most_results(abi::features_for(cx, callee, self.features))).then(|| {
                let inherited = self.result_pointer.get().filter(|_| leaves_frame);
                inherited.unwrap_or_else(|| self.reserve_for(ty, cx.abi_align(ty), &mut used))
            });
        let mut passed: Vec<(Value, AttrSet)> = result_pointer.iter().map(|&slot| (slot, AttrSet::EMPTY)).collect();
        let mut copies = Vec::new();
        for arg in fixed {
            copies.extend(arg.by_value.filter(|_| leaves_frame).map(|copy| (passed.len(), copy)));
            let carriers = self.argument_carriers(arg, &mut used);
            let is_scalar = is_legal(self.type_of(arg.value));
            let extension = if is_scalar { arg.extension } else { AttrSet::EMPTY };
            passed.extend(carriers.into_iter().map(|carrier| (carrier, extension)));
        }
        // The copies move to where the caller's own arguments lie, now that all of those have been read.
        for (index, (ty, align)) in copies {
            let own = Value::param(index as u32);
            self.copy(ty, own, std::mem::replace(&mut passed[index].0, own), align);
        }
        if let Some(args) = variadic {
            // A `musttail` call hands on the variadic arguments of its caller.
            let inherited = self.variadic_pointer.get().filter(|_| tail == Some(TailKind::MustTail));
            passed.push((inherited.unwrap_or_else(|| self.variadic_buffer(args, &mut used)), AttrSet::EMPTY));
        }

        let result = match results[..] {
            [only] => only,
            [_, ..] if result_pointer.is_none() => cx.struct_type(&results, false),
            _ => Type::VOID,
        };
        let types: Vec<Type> = passed.iter().map(|&(value, _)| self.type_of(value)).collect();
        let values: Vec<Value> = passed.iter().map(|&(value, _)| value).collect();
        let mut info = CallInfo::new(cx.function_type(result, &types, false));
        info.attrs = cx.attr_list(function_attrs, result_attrs, passed.iter().map(|&(_, attrs)| attrs));
        // The frame must outlive a call that is given a part of it.
        info.tail = tail.filter(|_| used == 0 || leaves_frame);
        self.spend(values.len());
        let returned = self.ed().before(self.point.get()).call_with(info, callee, &values).into();
        match result_pointer {
            Some(pointer) => self.load(ty, pointer, cx.abi_align(ty)),
            None if results.len() > 1 => {
                let take = |(index, &ty)| self.emit_legal(Op::ExtractValue, ty, &[returned, cx.int(Type::I32, index)]);
                let mut values = (0..).zip(&results).map(take).collect::<Values>().into_iter();
                self.receive(ty, &mut |_| values.next().expect("each carrier is a result"))
            }
            None => self.receive(ty, &mut |_| returned),
        }
    }

    fn argument_carriers(&self, arg: &Argument, used: &mut u64) -> Values {
        let Some((ty, align)) = arg.by_value else {
            return self.to_carriers(arg.value, self.cx.has_attr(arg.extension, AttrKind::SignExt));
        };
        let copy = self.reserve_for(ty, align, used);
        self.copy(ty, copy, arg.value, align);
        Values::from_elem(copy, 1)
    }

    fn copy(&self, ty: Type, to: Value, from: Value, align: Align) {
        let size = self.cx.int(Type::I32, self.cx.alloc_size(ty).unwrap_or(0) as i64);
        self.ed().before(self.point.get()).bulk_memory(Intrinsic::MemCpy, to, from, size, &[align, align]);
    }

    /// Stores variadic arguments, and gives their address.
    fn variadic_buffer(&self, args: &[Argument], used: &mut u64) -> Value {
        let (mut size, mut stores) = (0u64, Vec::new());
        for arg in args {
            let signed = self.cx.has_attr(arg.extension, AttrKind::SignExt);
            let slots = self.slots(self.type_of(arg.value));
            for (carrier, (ty, align)) in self.argument_carriers(arg, used).into_iter().zip(slots) {
                let offset = size.next_multiple_of(align.bytes());
                let carrier = if ty.is_int() { self.resize(carrier, ty, signed) } else { carrier };
                stores.push((carrier, offset, align));
                size = offset + self.slot_size(ty);
            }
        }
        let Some(align) = stores.iter().map(|&(_, _, align)| align).max() else { return Value::NULL };
        let buffer = self.reserve(size, align, used);
        for (carrier, offset, align) in stores {
            self.emit_legal(Op::Store(Access::plain(align)), Type::VOID, &[carrier, self.offset(buffer, offset)]);
        }
        buffer
    }

    fn slot_size(&self, ty: Type) -> u64 {
        if ty == self.register { 16 } else { u64::from(self.width(ty) / 8) }
    }

    /// The type and alignment of each variadic slot of a `ty`. The first of a scalar or vector is aligned like the whole.
    fn slots(&self, ty: Type) -> Vec<(Type, Align)> {
        if let Some(len) = self.cx.element_count(ty).filter(|_| ty.is_aggregate()) {
            return (0..len as u32).flat_map(|index| self.slots(element_type(self.cx, ty, index))).collect();
        }
        let slot = |(index, carrier): (usize, Type)| {
            let slot = carrier.int_width().map_or(carrier, |width| Type::int(width.next_multiple_of(32)));
            let own = Align::covering(self.slot_size(slot).max(self.least_slot()));
            (slot, if index == 0 { own.max(self.cx.abi_align(ty)) } else { own })
        };
        self.carrier_types(ty).into_iter().enumerate().map(slot).collect()
    }

    /// `va_arg`: reads the slots that [`variadic_buffer`](Self::variadic_buffer) wrote, and moves the list past them.
    pub fn next_variadic(&self, ty: Type, list: Value) -> Value {
        let word = Align::covering(self.least_slot());
        let mut cursor = self.load(Type::I32, list, word);
        let mut slots = self.slots(ty).into_iter();
        let value = self.receive(ty, &mut |carrier| {
            let (slot, align) = slots.next().expect("each carrier has a slot");
            if align > word {
                let bytes = align.bytes() as i64;
                cursor = self.binary_with(BinOp::And, self.binary_with(BinOp::Add, cursor, bytes - 1), -bytes);
            }
            let address = self.with_bits(Type::PTR, cursor);
            cursor = self.binary_with(BinOp::Add, cursor, self.slot_size(slot) as i64);
            self.emit_legal(Op::Load(Access::plain(align)), carrier, &[address])
        });
        self.store(cursor, list, word);
        value
    }

    /// `va_start`, or `va_copy` from `source`.
    pub fn start_variadic(&self, list: Value, source: Option<Value>) -> Value {
        let word = Align::covering(self.least_slot());
        match source.map(|source| self.load(Type::PTR, source, word)).or(self.variadic_pointer.get()) {
            Some(cursor) => self.store(cursor, list, word),
            None => self.fail(Type::VOID, "llvm.va_start is called in a function that is not variadic"),
        }
    }

    fn reserve_for(&self, ty: Type, align: Align, used: &mut u64) -> Value {
        match self.cx.alloc_size(ty).filter(|&size| size <= u32::MAX.into()) {
            Some(size) => self.reserve(size.max(1), align, used),
            None => self.fail(Type::PTR, "an argument is too large to be copied"),
        }
    }

    /// Takes the next `size` bytes of the scratch area, of which `used` are taken.
    fn reserve(&self, size: u64, align: Align, used: &mut u64) -> Value {
        let offset = used.next_multiple_of(align.bytes());
        *used = offset + size;
        self.offset(self.scratch(*used, align), offset)
    }

    /// Memory that holds its contents until the next call is emitted. All calls of a function share it.
    pub fn scratch(&self, size: u64, align: Align) -> Value {
        let (alloca, old_size, old_align) = self.scratch.get().unwrap_or_else(|| (self.add_alloca(0, align), 0, align));
        let (size, align) = (size.max(old_size), align.max(old_align));
        self.scratch.set(Some((alloca, size, align)));
        self.ed().set_op(alloca, Op::alloca(self.cx.array_type(Type::I8, size), align));
        alloca.into()
    }

    /// Adds a slot to the fixed frame.
    pub fn add_alloca(&self, size: u64, align: Align) -> Inst {
        let mut ed = self.ed();
        let first = ed.first_non_phi(ed.entry());
        let op = Op::alloca(self.cx.array_type(Type::I8, size), align);
        ed.before(first).emit(op, Type::PTR, Flags::empty(), &[self.cx.int(Type::I32, 1)])
    }
}
