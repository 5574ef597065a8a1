//! Undoes what a platform's headers and ABI make of the C library, so that its functions are found by their C names.

use super::replace_globals;
use crate::{BinOp, Body, Context, Global, Linkage, Module, Type, Value, Visibility};

/// What Apple's headers append to the name of a function, to pick one of its versions.
const VERSIONS: [&str; 5] = ["UNIX2003", "DARWIN_EXTSN", "INODE64", "NOCANCEL", "1050"];

/// Each of these has a namesake for `long double`, with an `l` at its end.
const FOR_DOUBLE: &str = "\
    acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs fdim floor fma \
    fmax fmin fmod frexp hypot ilogb ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan \
    nearbyint nextafter pow remainder remquo rint round scalbn sin sinh sqrt tan tanh tgamma trunc";

/// What some headers call a function or variable, and its name in C or POSIX.
const ALIASES: &str = "\
    __stdinp:stdin __stdoutp:stdout __stderrp:stderr __error:__errno_location _errno:__errno_location \
    __errno:__errno_location fopen64:fopen freopen64:freopen fseeko64:fseeko ftello64:ftello fgetpos64:fgetpos \
    fsetpos64:fsetpos _fseeki64:fseeko _ftelli64:ftello _IO_getc:getc _IO_putc:putc __getdelim:getdelim \
    _strtoi64:strtoll _strtoui64:strtoull _atoi64:atoll _abs64:llabs _strdup:strdup _stricmp:strcasecmp \
    _strnicmp:strncasecmp _time64:time _difftime64:difftime _hypot:hypot _hypotf:hypotf __tolower:tolower \
    __toupper:toupper __exp10:exp10 __exp10f:exp10f __bzero:bzero";

/// Whose headers a C program was compiled with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// Linux, and any other that is not named here.
    Linux,
    /// macOS and its relatives, the BSDs among them.
    Darwin,
    /// Windows, where `long` has 32 bits and `wchar_t` 16.
    Windows,
    /// Any for WebAssembly.
    Wasi,
}

impl Platform {
    /// The platform of a target triple. The empty triple is wasm32.
    pub fn of(triple: &str) -> Self {
        let has = |names: &[&str]| names.iter().any(|name| triple.contains(name));
        if triple.is_empty() || triple.starts_with("wasm") {
            Self::Wasi
        } else if has(&["apple", "darwin", "macos", "bsd"]) {
            Self::Darwin
        } else if has(&["windows", "win32", "mingw", "uefi"]) && !has(&["cygnus"]) {
            Self::Windows
        } else {
            Self::Linux
        }
    }
}

/// The name in C or POSIX for what a platform's headers call `name`, such as `sscanf` for `__isoc99_sscanf`.
pub fn c_name(name: &str) -> &str {
    if !name.starts_with('_') && !name.ends_with("64") {
        return name;
    }
    let alias = || ALIASES.split(' ').find_map(|entry| entry.strip_prefix(name)?.strip_prefix(':'));
    ["__isoc99_", "__isoc23_"].iter().find_map(|prefix| name.strip_prefix(prefix)).or_else(alias).unwrap_or(name)
}

/// Gives each global with an assembler label, such as `"\01_fputs$UNIX2003"`, its name in C. Where `long double` is
/// `double`, `sinl` becomes `sin`, and where `div` returns its structure in registers, it gets a body.
pub fn use_c_names(module: &mut Module) {
    let cx = &module.cx;
    let platform = Platform::of(&cx.triple);
    let is_native = platform != Platform::Wasi;
    let has_underscore = match platform {
        Platform::Darwin => !cx.triple.contains("bsd"),
        _ => platform == Platform::Windows && cx.triple.starts_with('i'),
    };
    let name = |id| unlabelled(cx, id, has_underscore).or_else(|| is_native.then(|| for_double(cx, id))?);
    let names: Vec<_> = cx.globals().filter_map(|(id, _)| Some((id, name(id)?))).collect();
    rename_or_merge(module, &names);
    for name in ["div", "ldiv", "lldiv", "imaxdiv"].into_iter().filter(|_| is_native) {
        define_division(module, name);
    }
}

