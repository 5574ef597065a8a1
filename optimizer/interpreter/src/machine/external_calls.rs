//! Calls that leave the checked code.
//!
//! The run before a pass makes up what each callee does, within its attributes, and records that in a [`Trace`]. The
//! run after the pass has to make the same calls in the same order, and is given the same results and writes. A call
//! that only computes may be moved, merged or dropped, so it is not in that order: its result is a function of its
//! arguments.

use llathe_ir::{AttrKind, Call, Function, Global, Inst, MemoryLocation, ModRef, Op, Symbol, TailKind, Type};
use llathe_libc::{Result, Stop, StopKind};
use rustc_hash::FxHashSet;

use super::access::Location;
use super::refine::{Links, Snapshot};
use super::{Flow, Machine, Mode};
use crate::memory::{Cell, Cells, Kind, Lifetime, Observers, State};
use crate::value::{Class, Provenance, Val, Word};
use crate::world::{Constraints, Origin};

/// The call with this number does not return, which ends a loop that might go on for ever.
const MAX_EVENTS: usize = 48;
/// The most bytes behind one argument that a callee writes.
const MAX_WRITTEN: u64 = 1024;
/// How many of the latest accesses a callee picks from, to overwrite what the function may have remembered.
const RECENT: usize = 8;

#[derive(Default)]
pub(crate) struct Trace {
    events: Vec<Event>,
    /// How many events the second run has met.
    next: usize,
    /// Whether a callee that only reads looks at the first byte behind each pointer.
    pub peeks: bool,
    /// Whether a callee may stay away for good.
    pub callees_hang: bool,
    /// Tells the functions whose calls may have been rewritten into others.
    pub is_libcall: Option<fn(&str) -> bool>,
    recent: Vec<(Location, u64)>,
    /// The first run's own objects that a callee may have kept a pointer to.
    escaped: FxHashSet<Provenance>,
    pub(super) links: Links,
}

struct Event {
    callee: String,
    args: Vec<Argument>,
    /// Memory as the callee finds it, and whether it looks beyond its arguments.
    memory: Snapshot,
    reads_all: bool,
    writes: Vec<(Location, Cells)>,
    ending: Reply,
    text: String,
}

#[derive(Clone)]
enum Reply {
    Returns(Val),
    Unwinds(Val),
    Stays,
}

struct Argument {
    value: Val,
    /// The size of the copy that is passed in place of the pointer.
    copied: Option<u64>,
    access: ModRef,
    is_kept: bool,
}

impl Trace {
    pub(super) fn note_access(&mut self, location: Location, len: u64) {
        if self.recent.len() == RECENT {
            self.recent.remove(0);
        }
        self.recent.push((location, len.min(16)));
    }

    /// The fault of a second run that has ended without making all the calls.
    pub fn missed_call(&self) -> Option<Stop> {
        self.events
            .get(self.next)
            .map(|event| self.other_calls(&[&event.callee], format!("it does not call {}", event.text)))
    }

    fn other_calls(&self, callees: &[&str], message: String) -> Stop {
        let mut names = callees.iter().filter_map(|callee| callee.strip_prefix('@'));
        if self.is_libcall.is_some_and(|is_libcall| names.any(is_libcall)) {
            return Stop::unsupported("a comparison of different calls of the C library");
        }
        Stop::new(StopKind::Differs, message)
    }

    /// How many calls the second run has made.
    pub(super) fn calls_made(&self) -> usize {
        self.next
    }

    pub fn calls(&self) -> impl Iterator<Item = &str> {
        self.events.iter().map(|event| &*event.text)
    }
}

impl<'m> Machine<'m> {
    fn trace(&mut self) -> &mut Trace {
        self.trace.as_mut().expect("only `check` has calls that go outside")
    }

