//! The attributes that no term stands for. The new version may state one only if the old one did, or if what it has
//! been seen to do bears it out.

use llathe_ir::{
    Attachments, Attr, AttrKind, AttrList, AttrValue, Call, Captures, Context, Flags, Function, Global, Inst,
    MemoryEffects, MemoryLocation, ModRef, Symbol, TailKind,
};
use rustc_hash::FxHashSet;

use super::objects::ObjectKind;
use super::{Execution, Result, Side, unsupported};
use crate::terms::Term;

/// The positions of attributes. Those of the parameters follow.
const FUNCTION: usize = 0;
const FIRST_PARAMETER: usize = 2;

#[derive(PartialEq)]
enum Class {
    /// It is part of the execution, or changes no behaviour.
    Settled,
    /// Caller and callee have to agree on it.
    Abi,
    Promise,
}

fn class(attr: Attr) -> Class {
    use AttrKind::*;
    let Attr::Keyword(kind, _) = attr else { return Class::Promise };
    match kind {
        NoUndef | NonNull | Align | Range | NoFpClass | Dereferenceable | DereferenceableOrNull => Class::Settled,
        NoReturn | NoUnwind | WillReturn => Class::Settled,
        AlwaysInline | Cold | Hot | InlineHint | MinSize | NoDuplicate | NoInline | NoMerge | OptNone | OptSize => {
            Class::Settled
        }
        SignExt | ZeroExt | NoExt | InReg | ByVal | ByRef | Sret | Nest | SwiftSelf | SwiftAsync | ElementType => {
            Class::Abi
        }
        NullPointerIsValid | StrictFp => Class::Abi,
        _ => Class::Promise,
    }
}

fn stated(cx: &Context, lists: &[AttrList], wanted: Class) -> Vec<(usize, Attr)> {
    let mut found = Vec::new();
    let positions = FIRST_PARAMETER + lists.iter().map(|&list| cx.all_param_attrs(list).len()).max().unwrap_or(0);
    for position in 0..positions {
        for &list in lists {
            let set = match position.checked_sub(FIRST_PARAMETER) {
                Some(index) => cx.param_attrs(list, index),
                None => {
                    if position == FUNCTION {
                        cx.function_attrs(list)
                    } else {
                        cx.result_attrs(list)
                    }
                }
            };
            // The alignment of a copy is part of how it is passed.
            let is_of_copy =
                |attr| matches!(attr, Attr::Keyword(AttrKind::Align, _)) && cx.has_attr(set, AttrKind::ByVal);
            for &attr in cx.attrs(set) {
                if (if is_of_copy(attr) { Class::Abi } else { class(attr) }) == wanted
                    && !found.contains(&(position, attr))
                {
                    found.push((position, attr));
                }
            }
        }
    }
    found
}

pub(super) fn abi(cx: &Context, lists: &[AttrList]) -> Vec<(usize, Attr)> {
    stated(cx, lists, Class::Abi)
}

fn follows(old: &[(usize, Attr)], (position, new): (usize, Attr)) -> bool {
    use AttrValue::{Captures, Memory};
    old.iter().filter(|old| old.0 == position).any(|&(_, old)| match (old, new) {
        (Attr::Keyword(_, Memory(old)), Attr::Keyword(_, Memory(new))) => old & new == old,
        (
            Attr::Keyword(_, Captures { other, result }),
            Attr::Keyword(_, Captures { other: kept, result: returned }),
        ) => kept.contains(other) && (kept | returned).contains(result),
        (Attr::Keyword(AttrKind::ReadNone, _), Attr::Keyword(AttrKind::ReadOnly | AttrKind::WriteOnly, _)) => true,
        _ => old == new,
    })
}

/// What an event or a computation promises.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Promises {
    attrs: Vec<(usize, Attr)>,
    tags: Vec<(Symbol, llathe_ir::Md)>,
    /// That the callee leaves the caller's stack alone.
    is_tail: bool,
    flags: Flags,
}

impl Promises {
    pub fn of_call(cx: &Context, f: Function<'_>, inst: Inst) -> Self {
        let call = f.call(inst).expect("only calls come here");
        let callee = call.function().map(|id| cx.global_attrs(id)).unwrap_or_default();
        let mut attrs = stated(cx, &[call.info.attrs, callee], Class::Promise);
        // These describe how the callee is compiled.
        attrs.retain(|attr| !matches!(attr.1, Attr::String(..) | Attr::Keyword(AttrKind::UwTable, _)));
        Self { attrs, is_tail: is_tail(&call), flags: f.flags(inst), ..Self::of_access(cx, f.attachments(inst)) }
    }

    /// What a call whose meaning is known adds to that.
    pub fn of_site(cx: &Context, call: &Call<'_>, reaches_slots: bool) -> Self {
        let mut attrs = stated(cx, &[call.info.attrs], Class::Promise);
        attrs.retain(|attr| !matches!(attr.1, Attr::String(..)));
        Self { attrs, is_tail: is_tail(call) && reaches_slots, ..Self::default() }
    }

