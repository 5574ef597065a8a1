//! Gets all 64 bits of a pointer across the calls whose types cannot change.
//!
//! The other side of such a call may be the host or a C library, so a pointer is an `i32` there. The whole of it also
//! goes into a variable, one for each position. The receiver takes that if its lower half is the `i32`. The variables
//! are zero outside a call, so a pointer from code that knows nothing of them arrives as it is.

use llathe_ir::{
    AttrSet, Builder, CastOp, Context, Editor, Function, Global, GlobalData, GlobalKind, Inst, IntPredicate, Linkage,
    Module, Op, TlsModel, Type, Value, VariableInfo, Visibility,
};
use rustc_hash::FxHashMap;

use super::signatures::{Uses, Widened, is_address_attr};
use super::wide::{WideTypes, is_address};
use crate::Output;
use crate::legalize::calls_function;

/// The indices that lead to a pointer within a value.
type Path = Vec<u32>;

/// Where the pointers of a function type are.
struct Layout {
    /// Each pointer among the parameters, with the position of its parameter.
    params: Vec<(usize, Path)>,
    result: Vec<Path>,
}

#[derive(Default)]
struct Channel {
    layouts: FxHashMap<Type, Layout>,
    params: Vec<Global>,
    results: Vec<Global>,
}

pub(super) fn run(
    module: &mut Module,
    output: Output,
    uses: &Uses,
    widened: &FxHashMap<Global, Widened>,
    types: &mut WideTypes,
) {
    let cx = &module.cx;
    let is_receiver = |id| {
        let has_narrow_callers = uses.is_called(id) && !widened.contains_key(&id);
        has_narrow_callers || uses.is_named(id) || output == Output::Object && !cx.global(id).linkage.is_local()
    };
    let is_sender = |f: Function<'_>, inst| {
        let Some(call) = f.call(inst).filter(|_| !matches!(f.op(inst), Op::CallBr(_))) else { return false };
        // What a finished or side module imports cannot see the variables.
        let is_beyond = |id| output != Output::Object && cx.global(id).is_declaration();
        calls_function(cx, &call) && call.function().is_none_or(|id| !widened.contains_key(&id) && !is_beyond(id))
    };
    let (mut channel, mut work) = (Channel::default(), Vec::new());
    for f in module.definitions() {
        let calls: Vec<Inst> = f.insts().filter(|&inst| is_sender(f, inst)).collect();
        let call_types = calls.iter().filter_map(|&inst| Some(f.call(inst)?.info.function_type));
        for ty in call_types.chain(is_receiver(f.id).then_some(f.global().value_type)) {
            channel.layouts.entry(ty).or_insert_with(|| Layout::new(cx, ty, types));
        }
        work.push((f.id, is_receiver(f.id), calls));
    }
    channel.add_variables(&mut module.cx);
    for (id, is_receiver, calls) in work {
        let mut ed = module.edit(id).expect("it has a body");
        calls.into_iter().for_each(|call| channel.adapt_call(&mut ed, call));
        if is_receiver {
            channel.adapt_function(&mut ed);
        }
    }
}

impl Layout {
    fn new(cx: &Context, function_type: Type, types: &mut WideTypes) -> Self {
        let signature = cx.signature(function_type);
        let mut params = Vec::new();
        for (index, &ty) in signature.params.iter().enumerate() {
            params.extend(pointers_in(cx, ty, types).into_iter().map(|path| (index, path)));
        }
        Self { params, result: pointers_in(cx, signature.result, types) }
    }
}

fn pointers_in(cx: &Context, ty: Type, types: &mut WideTypes) -> Vec<Path> {
    let (mut found, mut work) = (Vec::new(), vec![(ty, Path::new())]);
    while let Some((ty, path)) = work.pop() {
        if ty == Type::PTR {
            found.push(path);
        } else if types.of(cx, ty).is_some() {
            let element = |index| Some((cx.element_type(ty, index)?, [&path[..], &[index as u32]].concat()));
            work.extend((0..cx.element_count(ty).unwrap_or(0)).filter_map(element));
        }
    }
    found
}

impl Channel {
    /// All objects of a program share them.
    fn add_variables(&mut self, cx: &mut Context) {
        let most = |count: fn(&Layout) -> usize| self.layouts.values().map(count).max().unwrap_or(0);
        let mut add = |name: String| {
            let mut info = VariableInfo::default();
            info.initializer = Some(cx.zero(Type::I64));
            let mut data = GlobalData::new(cx.symbol(name), Type::I64, GlobalKind::Variable(info));
            (data.linkage, data.visibility) = (Linkage::LinkOnceOdr, Visibility::Hidden);
            data.thread_local = Some(TlsModel::GeneralDynamic);
            cx.add_global(data).unwrap_or_else(|id| id)
        };
        self.params = (0..most(|it| it.params.len())).map(|index| add(format!("llathe.argument.{index}"))).collect();
        self.results = (0..most(|it| it.result.len())).map(|index| add(format!("llathe.result.{index}"))).collect();
    }