    pub(super) fn call_external(
        &mut self,
        f: Function<'m>,
        inst: Inst,
        pointer: Val,
        id: Option<Global>,
        values: &[Val],
    ) -> Result<Flow> {
        let call = f.call(inst).expect("only calls come here");
        let callee = id.map_or_else(|| self.show(&pointer), |id| format!("@{}", self.cx.global_name(id)));
        let (effects, allowed) = (call.memory(), self.tags.effects());
        let is_pure = !effects.overall().contains(ModRef::WRITE) && !call.has_attr(AttrKind::NoReturn);
        let is_finite = call.has_attr(AttrKind::NoUnwind) && call.has_attr(AttrKind::WillReturn);
        if call.has_attr(AttrKind::ReturnsTwice) {
            return Err(Stop::unsupported("a function that returns twice"));
        } else if call.function().is_none() && id.is_some_and(|id| self.cx.global_attrs(id) != Default::default()) {
            // The callee's attributes would count once a pass has made the call direct.
            return Err(Stop::uncertain());
        } else if self.mode == Mode::All && !allowed.overall().contains(effects.overall()) {
            // The callee is known to do less than it says, but not where a pass might move the call.
            return Err(Stop::uncertain());
        }
        let args = self.arguments(&call, values)?;
        if is_pure {
            let result = self.call_pure(f, inst, callee, &args, is_finite)?;
            return self.call_returned(result);
        }
        let text = self.show_call(&callee, values);
        let reply = if self.mode == Mode::All {
            self.record(f, inst, callee, args, text)?
        } else {
            self.replay(&callee, &args, &text)?
        };
        match reply {
            Reply::Returns(_) if let Some(value) = returned_argument(&call, values) => self.call_returned(value),
            Reply::Returns(value)
                if f.result_type(inst) == Type::VOID || self.has_type(&value, f.result_type(inst)) =>
            {
                self.call_returned(value)
            }
            Reply::Returns(_) => Err(Stop::uncertain()),
            Reply::Unwinds(exception) => self.unwind(exception),
            Reply::Stays => Err(Stop::new(StopKind::Exit(0), "a call does not return")),
        }
    }

    pub(super) fn has_type(&self, value: &Val, ty: Type) -> bool {
        match value {
            Val::Poison => true,
            Val::Word(word) => crate::value::Shape::of(self.cx, ty).is_ok_and(|shape| shape == word.shape()),
            Val::List(elements) => {
                let fits = |(index, element)| self.has_type(element, crate::value::element_type(self.cx, ty, index));
                self.cx.element_count(ty) == Some(elements.len() as u64) && elements.iter().enumerate().all(fits)
            }
        }
    }

    /// Whether metadata on a running call limits what the callee may touch.
    fn is_blind(&self) -> bool {
        let kinds = [Symbol::NOALIAS, Symbol::ALIAS_SCOPE, Symbol::TBAA];
        self.frames.iter().any(|frame| kinds.iter().any(|&kind| frame.f.attachment(frame.inst, kind).is_some()))
    }

    fn arguments(&mut self, call: &Call<'_>, values: &[Val]) -> Result<Vec<Argument>> {
        let mut args = Vec::new();
        for (index, value) in values.iter().enumerate() {
            let copied = call.by_value(index).map(|(ty, _)| self.cx.alloc_size(ty).unwrap_or(0));
            let mut access = if self.is_blind() { ModRef::empty() } else { call.arg_access(index) };
            if call.arg_has_attr(index, AttrKind::Initializes) {
                access -= ModRef::READ;
            }
            if let Some(size) = copied.filter(|&size| size > 0) {
                self.locate(value, size, 1, ModRef::READ)?;
            }
            let is_slot =
                value.as_word().is_some_and(|it| self.slots[self.frame().slots..].contains(&self.object_of(it)));
            let is_tail = matches!(call.info.tail, Some(TailKind::Tail | TailKind::MustTail));
            if is_tail && is_slot && copied.is_none() && !access.is_empty() {
                return Err(Stop::undefined("a `tail` call is given a slot of its caller's stack"));
            }
            args.push(Argument { value: value.clone(), copied, access, is_kept: !call.arg_captures(index).is_empty() });
        }
        Ok(args)
    }

