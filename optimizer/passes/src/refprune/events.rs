//! Reduces each reachable block to what matters for reference counts.
//!
//! A call may drop a reference unless it writes no memory, is an intrinsic or is one of the runtime's allocators. There
//! is one more exception. A caller keeps its arguments alive, so an external function that is given no pointer cannot
//! drop the last reference to one, unless this function has handed out a pointer first.

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::Cfg;
use llathe_ir::{
    AtomicOrdering, Block, Call, CastOp, Effects, Function, Global, Inst, ModRef, Op, Symbol, Type, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::utils::fields::inserted_field;

/// The names, or starts of names, of the runtime's functions that only allocate or look.
const HARMLESS: [&[u8]; 4] = [b"NRT_MemInfo_alloc", b"NRT_MemInfo_new", b"NRT_MemInfo_data", b"NRT_Allocate"];

/// How many casts and aggregates a pointer is followed through.
const MAX_DEPTH: usize = 16;

/// Pointers with the same number are equal. Others may be equal too.
pub(super) type Object = u32;

/// The null pointer, which the runtime ignores.
pub(super) const NULL: Object = 0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Incref(Object),
    Decref(Object),
    /// Something that may drop a reference to any object, and use any.
    Release,
    /// Something that may use any object, and so needs it alive.
    Use,
}

#[derive(Clone, Copy)]
pub(super) struct Event {
    pub inst: Inst,
    pub kind: Kind,
}

#[derive(Clone, Default)]
pub(super) struct BlockEvents {
    pub list: Vec<Event>,
    /// Whether the block stores an exception for the caller.
    pub raises: bool,
    /// Whether it may return or store a pointer. The place that gets it may own a reference from then on.
    pub publishes: bool,
}

pub(super) struct Events {
    pub blocks: SecondaryMap<Block, BlockEvents>,
    /// Whether a pointer may have been published by the end of each block.
    pub published: SecondaryMap<Block, bool>,
}

#[derive(Clone, Copy)]
pub(super) struct Runtime {
    incref: Option<Global>,
    decref: Option<Global>,
}

/// `Kind::Incref` or `Kind::Decref`.
type Direction = fn(Object) -> Kind;

impl Runtime {
    /// The two functions, if `f` calls either.
    pub(super) fn find(f: Function<'_>) -> Option<Self> {
        let runtime = Self { incref: f.cx.find_global("NRT_incref"), decref: f.cx.find_global("NRT_decref") };
        runtime.incref.or(runtime.decref)?;
        f.insts().any(|inst| runtime.counting_call(f, inst).is_some()).then_some(runtime)
    }

    /// Which way `inst` counts, and on which pointer.
    fn counting_call(self, f: Function<'_>, inst: Inst) -> Option<(Direction, Value)> {
        let call = f.call(inst).filter(|_| matches!(f.op(inst), Op::Call(_)) && f.result_type(inst) == Type::VOID)?;
        let kind = match Some(call.function()?) {
            callee if callee == self.incref => Kind::Incref,
            callee if callee == self.decref => Kind::Decref,
            _ => return None,
        };
        Some((kind, *call.args.first()?))
    }
}

impl Events {
    pub(super) fn collect(f: Function<'_>, cfg: &Cfg, runtime: Runtime) -> Self {
        let mut scan = Scan {
            f,
            runtime,
            raise_marker: f.cx.symbol("numba_exception_output"),
            objects: [((Value::NULL, SmallVec::new()), NULL)].into_iter().collect(),
            only_arguments: true,
            hands_out: Vec::new(),
            blind_calls: Vec::new(),
        };
        let mut blocks = SecondaryMap::<Block, BlockEvents>::with_capacity(f.block_id_bound());
        cfg.reverse_postorder().iter().for_each(|&block| blocks[block] = scan.block(block));

        let publishing = cfg.reverse_postorder().iter().copied().filter(|&block| blocks[block].publishes);
        let published = flood(publishing, |block| f.successors(block));
        let handed_out = flood(scan.hands_out, |block| f.successors(block));
        for (block, index) in scan.blind_calls {
            if !scan.only_arguments || published[block] || handed_out[block] {
                blocks[block].list[index].kind = Kind::Release;
            }
        }
        Self { blocks, published }
    }
}

/// Marks `starts` and all that `next` leads to from them.
pub(super) fn flood<I: IntoIterator<Item = Block>>(
    starts: impl IntoIterator<Item = Block>,
    next: impl Fn(Block) -> I,
) -> SecondaryMap<Block, bool> {
    let mut marked = SecondaryMap::new();
    let mut work: Vec<Block> = starts.into_iter().collect();
    while let Some(block) = work.pop() {
        if !std::mem::replace(&mut marked[block], true) {
            work.extend(next(block));
        }
    }
    marked
}

type Path = SmallVec<[Value; 4]>;

struct Scan<'a> {
    f: Function<'a>,
    runtime: Runtime,
    raise_marker: Symbol,
    /// By the value that holds the pointer, and the path to it if that is an aggregate.
    objects: FxHashMap<(Value, Path), Object>,
    /// Whether every counted pointer is an argument of the function.
    only_arguments: bool,
    /// The blocks that give a pointer to code that may keep it.
    hands_out: Vec<Block>,
    /// The events of calls to external functions that are given no pointer.
    blind_calls: Vec<(Block, usize)>,
}

