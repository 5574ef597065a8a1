//! Fits what an object or side module imports to a C library for wasm32, and refuses what cannot fit.
//!
//! A finished module needs none of this, as llathe's own library has the types and constants of the source's target.

use llathe_ir::link::{Platform, c_name, rename_or_merge};
use llathe_ir::{CastOp, Global, Module, Op, Type, Value};

use crate::Error;
use crate::audit::is_listed;

/// What a library for wasm32 has otherwise, and the names that depend on it.
const UNPORTABLE: [(&str, &str); 5] = [
    ("numbers for errors", "__errno_location strerror strerror_r __xpg_strerror_r gai_strerror"),
    ("ticks in a second", "clock times"),
    (
        "structures",
        "__acrt_iob_func asctime asctime_r clock_getres clock_gettime clock_nanosleep fstat fstat64 fstatat futimens \
         getrusage glob gmtime gmtime_r localeconv localtime localtime_r lstat lstat64 mktime nanosleep poll readdir \
         readdir64 readv regcomp regexec scandir select stat stat64 strftime strptime timegm timespec_get utimensat \
         writev",
    ),
    (
        "constants",
        "__fpclassify __fpclassifyf __fpclassifyl faccessat feclearexcept fegetround feraiseexcept fesetround \
         fetestexcept mkdirat mmap newlocale nl_langinfo raise readlinkat renameat setlocale signal sysconf unlinkat",
    ),
    ("arrays of pointers", "environ getopt getopt_long getsubopt optarg tzname"),
];

/// The same, for Windows alone.
const UNPORTABLE_FROM_WINDOWS: [(&str, &str); 2] = [
    ("constants", "rand setvbuf"),
    (
        "wide characters",
        "btowc fgetwc fgetws fputwc fputws getwc getwchar isw* mbrtowc mbsrtowcs mbstowcs mbtowc putwc putwchar \
         towlower towupper ungetwc wcrtomb wcs* wctob wctomb wmem*",
    ),
];

pub(super) fn adapt(module: &mut Module) -> Result<(), Error> {
    let cx = &module.cx;
    let more: &[_] = if Platform::of(&cx.triple) == Platform::Windows { &UNPORTABLE_FROM_WINDOWS } else { &[] };
    let mut renamed = Vec::new();
    for (id, _) in cx.globals().filter(|(_, data)| data.is_declaration()) {
        let stated = cx.global_name(id);
        let name = c_name(&stated);
        if let Some((what, _)) = UNPORTABLE.iter().chain(more).find(|entry| is_listed(entry.1, name)) {
            return Err(refusal(module, id, &format!("`{stated}`"), what));
        } else if name != stated {
            renamed.push((id, name.to_owned()));
        }
    }
    if let Some(main) = cx.find_global("main").and_then(|id| module.function(id))
        && main.params().skip(1).any(|param| !main.is_unused(param))
    {
        return Err(refusal(module, main.id, "`argv` of `main`", "arrays of pointers"));
    }
    rename_or_merge(module, &renamed);
    narrow_loads_of_streams(module);
    Ok(())
}

fn refusal(module: &Module, id: Global, subject: &str, what: &str) -> Error {
    let message = format!(
        "{subject} cannot be retargeted from {}, as a C library for wasm32 has other {what}; compile the source for \
         wasm32, or make a finished module for llathe's own library",
        module.cx.triple
    );
    Error::new(message).at(module.cx.global(id).pos)
}

/// The library's `stdout` has four bytes, and what follows it is no part of the pointer.
fn narrow_loads_of_streams(module: &mut Module) {
    let cx = &module.cx;
    let streams = ["stdin", "stdout", "stderr"].into_iter().filter_map(|name| cx.find_global(name));
    let streams: Vec<Value> = streams.filter(|&id| cx.global(id).is_declaration()).map(Value::from).collect();
    if streams.is_empty() {
        return;
    }
    for mut ed in module.editors() {
        for inst in ed.insts().collect::<Vec<_>>() {
            let (ty, align) = (ed.result_type(inst), ed.cx.abi_align(Type::I32));
            if let (Op::Load(_), &[address], Type::PTR | Type::I64) = (ed.op(inst), ed.operands(inst), ty)
                && streams.contains(&address)
            {
                let mut build = ed.before(inst);
                let half = build.load(Type::I32, address, align);
                let whole = build.cast(if ty == Type::PTR { CastOp::IntToPtr } else { CastOp::ZExt }, half, ty);
                ed.replace(inst, whole);
            }
        }
    }
}