    fn call_pure(
        &mut self,
        f: Function<'m>,
        inst: Inst,
        callee: String,
        args: &[Argument],
        is_finite: bool,
    ) -> Result<Val> {
        let (call, ty) = (f.call(inst).expect("only calls come here"), f.result_type(inst));
        let mut key = llathe_ir::text::type_to_string(self.cx, ty);
        for arg in args {
            if arg.value.any(&|word| word.is_none_or(|word| word.unknown.is_some())) {
                return Err(Stop::uncertain());
            }
            let shown = arg.value.map(&mut |word| {
                let is_movable = self.object(self.object_of(word)).is_some_and(|object| object.movable);
                let is_pointer = word.class == Class::Pointer;
                if is_pointer && (is_movable || !arg.is_kept) {
                    Val::Poison
                } else {
                    Word::new(Class::Int, word.bits.clone()).into()
                }
            });
            if arg.value.any(&|word| word.is_some_and(|it| it.class == Class::Int && it.provenance != Provenance::NONE))
            {
                return Err(Stop::uncertain());
            }
            key += &format!(" {}", self.show(&shown));
            let is_readable = arg.value.as_word().is_some_and(|it| it.class == Class::Pointer && !it.bits.is_zero());
            if self.trace().peeks && is_readable && call.memory().at(MemoryLocation::Argument).contains(ModRef::READ) {
                key += &self.peek(arg)?.to_string();
            }
        }
        let (is_second, key) = (self.mode == Mode::One, (callee, key));
        let values: Vec<Val> = args.iter().map(|arg| arg.value.clone()).collect();
        let results = &self.world.results;
        let result = match results.get(&key) {
            Some(known) => known.clone(),
            None if is_second && !is_finite && results.keys().all(|known| known.0 != key.0) => {
                return Err(self.trace().other_calls(&[&key.0], format!("calls {}, which may not return", key.0)));
            }
            None => {
                let result = self.make_result(&call, ty, &self.show_call(&key.0, &values))?;
                self.world.results.insert(key, result.clone());
                result
            }
        };
        Ok(returned_argument(&call, &values).unwrap_or(result))
    }

    fn peek(&mut self, arg: &Argument) -> Result<u8> {
        let location = self.locate(&arg.value, 1, 1, ModRef::READ).ok().filter(|_| arg.access.contains(ModRef::READ));
        let cell = self.read_cells(location.ok_or_else(Stop::uncertain)?, 1)[0];
        let cell = self.world.settle_byte(cell)?;
        let is_address = cell.state == State::Pointer && self.is_unsettled(Provenance(cell.link));
        let is_settled = cell.state != State::Poison && cell.unknown == 0 && !is_address;
        is_settled.then_some(cell.bits).ok_or_else(Stop::uncertain)
    }

    fn show_call(&self, callee: &str, values: &[Val]) -> String {
        format!("{callee}({})", values.iter().map(|value| self.show(value)).collect::<Vec<_>>().join(", "))
    }

    fn make_result(&mut self, call: &Call<'_>, ty: Type, text: &str) -> Result<Val> {
        if ty == Type::VOID {
            return Ok(Val::Poison);
        }
        let constraints = Constraints::from_attrs(self.cx, &call.result_attrs(), Origin::Result);
        let result = self.world.value(self.cx, ty, &constraints)?;
        self.world.replies.push((text.to_owned(), result.clone()));
        Ok(result)
    }