impl Scan<'_> {
    fn block(&mut self, block: Block) -> BlockEvents {
        let f = self.f;
        let mut events = BlockEvents::default();
        for inst in f.block_insts(block) {
            events.raises |= self.is_raise(inst);
            events.publishes |= self.publishes(inst);
            let kind = if let Some((kind, pointer)) = self.runtime.counting_call(f, inst) {
                kind(self.object(pointer))
            } else if !may_release(f, inst) {
                if !f.effects(inst).intersects(Effects::READS | Effects::WRITES) {
                    continue;
                }
                Kind::Use
            } else if f.call(inst).is_some_and(|call| self.is_blind(call)) {
                self.blind_calls.push((block, events.list.len()));
                Kind::Use
            } else {
                self.hands_out.push(block);
                Kind::Release
            };
            events.list.push(Event { inst, kind });
        }
        events
    }

    fn object(&mut self, pointer: Value) -> Object {
        let name = first_name(self.f, pointer);
        if self.f.cx.is_zero(name.0) {
            return NULL;
        }
        self.only_arguments &= name.0.as_param().is_some();
        let next = self.objects.len() as Object;
        *self.objects.entry(name).or_insert(next)
    }

    fn is_raise(&self, inst: Inst) -> bool {
        let cx = self.f.cx;
        let marker = self.f.attachment(inst, self.raise_marker).filter(|_| matches!(self.f.op(inst), Op::Store(_)));
        let flag = marker.and_then(|node| cx.md_tuple(node).first()?.as_value());
        flag.is_some_and(|flag| cx.as_u64(flag) == Some(1))
    }

    fn publishes(&self, inst: Inst) -> bool {
        let f = self.f;
        let is_computed_pointer = |value: Value| !value.is_const() && self.may_hold_pointer(value);
        match (f.op(inst), f.operands(inst)) {
            // Numba's functions return a status.
            (Op::Ret, &[value]) if f.type_of(value).is_int() => f.match_cast(value, CastOp::PtrToInt).is_some(),
            (Op::Store(_), &[value, _]) | (Op::Ret, &[value]) => is_computed_pointer(value),
            _ => f.intrinsic(inst).is_some_and(|intrinsic| intrinsic.is_transfer()),
        }
    }

    fn is_blind(&self, call: Call<'_>) -> bool {
        call.function().is_some_and(|id| self.f.cx.global(id).is_declaration())
            && !call.args.iter().chain(call.bundle_operands).any(|&arg| self.may_hold_pointer(arg))
    }

    /// An integer may be an address if it is as wide as one.
    fn may_hold_pointer(&self, value: Value) -> bool {
        let cx = self.f.cx;
        let ty = cx.scalar_type(self.f.type_of(value));
        let is_wide = ty.int_width() >= cx.index_type(Type::PTR).int_width();
        let is_plain_constant = cx.is_zero(value) || cx.as_int(value).is_some();
        !is_plain_constant && (ty.is_ptr() || ty.is_aggregate() || is_wide)
    }
}

fn may_release(f: Function<'_>, inst: Inst) -> bool {
    let Some(call) = f.call(inst) else {
        // An atomic operation may be a decref itself, or hand a reference to another thread.
        return match f.op(inst) {
            Op::Store(access) | Op::Load(access) => access.ordering > Some(AtomicOrdering::Unordered),
            op => matches!(op, Op::AtomicRmw(..) | Op::CmpXchg { .. } | Op::Fence(..) | Op::CatchPad | Op::CatchRet),
        };
    };
    let is_harmless = |id| HARMLESS.iter().any(|start| f.cx.bytes(f.cx.global(id).name()).starts_with(start));
    call.intrinsic().is_none()
        && call.memory().overall().contains(ModRef::WRITE)
        && !call.function().is_some_and(is_harmless)
}

/// Looks through what only renames a pointer: casts, zero offsets, and aggregates that it was put in.
fn first_name(f: Function<'_>, mut value: Value) -> (Value, Path) {
    let mut path = Path::new();
    for _ in 0..MAX_DEPTH {
        match f.def(value) {
            Some((Op::Cast(CastOp::BitCast), &[source])) => value = source,
            Some((Op::Gep(_), [base, indices @ ..])) if indices.iter().all(|&index| f.cx.is_zero(index)) => {
                value = *base
            }
            Some((Op::ExtractValue, [aggregate, outer @ ..])) => {
                path.insert_from_slice(0, outer);
                let (holder, rest) = inserted_field(f, *aggregate, &path, |value| value);
                (value, path) = (holder, Path::from_slice(rest));
            }
            _ => break,
        }
    }
    let field = || path.iter().try_fold(value, |outer, &index| f.cx.element(outer, f.cx.as_u64(index)?));
    match value.is_const().then(field).flatten() {
        Some(constant) => (constant, Path::new()),
        None => (value, path),
    }
}
