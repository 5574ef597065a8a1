//! Refuses what the code generator does not understand, so that nothing that a module asks for is silently dropped.
//!
//! A module has few distinct sets of attributes and kinds of call. So those are judged first, and the instructions
//! are only searched if one of them is at fault.

mod table;

use llathe_ir::{
    Attr, AttrList, AttrSet, CallInfo, ComdatSelection, Context, DenormalMode, FloatKind, Function, GlobalData,
    GlobalKind, MdOperand, Module, Op, StartupSection, Symbol,
};
use rustc_hash::FxHashMap;
pub(crate) use table::is_listed;
use table::{Kind, refusal};

use crate::{Error, Output};

struct Audit<'a> {
    cx: &'a Context,
    /// Why each set that cannot be compiled cannot.
    refused: FxHashMap<AttrSet, String>,
}

pub(crate) fn check(module: &Module, output: Output) -> Result<(), Error> {
    let cx = &module.cx;
    check_flags(module)?;
    let mut verdicts = FxHashMap::default();
    let mut refused_attr = |attr: &Attr| {
        let name = match *attr {
            Attr::Keyword(kind, _) => kind.keyword().as_bytes(),
            Attr::String(key, _) => cx.bytes(key),
        };
        verdicts.entry(name).or_insert_with(|| refusal(Kind::Attribute, &String::from_utf8_lossy(name))).clone()
    };
    let refused_set = |set| Some((set, cx.attrs(set).iter().find_map(&mut refused_attr)?));
    let audit = Audit { cx, refused: cx.attr_sets().filter_map(refused_set).collect() };
    let has_doubtful_calls = cx.call_infos().any(|info| audit.call(info).is_some());
    let forbidden = cx.symbol("dontcall-error");
    let has_forbidden_calls = cx.attr_sets().any(|set| cx.string_attr(set, forbidden).is_some());
    let may_flush = cx.attr_sets().any(|set| flushing_attr(cx, set).is_some());
    // The comdats of an object keep whichever group comes first.
    let unusual_comdats =
        module.comdats.iter().filter(|it| output == Output::Object && it.selection != ComdatSelection::Any);
    let unusual_comdats: FxHashMap<_, _> = unusual_comdats.map(|it| (it.name, it.selection)).collect();
    for (id, global) in cx.globals().filter(|(_, global)| !global.is_declaration()) {
        let selection = global.comdat.and_then(|name| refusal(Kind::Comdat, unusual_comdats.get(&name)?.keyword()));
        let of_linking = selection.or_else(|| (output == Output::SideModule).then(|| interposition(global)).flatten());
        let Some(f) = module.function(id) else {
            let Some(why) = audit.global(global).or(of_linking) else { continue };
            return Err(Error::new(format!("@{}: {why}", cx.global_name(id))).at(global.pos));
        };
        let in_call = |inst| {
            let call = f.call(inst)?;
            let message = call.function_attrs().into_iter().find_map(|set| cx.string_attr(set, forbidden));
            let forbidding = |message| format!("the callee has the attribute `dontcall-error`: {}", cx.text(message));
            Some((audit.call(call.info).or(message.map(forbidding))?, f.pos(inst)))
        };
        let own = audit.global(global).or(of_linking).or_else(|| may_flush.then(|| flushes_denormals(f)).flatten());
        let found = own
            .map(|why| (why, global.pos))
            .or_else(|| (has_doubtful_calls || has_forbidden_calls).then(|| f.insts().find_map(in_call)).flatten());
        if let Some((why, position)) = found {
            return Err(Error::new(why).at(position).in_function(cx.global_name(id)));
        }
    }
    Ok(())
}