    fn record(
        &mut self,
        f: Function<'m>,
        inst: Inst,
        callee: String,
        args: Vec<Argument>,
        text: String,
    ) -> Result<Reply> {
        let call = f.call(inst).expect("only calls come here");
        let is_tail = self.frames.iter().any(|frame| frame.f.call(frame.inst).is_some_and(|it| it.info.tail.is_some()));
        let beyond = (call.memory() & self.tags.effects()).at(MemoryLocation::Other);
        let beyond = if self.is_blind() { ModRef::empty() } else { beyond };
        let memory = self.snapshot(is_tail);
        // Runs that fork have to meet the same callees, which is simplest if those write nothing.
        let (mut writes, may_write) = (Vec::new(), self.forks.is_none());
        for (index, arg) in args.iter().enumerate().filter(|(_, arg)| arg.copied.is_none()) {
            let must_write = call.arg_has_attr(index, AttrKind::Initializes);
            if must_write && !may_write {
                return Err(Stop::uncertain());
            }
            let Some(pointer) = arg.value.as_word().filter(|it| it.class == Class::Pointer && it.unknown.is_none())
            else {
                continue;
            };
            let id = self.object_of(pointer);
            let Some(object) = self.object(id) else { continue };
            let (writes_all, room) = (
                must_write || object.kind != Kind::Input,
                (object.address + object.size).saturating_sub(pointer.low()),
            );
            if arg.is_kept {
                self.trace().escaped.insert(id);
            }
            if may_write && arg.access.contains(ModRef::WRITE) && (writes_all || self.world.random.one_in(2)) {
                writes.extend(self.overwrite(&arg.value, room.min(if writes_all { MAX_WRITTEN } else { 8 }))?);
            }
        }
        for (location, len) in std::mem::take(&mut self.trace().recent) {
            let has_escaped = self.trace().escaped.contains(&location.object) && !is_tail;
            let object = self.object(location.object).filter(|it| it.observers == Observers::Everybody || has_escaped);
            let width = self.cx.data_layout().pointer_bits(0);
            if let Some(pointer) =
                object.map(|object| Word::pointer(width, object.address + location.offset, location.object))
                && may_write
                && beyond.contains(ModRef::WRITE)
                && !self.tags.is_no_alias(location.object)
                && self.world.random.one_in(3)
            {
                writes.extend(self.overwrite(&pointer.into(), len)?);
            }
        }
        let ending = self.make_reply(f, inst, &callee, &text)?;
        let reads_all = beyond.contains(ModRef::READ);
        self.trace().events.push(Event { callee, args, memory, reads_all, writes, ending: ending.clone(), text });
        Ok(ending)
    }

    fn make_reply(&mut self, f: Function<'m>, inst: Inst, callee: &str, text: &str) -> Result<Reply> {
        let call = f.call(inst).expect("only calls come here");
        let promises = |kind| {
            self.frames
                .iter()
                .any(|it| it.f.has_attr(kind) || it.f.call(it.inst).is_some_and(|call| call.has_attr(kind)))
        };
        let (is_caught, must_return) = (matches!(f.op(inst), Op::Invoke(_)), promises(AttrKind::WillReturn));
        let may_unwind = if is_caught { !call.has_attr(AttrKind::NoUnwind) } else { !promises(AttrKind::NoUnwind) };
        if may_unwind && self.forks.is_none() && self.world.random.one_in(if is_caught { 6 } else { 24 }) {
            let ty = self.cx.struct_type(&[Type::PTR, Type::I32], false);
            return Ok(Reply::Unwinds(self.world.value(self.cx, ty, &Constraints::default())?));
        }
        let is_last = call.has_attr(AttrKind::NoReturn) || self.trace().events.len() >= MAX_EVENTS;
        if is_last && must_return {
            return Err(Stop::limit("calls"));
        } else if self.forks.is_some() {
            return self.common_reply(&call, f.result_type(inst), [callee, text], is_last);
        } else if is_last || !must_return && self.trace().callees_hang && self.world.random.one_in(16) {
            return Ok(Reply::Stays);
        }
        self.make_result(&call, f.result_type(inst), text).map(Reply::Returns)
    }

    /// A reply that depends only on the callee and on how many calls came before, and so is the same in each fork.
    fn common_reply(&mut self, call: &Call<'_>, ty: Type, [callee, text]: [&str; 2], is_last: bool) -> Result<Reply> {
        let number = self.trace().events.len();
        let key = |what| (callee.to_owned(), format!("{what} of call {number}"));
        if *self.world.results.entry(key("the end")).or_insert(is_last.into()) != is_last.into() {
            return Err(Stop::uncertain());
        } else if is_last {
            return Ok(Reply::Stays);
        }
        let result = self.world.results.get(&key("the result")).cloned();
        let result = result.map_or_else(|| self.make_result(call, ty, text), Ok)?;
        self.world.results.insert(key("the result"), result.clone());
        Ok(Reply::Returns(result))
    }