    fn adapt_call(&self, ed: &mut Editor<'_>, inst: Inst) {
        if let Op::Invoke(_) = ed.op(inst) {
            ed.invoke_to_call(inst);
        }
        let (cx, call) = (ed.cx, ed.call(inst).expect("it is a call"));
        let (layout, returns_here) = (&self.layouts[&call.info.function_type], !call.is_must_tail());
        let may_be_number = |index: usize| {
            !is_address(ed, call.args[index]) && !call.arg_attrs(index).iter().any(|&set| is_address_attr(cx, set))
        };
        let sent = layout.params.iter().zip(&self.params).filter(|((index, _), _)| may_be_number(*index));
        let sent: Vec<_> = sent.map(|((index, path), &variable)| (call.args[*index], path, variable)).collect();
        let next = ed.next_inst(inst).expect("a call is no terminator");
        for (argument, path, variable) in sent {
            send(&mut ed.before(inst), argument, path, variable);
            if returns_here {
                clear(&mut ed.before(next), variable);
            }
        }
        // The last callee may have had a caller that takes nothing.
        self.results[..layout.result.len()].iter().for_each(|&variable| clear(&mut ed.before(inst), variable));
        if returns_here {
            receive(ed, next, inst.into(), layout.result.iter().zip(self.results.iter().copied()));
        }
    }

    fn adapt_function(&self, ed: &mut Editor<'_>) {
        let (layout, start) = (&self.layouts[&ed.global().value_type], ed.first_non_phi(ed.entry()));
        for index in 0..ed.param_count() {
            let attrs: AttrSet = ed.param_attrs(index as u32);
            let own = layout.params.iter().zip(&self.params).filter(|((param, _), _)| *param == index);
            let own = own.map(|((_, path), &variable)| (path, variable));
            if !is_address_attr(ed.cx, attrs) {
                receive(ed, start, Value::param(index as u32), own);
            }
        }
        for block in ed.blocks().collect::<Vec<_>>() {
            let ret = ed.terminator(block);
            let is_tail_call = |inst| ed.call(inst).is_some_and(|call| call.is_must_tail());
            if ed.op(ret) == Op::Ret && !ed.block_insts(block).any(is_tail_call) {
                for (path, &variable) in layout.result.iter().zip(&self.results) {
                    let result = ed.operand(ret, 0);
                    send(&mut ed.before(ret), result, path, variable);
                }
            }
        }
    }
}

fn element(build: &mut Builder<'_, '_>, whole: Value, index: u32) -> Value {
    let is_vector = build.ed.type_of(whole).is_vector();
    if is_vector { build.extract_element(whole, index) } else { build.extract_value(whole, &[index]) }
}

fn send(build: &mut Builder<'_, '_>, whole: Value, path: &[u32], variable: Global) {
    let pointer = path.iter().fold(whole, |whole, &index| element(build, whole, index));
    build.store(pointer, variable.into(), build.ed.cx.abi_align(Type::I64));
}

fn clear(build: &mut Builder<'_, '_>, variable: Global) {
    let cx = build.ed.cx;
    build.store(cx.zero(Type::I64), variable.into(), cx.abi_align(Type::I64));
}

/// Gives the users of `narrow` the value with these pointers restored, which is made before `next`.
fn receive<'a>(ed: &mut Editor<'_>, next: Inst, narrow: Value, pointers: impl Iterator<Item = (&'a Path, Global)>) {
    let first_new = ed.inst_id_bound();
    let mut build = ed.before(next);
    let whole = pointers.fold(narrow, |whole, (path, variable)| restore(&mut build, whole, path, variable));
    if whole != narrow {
        ed.replace_uses_where(narrow, whole, |_, site| (site.user.as_u32() as usize) < first_new);
    }
}

fn restore(build: &mut Builder<'_, '_>, value: Value, path: &[u32], variable: Global) -> Value {
    if let [index, rest @ ..] = path {
        let part = element(build, value, *index);
        let (part, is_vector) = (restore(build, part, rest, variable), build.ed.type_of(value).is_vector());
        return if is_vector {
            build.insert_element(value, part, *index)
        } else {
            build.insert_value(value, part, &[*index])
        };
    }
    let sent = build.load(Type::I64, variable.into(), build.ed.cx.abi_align(Type::I64));
    clear(build, variable);
    let (lower, arrived) = (build.cast(CastOp::Trunc, sent, Type::I32), build.cast(CastOp::PtrToInt, value, Type::I32));
    let is_same = build.icmp(IntPredicate::Eq, lower, arrived);
    let sent = build.cast(CastOp::IntToPtr, sent, Type::PTR);
    build.select(is_same, sent, value)
}