    pub fn of_access(cx: &Context, attachments: Attachments) -> Self {
        let tags = cx.attachment_list(attachments).iter().filter(|tag| is_about_aliasing(cx, tag.0));
        Self { tags: tags.copied().collect(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn imply(&self, new: &Self, has_shared_slots: bool) -> bool {
        new.attrs.iter().all(|&attr| follows(&self.attrs, attr))
            && new.tags.iter().all(|tag| self.tags.contains(tag))
            && self.flags.contains(new.flags)
            && (self.is_tail || !new.is_tail || !has_shared_slots)
    }
}

fn is_tail(call: &Call<'_>) -> bool {
    matches!(call.info.tail, Some(TailKind::Tail | TailKind::MustTail))
}

/// Refuses an instruction of the new version whose metadata may promise what the prover does not look at.
pub(super) fn refuse_unknown_metadata(cx: &Context, attachments: Attachments) -> Result<()> {
    const APPLIED: [&str; 7] =
        ["noundef", "nonnull", "align", "range", "nofpclass", "dereferenceable", "dereferenceable_or_null"];
    const HINTS: [&str; 9] = [
        "DIAssignID",
        "annotation",
        "heapallocsite",
        "llvm.loop",
        "nontemporal",
        "nosanitize",
        "prof",
        "srcloc",
        "unpredictable",
    ];
    let is_known = |kind| {
        is_about_aliasing(cx, kind) || APPLIED.iter().chain(&HINTS).any(|name| name.as_bytes() == cx.bytes(kind))
    };
    match cx.attachment_list(attachments).iter().find(|attachment| !is_known(attachment.0)) {
        Some(&(kind, _)) => unsupported(format!("`!{}`", cx.text(kind))),
        None => Ok(()),
    }
}

pub(super) fn is_about_aliasing(cx: &Context, kind: Symbol) -> bool {
    [Symbol::TBAA, Symbol::TBAA_STRUCT, Symbol::ALIAS_SCOPE, Symbol::NOALIAS, Symbol::INVARIANT_LOAD].contains(&kind)
        || cx.bytes(kind) == b"invariant.group"
}

/// What a call that was not followed may do.
pub(super) struct CallRecord {
    callee: Option<Global>,
    effects: MemoryEffects,
    attrs: [llathe_ir::AttrSet; 2],
    /// The objects that it is given, with what it may do to each.
    pub pointers: Vec<(Term, ModRef)>,
}

impl CallRecord {
    pub fn new(call: &Call<'_>) -> Self {
        Self { callee: call.function(), effects: call.memory(), attrs: call.function_attrs(), pointers: Vec::new() }
    }

    pub fn anything() -> Self {
        Self { callee: None, effects: MemoryEffects::ANY, attrs: Default::default(), pointers: Vec::new() }
    }
}

impl Execution<'_, '_> {
    fn attribute_lists(&self) -> [AttrList; 2] {
        [self.claim.before_attrs, self.cx.global_attrs(self.claim.after.id)]
    }

    pub(super) fn compare_signatures(&self) -> Result<()> {
        let [old, new] = self.attribute_lists().map(|list| abi(self.cx, &[list]));
        let [first, second] = [self.claim.before, self.claim.after]
            .map(|f| f.global().as_function().map(|it| (it.convention, it.personality)));
        let agree = first
            .zip(second)
            .is_some_and(|(old, new)| old.0 == new.0 && old.1.zip(new.1).is_none_or(|(old, new)| old == new));
        if old == new && agree { Ok(()) } else { unsupported("a change to how the function is called") }
    }

    pub(super) fn check_new_promises(&mut self, result: Option<&super::control::Edge>) -> Result<()> {
        let [old, new] = self.attribute_lists().map(|list| stated(self.cx, &[list], Class::Promise));
        for (position, attr) in new {
            let is_old = follows(&old, (position, attr));
            // Where the old version stores poison, the new one could store a pointer that both promise not to keep.
            if is_old && !matches!(attr, Attr::Keyword(AttrKind::Captures, _)) {
                continue;
            }
            let Attr::Keyword(kind, value) = attr else { return unsupported("a new string attribute") };
            let argument =
                position.checked_sub(FIRST_PARAMETER).and_then(|index| self.arguments[index].first().copied());
            let holds = match (kind, value, argument) {
                (AttrKind::NoFree | AttrKind::NoSync, _, None) => self.all_callees_have(&[kind]),
                (AttrKind::NoRecurse, ..) => {
                    self.all_callees_have(&[kind, AttrKind::NoCallback]) && !self.reaches_itself(AttrKind::NoCallback)
                }
                (AttrKind::MustProgress, ..) => self.claim.after.has_attr(AttrKind::WillReturn),
                (_, AttrValue::Memory(effects), _) => {
                    let (actual, _) = self.effects(None);
                    actual & effects == actual
                }
                (_, AttrValue::Captures { other, result }, Some(pointer)) => {
                    let [kept, returned] = self.captures_of(Side::After, pointer.object);
                    let excused =
                        if is_old { self.captures_of(Side::Before, pointer.object) } else { [Captures::empty(); 2] };
                    (other | excused[0]).contains(kept) && (other | result | excused[1]).contains(returned)
                }
                (AttrKind::ReadNone | AttrKind::ReadOnly | AttrKind::WriteOnly, _, Some(pointer)) => {
                    let allowed = ModRef::from_bits_truncate(
                        u8::from(kind == AttrKind::ReadOnly) | u8::from(kind == AttrKind::WriteOnly) << 1,
                    );
                    allowed.contains(self.effects(Some(pointer.object)).1)
                }
                (AttrKind::Returned, _, Some(argument)) => result.is_none_or(|edge| edge.values[..] == [argument]),
                _ => false,
            };
            if !holds {
                return unsupported(format!("why `{kind}` holds of the new version"));
            }
        }
        // A function that returns because its calls of itself do has been shown nothing.
        let [old, new] =
            self.attribute_lists().map(|list| self.cx.has_attr(self.cx.function_attrs(list), AttrKind::WillReturn));
        if new && !old && self.reaches_itself(AttrKind::WillReturn) {
            unsupported("why `willreturn` holds of the new version")
        } else {
            Ok(())
        }
    }

    fn calls(&self) -> &[CallRecord] {
        &self.traces[Side::After as usize].calls
    }

    fn all_callees_have(&self, any_of: &[AttrKind]) -> bool {
        let has =
            |call: &CallRecord| call.attrs.iter().any(|&set| any_of.iter().any(|&kind| self.cx.has_attr(set, kind)));
        self.calls().iter().all(has)
    }

    /// Whether calls may lead back to the function. A declaration with the attribute `trusted` ends the search.
    fn reaches_itself(&mut self, trusted: AttrKind) -> bool {
        let mut work: Vec<Global> = self.calls().iter().filter_map(|call| call.callee).collect();
        let mut seen = FxHashSet::default();
        while let Some(id) = work.pop() {
            let Some(f) = self.claim.module.function(id) else {
                if self.cx.function_has_attr(id, trusted) {
                    continue;
                }
                return true;
            };
            if !seen.insert(id) {
                continue;
            } else if [self.claim.before.id, self.claim.after.id].contains(&id)
                || self.spend(f.inst_count() as u64).is_err()
            {
                return true;
            }
            for call in f.insts().filter_map(|inst| f.call(inst)).filter(|call| call.intrinsic().is_none()) {
                let Some(callee) = call.function() else { return true };
                work.push(callee);
            }
        }
        false
    }

    fn captures_of(&self, side: Side, object: Term) -> [Captures; 2] {
        self.traces[side as usize].captures.get(&object).copied().unwrap_or([Captures::empty(); 2])
    }

    /// The memory that the new version may touch, and what it may do through pointers based on one argument.
    fn effects(&mut self, argument: Option<Term>) -> (MemoryEffects, ModRef) {
        let trace = &self.traces[Side::After as usize];
        let own =
            trace.accesses.iter().map(|it| (it.pointer.object, if it.writes { ModRef::WRITE } else { ModRef::READ }));
        let passed = trace.calls.iter().flat_map(|call| {
            call.pointers.iter().map(|&(object, access)| (object, access & call.effects.at(MemoryLocation::Argument)))
        });
        let uses: Vec<(Term, ModRef)> = own.chain(passed).filter(|it| !it.1.is_empty()).collect();
        let beyond = |call: &CallRecord| call.effects.with(MemoryLocation::Argument, ModRef::empty());
        let mut effects = trace.calls.iter().fold(MemoryEffects::NONE, |all, call| all | beyond(call));
        let arguments: Vec<Term> = self.arguments.iter().flatten().map(|scalar| scalar.object).collect();
        let has_got_out =
            |this: &Self, object| this.captures_of(Side::After, object)[0].intersects(Captures::PROVENANCE);
        let mut through = ModRef::empty();
        for (object, access) in uses {
            for object in self.choices(object) {
                let places: &[MemoryLocation] = match self.objects.known.get(&object).map(|known| known.kind) {
                    Some(ObjectKind::Variable(_)) => &[MemoryLocation::Other],
                    Some(_) => &[],
                    None if object != Term::NO_OBJECT && arguments.contains(&object) => &[MemoryLocation::Argument],
                    None if arguments.iter().any(|&it| has_got_out(self, it)) => {
                        &[MemoryLocation::Argument, MemoryLocation::Other]
                    }
                    None => &[MemoryLocation::Other],
                };
                effects = places.iter().fold(effects, |all, &place| all | MemoryEffects::only(place, access));
                through |= if Some(object) == argument { access } else { ModRef::empty() };
            }
        }
        // Whoever has got the pointer may use it for anything that the function does.
        let is_loose = argument.is_some_and(|object| has_got_out(self, object));
        (effects, if is_loose { effects.overall() } else { through })
    }
}