fn check_flags(module: &Module) -> Result<(), Error> {
    let cx = &module.cx;
    if let Some(why) = module.named_metadata.iter().find_map(|(name, _)| refusal(Kind::NamedMetadata, &cx.text(*name)))
    {
        return Err(Error::new(why));
    }
    for flag in module.named_nodes("llvm.module.flags") {
        if let [_, MdOperand::String(name), _] = *cx.md_tuple(flag)
            && let Some(why) = refusal(Kind::ModuleFlag, &cx.text(name))
        {
            return Err(Error::new(why));
        }
    }
    Ok(())
}

fn section(name: &str) -> Option<String> {
    match StartupSection::from_name(name) {
        Some(StartupSection::Constructors | StartupSection::Destructors) => None,
        _ => refusal(Kind::Section, name),
    }
}

/// A side module uses its own definitions, even if the main program has others of their names.
fn interposition(global: &GlobalData) -> Option<String> {
    (global.is_interposable() && !global.linkage.is_interposable()).then(|| {
        "a side module cannot follow the module flag `SemanticInterposition`; compile with `-fno-semantic-interposition`"
            .into()
    })
}

/// The attribute that has denormal operands count as zero. Results may be flushed, but never have to be.
fn flushing_attr(cx: &Context, set: AttrSet) -> Option<String> {
    let keys = [(Symbol::DENORMAL_FP_MATH, FloatKind::Double), (Symbol::DENORMAL_FP_MATH_F32, FloatKind::Float)];
    keys.into_iter().find_map(|(key, kind)| {
        let value = cx.text(cx.string_attr(set, key)?);
        let flushes = !matches!(cx.denormal_modes(set, kind).input, DenormalMode::Ieee | DenormalMode::Dynamic);
        flushes.then(|| format!("\"{}\"=\"{value}\"", cx.text(key)))
    })
}

fn flushes_denormals(f: Function<'_>) -> Option<String> {
    let attr = flushing_attr(f.cx, f.cx.function_attrs(f.cx.global_attrs(f.id)))?;
    let computes = |inst| {
        let is_operation = matches!(f.op(inst), Op::Binary(_) | Op::FCmp(_) | Op::Cast(_) | Op::AtomicRmw(..));
        (is_operation || f.intrinsic(inst).is_some())
            && f.operands(inst).iter().any(|&operand| f.cx.scalar_type(f.type_of(operand)).is_float())
    };
    f.insts().any(computes).then(|| {
        format!("WebAssembly never takes a denormal for zero, as `{attr}` asks; compile with `-fdenormal-fp-math=ieee`")
    })
}

impl Audit<'_> {
    fn attrs(&self, list: AttrList) -> Option<String> {
        let cx = self.cx;
        let own = [cx.function_attrs(list), cx.result_attrs(list)];
        own.iter().chain(cx.all_param_attrs(list)).find_map(|set| self.refused.get(set)).cloned()
    }

    fn call(&self, info: &CallInfo) -> Option<String> {
        let bundle = || info.bundles.iter().find_map(|&(tag, _)| refusal(Kind::Bundle, &self.cx.text(tag)));
        self.attrs(info.attrs).or_else(|| convention(info.convention)).or_else(bundle)
    }

    fn global(&self, global: &GlobalData) -> Option<String> {
        let cx = self.cx;
        let stated = |is_there: bool, keyword| is_there.then(|| refusal(Kind::Property, keyword)).flatten();
        let own = match &global.kind {
            GlobalKind::Function(info) => (self.attrs(info.attrs).or_else(|| convention(info.convention)))
                .or_else(|| stated(info.gc.is_some(), "gc"))
                .or_else(|| stated(info.prefix.is_some(), "prefix"))
                .or_else(|| stated(info.prologue.is_some(), "prologue")),
            GlobalKind::Variable(info) => self.refused.get(&info.attrs).cloned(),
            _ => None,
        };
        own.or_else(|| stated(global.partition.is_some(), "partition")).or_else(|| section(&cx.text(global.section?)))
    }
}

fn convention(convention: llathe_ir::CallingConvention) -> Option<String> {
    (convention != Default::default()).then(|| refusal(Kind::Convention, &convention.to_string())).flatten()
}