/// Renames globals. If a name is taken and one of the two is a declaration, the other takes its place.
pub fn rename_or_merge(module: &mut Module, names: &[(Global, String)]) {
    let (cx, mut merged) = (&mut module.cx, Vec::<(Global, Global)>::new());
    // Definitions come first, so that what has taken a declaration's place keeps it.
    let (declared, defined): (Vec<_>, Vec<_>) = names.iter().partition(|entry| cx.global(entry.0).is_declaration());
    for (id, name) in defined.into_iter().chain(declared) {
        let name = cx.symbol(name);
        let Err(owner) = cx.rename_global(*id, name) else { continue };
        if cx.global(*id).is_declaration() && !cx.global(owner).linkage.is_local() {
            merged.push((*id, owner));
        } else if cx.global(owner).is_declaration() {
            let renamed = cx.rename_global(owner, cx.symbol("")).and_then(|()| cx.rename_global(*id, name));
            merged.extend(renamed.map(|()| (owner, *id)));
        }
    }
    replace_globals(module, &merged);
    merged.into_iter().for_each(|(old, _)| module.remove_global(old));
}

fn unlabelled(cx: &Context, id: Global, has_underscore: bool) -> Option<String> {
    let data = cx.global(id);
    let label = cx.bytes(data.name()).strip_prefix(&[1]).filter(|_| !data.linkage.is_local())?;
    let mut name = str::from_utf8(label).ok()?.strip_prefix(if has_underscore { "_" } else { "" })?;
    while let Some((stem, _)) = name.rsplit_once('$').filter(|it| data.is_declaration() && VERSIONS.contains(&it.1)) {
        name = stem;
    }
    (!name.is_empty() && !name.starts_with("llvm.") && data.comdat.is_none()).then(|| name.to_owned())
}

fn is_imported_function(cx: &Context, id: Global) -> bool {
    cx.global(id).is_declaration() && cx.global(id).as_function().is_some()
}

fn for_double(cx: &Context, id: Global) -> Option<String> {
    let name = is_imported_function(cx, id).then(|| cx.global_name(id))?;
    let stem = name.strip_suffix('l').filter(|stem| FOR_DOUBLE.split(' ').any(|known| known == *stem));
    let stem = stem.or((name == "strtold").then_some("strtod"))?;
    let signature = cx.signature(cx.global(id).value_type);
    (signature.result == Type::DOUBLE || signature.params.first() == Some(&Type::DOUBLE)).then(|| stem.to_owned())
}

/// The result has the bytes of the structure, whether its type is one integer or two.
fn define_division(module: &mut Module, name: &str) -> Option<()> {
    let cx = &module.cx;
    let id = cx.find_global(name).filter(|&id| is_imported_function(cx, id))?;
    let signature = cx.signature(cx.global(id).value_type).clone();
    let (result, &[ty @ (Type::I32 | Type::I64), other]) = (signature.result, &*signature.params) else { return None };
    let size = cx.alloc_size(ty).filter(|size| ty == other && cx.alloc_size(result) == Some(2 * size))?;
    module.set_body(id, Box::new(Body::new(&signature.params)));
    let data = module.cx.global_mut(id);
    (data.linkage, data.visibility) = (Linkage::Internal, Visibility::Default);
    (data.dll_storage, data.attachments) = Default::default();
    let mut ed = module.edit(id)?;
    let (block, align) = (ed.add_block(), ed.cx.abi_align(ty));
    let mut build = ed.at_end(block);
    let slot = build.alloca(result, align);
    for (op, offset) in [(BinOp::SDiv, 0), (BinOp::SRem, size)] {
        let (value, field) = (build.binary(op, Value::param(0), Value::param(1)), build.field_address(slot, offset));
        build.store(value, field, align);
    }
    let both = build.load(result, slot, align);
    build.ret(Some(both));
    Some(())
}