    /// Writes new input bytes, if a callee may.
    fn overwrite(&mut self, pointer: &Val, len: u64) -> Result<Option<(Location, Cells)>> {
        let Some(location) = (len > 0).then(|| self.locate(pointer, len, 1, ModRef::WRITE).ok()).flatten() else {
            return Ok(None);
        };
        let fill = self.world.input(len)?;
        let cells: Cells = (0..len).map(|offset| Cell::unwritten(fill, offset)).collect();
        self.write_cells(location, &cells);
        Ok(Some((location, cells)))
    }

    fn replay(&mut self, callee: &str, args: &[Argument], text: &str) -> Result<Reply> {
        let trace = self.trace.take().expect("only `check` has calls that go outside");
        let reply = match trace.events.get(trace.next) {
            Some(event) if event.callee == callee && event.args.len() == args.len() => self
                .follow(event, args, &mut trace.links)
                .map(|()| event.ending.clone())
                .map_err(|stop| match stop.kind {
                    StopKind::Differs => {
                        Stop::new(stop.kind, format!("calls {text} as call {}: {}", trace.next + 1, stop.message))
                    }
                    _ => stop,
                }),
            Some(event) => {
                Err(trace.other_calls(&[callee, &event.callee], format!("calls {text} in place of {}", event.text)))
            }
            None => Err(trace.other_calls(&[callee], format!("also calls {text}"))),
        };
        trace.next += 1;
        self.trace = Some(trace);
        reply
    }

    /// Checks that a callee finds what it did in the first run, and makes its writes.
    fn follow(&mut self, event: &Event, args: &[Argument], lasting: &mut Links) -> Result<()> {
        let mut links = lasting.clone();
        for (index, (before, after)) in event.args.iter().zip(args).enumerate() {
            let what = format!("argument {}", index + 1);
            if let Some(size) = before.copied {
                self.compare_copies(&event.memory, (&before.value, &after.value), size, &mut links, &what)?;
                continue;
            }
            // A pointer that is not kept may be one to another copy each time.
            let mut own = if before.is_kept { std::mem::take(&mut links) } else { links.without_locations() };
            self.compare_values(&event.memory, (&before.value, &after.value), &mut own, &what)?;
            if before.access.contains(ModRef::READ) {
                self.compare_pointee(&event.memory, &before.value, &mut own)?;
            }
            if before.is_kept { links = own } else { links.lend(own) }
        }
        if event.reads_all {
            self.compare_memory(&event.memory, Observers::Everybody, &mut links)?;
        }
        for (location, cells) in &event.writes {
            let location = links.location(&event.memory, *location).ok_or_else(Stop::uncertain)?;
            self.prepare(location.object)?;
            let is_there = |it: &&crate::memory::Object| {
                it.lifetime == Lifetime::Live
                    && it.writable
                    && location.offset.saturating_add(cells.len() as u64) <= it.size
            };
            if self.object(location.object).filter(is_there).is_none() {
                return Err(Stop::undefined("a callee writes to memory that is constant, too small or no longer live"));
            }
            self.write_cells(location, cells);
        }
        *lasting = links.without_loans();
        Ok(())
    }

    /// A volatile access to memory that others can see is in the order of the calls.
    pub(super) fn volatile_access(&mut self, op: Op, values: &[Val]) -> Result<()> {
        let argument =
            |value: &Val| Argument { value: value.clone(), copied: None, access: ModRef::empty(), is_kept: true };
        let (callee, args): (_, Vec<_>) = (format!("volatile {}", op.keyword()), values.iter().map(argument).collect());
        let text = self.show_call(&callee, values);
        if self.mode == Mode::One {
            return self.replay(&callee, &args, &text).map(drop);
        } else if self.trace().events.len() > 4 * MAX_EVENTS {
            return Err(Stop::limit("calls"));
        }
        let (memory, ending) = (self.snapshot(true), Reply::Returns(Val::Poison));
        self.trace().events.push(Event { callee, args, memory, reads_all: false, writes: Vec::new(), ending, text });
        Ok(())
    }
}

fn returned_argument(call: &Call<'_>, values: &[Val]) -> Option<Val> {
    (0..values.len()).find(|&index| call.arg_has_attr(index, AttrKind::Returned)).map(|index| values[index].clone())
}
