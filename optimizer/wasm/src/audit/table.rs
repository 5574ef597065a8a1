//! What the code generator does with each attribute, module flag, section, calling convention and operand bundle.
//!
//! `docs/attributes.md` is made from this table.

use Verdict::{Ignored, Obeyed, Refused};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Attribute,
    Property,
    ModuleFlag,
    NamedMetadata,
    Section,
    Convention,
    Bundle,
    Comdat,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(test), expect(dead_code, reason = "only the manual shows effects and reasons"))]
enum Verdict {
    /// With what comes of it.
    Obeyed(&'static str),
    /// With the reason why that is safe.
    Ignored(&'static str),
    /// With the reason and the remedy.
    Refused(&'static str),
}

/// Names, with spaces between them; `_` matches a space too, and a last `*` any rest. The first row that matches counts.
type Rows = &'static [(&'static str, Verdict)];

const SANITIZER: Verdict = Refused("llathe adds no instrumentation; compile without `-fsanitize`");
const PROFILING: Verdict = Refused("llathe adds no instrumentation; compile without profiling, tracing and coverage");
const UNKNOWN: Verdict = Refused("llathe does not know what it asks for; remove it if the program does not rely on it");
const HARDENING: Verdict =
    Ignored("it guards return addresses, branch targets or registers, which a Wasm program cannot reach");
const MACHINE: Verdict =
    Ignored("it chooses among registers, instructions or addressing modes, which is the engine's job");

const ATTRIBUTES: Rows = &[
    ("signext zeroext byval sret align elementtype", Obeyed("the C ABI")),
    ("target-cpu target-features", Obeyed("the module's features")),
    ("wasm-export-name wasm-import-module wasm-import-name", Obeyed("the names of exports and imports")),
    ("no-prototype", Obeyed("the type of an import is that of its first call")),
    ("ssp sspstrong sspreq stack-protector-buffer-size", Obeyed("the stack protector")),
    ("returns_twice disable-tail-calls", Obeyed("no tail calls")),
    ("nobuiltin no-builtins no-builtin-*", Obeyed("no call of a library function is added or folded")),
    ("optnone noinline alwaysinline minsize optsize", Obeyed("by the passes")),
    ("convergent noduplicate nomerge null_pointer_is_valid strictfp", Obeyed("the passes keep to their limits")),
    ("denormal-fp-math denormal-fp-math-f32", Obeyed("by the passes; arithmetic that must flush operands is refused")),
    ("dontcall-error", Obeyed("a call that survives the passes is an error")),
    (
        "alloc-family alloc-variant-zeroed allocalign allockind allocptr allocsize builtin byref captures dead_on_return \
         dead_on_unwind dereferenceable dereferenceable_or_null immarg initializes memory modular-format mustprogress \
         noalias nocallback nocreateundeforpoison nodivergencesource noext nofpclass nofree nonnull norecurse noreturn \
         nosync noundef nounwind null-pointer-is-valid range readnone readonly returned speculatable \
         uniform-work-group-size vector-function-abi-variant _ZGV* vscale_range willreturn writable writeonly",
        Ignored("it is a promise, which nothing has to make use of"),
    ),
    (
        "approx-func-fp-math less-precise-fpmad no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math \
         no-trapping-math reciprocal-estimates unsafe-fp-math correctly-rounded-divide-sqrt-fp-math",
        Ignored("arithmetic is exactly IEEE 754's, and never traps"),
    ),
    (
        "call-inline-cost call-threshold-bonus cold coro_elide_safe coro_only_destroy_when_complete function-inline-* \
         hot inline-max-stacksize inline-remark inlinehint memprof nooutline optdebug optforfuzzing \
         profile-sample-accurate sample-profile-suffix-elision-policy thunk use-sample-profile",
        Ignored("it is a hint, which changes no result"),
    ),
    ("dontcall-warn warn-stack-size no-inline-line-tables", Ignored("it is about warnings or DWARF, and not code")),
    (
        "alignstack fmv-features hybrid_patchable indirect-tls-seg-refs inreg jumptable min-legal-vector-width nest \
         no-jump-tables no-realign-stack no_callee_saved_registers no_caller_saved_registers noimplicitfloat \
         nonlazybind noredzone prefer-vector-width stackrealign tune-cpu use-soft-float",
        MACHINE,
    ),
    ("frame-pointer no-frame-pointer-elim* uwtable", Ignored("the engine walks and unwinds the stack")),
    (
        "branch-protection-pauth-lr branch-target-enforcement fn_ret_thunk_extern guard_nocf guarded-control-stack \
         nocf_check ptrauth-auth-traps ptrauth-indirect-gotos ptrauth-returns shadowcallstack sign-return-address* \
         zero-call-used-regs",
        HARDENING,
    ),
    (
        "darwin-stkchk-strong-link no-stack-arg-probe probe-stack stack-probe-size",
        Ignored("linear memory has no guard pages to touch"),
    ),
    (
        "disable_sanitizer_instrumentation noprofile nosanitize_bounds nosanitize_coverage skipprofile",
        Ignored("it forbids instrumentation, of which there is none"),
    ),
    ("sanitize_* safestack", SANITIZER),
    ("counting-function fentry-call function-instrument instrument-function-* patchable-function* xray-*", PROFILING),
    ("speculative_load_hardening", Refused("the engine decides what runs speculatively; compile without that option")),
    (
        "presplitcoroutine",
        Refused("a coroutine has to be split; start the pipeline with `coro-early,coro-split,coro-cleanup`"),
    ),
    (
        "inalloca naked preallocated swiftasync swifterror swiftself",
        Refused("it needs another target's stack or registers; use the C calling convention"),
    ),
    ("*", UNKNOWN),
];

const PROPERTIES: Rows = &[
    ("personality", Obeyed("exceptions")),
    ("dso_local", Obeyed("a position-independent object reaches the symbol without the global offset table")),
    ("code_model dllexport dllimport", Ignored("the kind of output decides how symbols are reached")),
    ("gc", Refused("there are no stack maps; keep roots in memory, and remove it")),
    ("prefix prologue", Refused("code has no address to put data at; keep the data in a variable")),
    ("partition", Refused("the output is one module; compile without `-fsymbol-partition`")),
];

const MODULE_FLAGS: Rows = &[
    (
        "SemanticInterposition",
        Obeyed("the passes do not rely on a definition that can be replaced; refused in a side module"),
    ),
    ("Dwarf_Version", Obeyed("with `-g`, DWARF 5 if it asks for that, and else 4")),
    ("PIC_Level", Obeyed("an object for wasm32 is position-independent")),
    ("wchar_size min_enum_size target-abi", Ignored("the front end has applied it")),
    (
        "CodeView* DWARF64 Debug_Info_Version debug-info-assignment-tracking",
        Ignored("it is about debug information, and not code"),
    ),
    (
        "CG_Profile CSProfileSummary ProfileSummary StrictVTablePointers* Virtual_Function_Elim openmp",
        Ignored("it is a hint"),
    ),
    (
        "Code_Model Large_Data_Threshold MaxTLSAlign PIE_Level RtLibUseGOT SDK_Version darwin.target_variant.* \
         direct-access-external-data import-call-optimization",
        Ignored("the kind of output decides how symbols are reached"),
    ),
    ("EnableSplitLTOUnit LTOPostLink ThinLTO UnifiedLTO", Ignored("it is about LLVM's own linking")),
    ("exception-model wasm-feature-*", Ignored("the features are worked out from the code")),
    ("NumRegisterParameters SkipRaxSetup indirect_branch_cs_prefix override-stack-alignment", MACHINE),
    (
        "frame-pointer probe-stack stack-probe-size uwtable winx64-eh-unwindv2",
        Ignored("it is the default for an attribute that is ignored"),
    ),
    (
        "branch-protection-pauth-lr branch-target-enforcement cf-protection-* cfguard ehcontguard \
         function_return_thunk_extern guarded-control-stack sign-return-address*",
        HARDENING,
    ),
    ("CFI_Canonical_Jump_Tables Cross-DSO_CFI cfi-* kcfi* nosanitize_*", SANITIZER),
    ("stack-protector-guard*", Refused("the guard is always `__stack_chk_guard`; compile without that option")),
    ("*", UNKNOWN),
];

const NAMED_METADATA: Rows = &[
    ("wasm.custom_sections", Obeyed("custom sections")),
    ("llvm.ident", Obeyed("a finished module from rustc carries what rustc links in")),
    ("llvm.gcov", PROFILING),
    ("*", Ignored("metadata may be dropped; a library that it names has to be given to the linker")),
];

/// Those of constructors and destructors are obeyed too; `StartupSection` has their names.
const SECTIONS: Rows = &[
    (".custom_section.*", Obeyed("the variable becomes a custom section")),
    ("llvm.metadata", Obeyed("the variable is left out")),
    (
        "__llvm_cov* __llvm_prf_* __sancov_* __LLVM_COV,* __DATA,__llvm_prf_* __DATA,__sancov_* .lcov* .lprf* .SCOV*",
        PROFILING,
    ),
    ("asan_globals hwasan_globals __DATA,__asan_* .ASAN$*", SANITIZER),
    (
        ".init .fini .CRT$* __DATA,__objc_* __DATA,__interpose",
        Refused("only another target's loader reads it; register the function as a constructor"),
    ),
    ("*", Obeyed("its variables lie together, between `__start_NAME` and `__stop_NAME`; functions have no address")),
];

const CONVENTIONS: Rows = &[
    ("ccc", Obeyed("the C ABI")),
    ("tailcc ghccc", Obeyed("the C ABI, with tail calls")),
    (
        "aarch64_vector_pcs coldcc cxx_fast_tlscc fastcc preserve_allcc preserve_mostcc preserve_nonecc win64cc \
         x86_64_sysvcc x86_fastcallcc x86_regcallcc x86_stdcallcc x86_thiscallcc x86_vectorcallcc",
        MACHINE,
    ),
    ("swiftcc swifttailcc", Refused("Swift's hidden parameters are not passed; use the C calling convention")),
    ("*", Refused("WebAssembly has nothing like it; use the C calling convention")),
];

const BUNDLES: Rows = &[
    ("funclet", Obeyed("exceptions")),
    (
        "align cold convergencectrl dereferenceable* ignore nonnull noundef separate_storage",
        Ignored("it is a promise, which nothing has to make use of"),
    ),
    ("kcfi", SANITIZER),
    ("*", UNKNOWN),
];

const COMDATS: Rows = &[
    ("any", Obeyed("the linker keeps one group")),
    ("*", Refused("an object's comdats have only the kind `any`; use that, or make a finished module")),
];

impl Kind {
    fn noun_and_rows(self) -> (&'static str, Rows) {
        match self {
            Self::Attribute => ("attribute", ATTRIBUTES),
            Self::Property => ("keyword", PROPERTIES),
            Self::ModuleFlag => ("module flag", MODULE_FLAGS),
            Self::NamedMetadata => ("named metadata", NAMED_METADATA),
            Self::Section => ("section", SECTIONS),
            Self::Convention => ("calling convention", CONVENTIONS),
            Self::Bundle => ("operand bundle", BUNDLES),
            Self::Comdat => ("comdat selection", COMDATS),
        }
    }
}

/// Whether `name` is among names with spaces between them, of which one that ends in `*` stands for all that start so.
pub(crate) fn is_listed(patterns: &str, name: &str) -> bool {
    let (mut patterns, name) = (patterns.as_bytes().split(|&byte| byte == b' '), name.as_bytes());
    patterns.any(|pattern| pattern.strip_suffix(b"*").map_or(pattern == name, |start| name.starts_with(start)))
}

fn verdict(rows: Rows, name: &str) -> Option<Verdict> {
    let name = name.replace(' ', "_");
    rows.iter().find(|(patterns, _)| is_listed(patterns, &name)).map(|row| row.1)
}

/// The message for a name that cannot be compiled.
pub(super) fn refusal(kind: Kind, name: &str) -> Option<String> {
    let (noun, rows) = kind.noun_and_rows();
    let Refused(why) = verdict(rows, name)? else { return None };
    Some(format!("the {noun} `{}` cannot be compiled: {why}", name.escape_debug()))
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use llathe_ir::{AttrKind, StartupSection};

    use super::*;

    #[test]
    fn every_keyword_attribute_has_a_row() {
        let listed = &ATTRIBUTES[..ATTRIBUTES.len() - 1];
        let missing: Vec<_> = AttrKind::ALL.iter().filter(|kind| verdict(listed, kind.keyword()).is_none()).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }

    #[test]
    fn the_manual_has_the_table() {
        const HEADER: &str = "| Kind | Names | Is | Because, or with this effect |\n|---|---|---|---|\n";
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/attributes.md");
        let page = std::fs::read_to_string(path).unwrap();
        let mut expected = page.split(HEADER).next().unwrap().to_owned() + HEADER;
        let [first, last] = [StartupSection::Constructors, StartupSection::Destructors]
            .map(|kind| kind.names().collect::<Vec<_>>().join(" "));
        let startup = [
            (&*first, Obeyed("its functions are constructors; an ELF name may end in `.PRIORITY`")),
            (&*last, Obeyed("its functions are destructors; an ELF name may end in `.PRIORITY`")),
        ];
        use Kind::*;
        for kind in [Attribute, Property, ModuleFlag, NamedMetadata, Section, Convention, Bundle, Comdat] {
            let (noun, rows) = kind.noun_and_rows();
            for &(names, verdict) in startup.iter().filter(|_| matches!(kind, Section)).chain(rows) {
                let spell = |name: &str| match name {
                    "*" => "any other".into(),
                    _ if name.starts_with(char::is_uppercase) => format!("`{}`", name.replace('_', " ")),
                    _ => format!("`{name}`"),
                };
                let names: Vec<String> = names.split(' ').map(spell).collect();
                let (word, why) = match verdict {
                    Obeyed(effect) => ("obeyed", effect),
                    Ignored(reason) => ("ignored", reason),
                    Refused(remedy) => ("refused", remedy),
                };
                writeln!(expected, "| {noun} | {} | {word} | {why} |", names.join(", ")).unwrap();
            }
        }
        expect_test::expect_file![path].assert_eq(&expected);
    }
}
