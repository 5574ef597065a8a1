//! What an object tells a linker.

use wasmparser::{
    BinaryReader, Linking, LinkingSectionReader, RelocSectionReader, SegmentFlags, SymbolFlags, SymbolInfo,
};

use crate::harness::{check_wasm, custom_section, object};

const IR: &str = r#"$group = comdat any
    @text = private unnamed_addr constant [3 x i8] c"hi\00"
    @zeros = global [100 x i8] zeroinitializer, align 16
    @pointer = linkonce_odr hidden global ptr getelementptr (i8, ptr @zeros, i32 4), comdat($group)
    @kept = internal global ptr @group, section "mine"
    @maybe = extern_weak global i32
    @inside = alias i8, getelementptr (i8, ptr @zeros, i32 8)
    @llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"
    @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 5, ptr @start, ptr null }]
    @llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 3, ptr @start, ptr null }]
    declare void @print(ptr, ptr) "wasm-import-module"="host" "wasm-import-name"="show"
    declare void @never_called()
    define internal void @start() { call void @print(ptr @text, ptr @maybe)  ret void }
    define linkonce_odr i32 @group() comdat { %r = load i32, ptr @pointer  ret i32 %r }
    define i32 @main() "wasm-export-name"="run" {
      %callee = load ptr, ptr @kept
      %r = call i32 %callee()
      %base = ptrtoint ptr @zeros to i32
      %offset = sub i32 %r, %base
      ret i32 %offset
    }
    !wasm.custom_sections = !{!0, !0}
    !0 = !{!"notes", !"ab"}"#;

fn subsections(wasm: &[u8]) -> Vec<Linking<'_>> {
    let (data, offset) = custom_section(wasm, "linking").unwrap();
    LinkingSectionReader::new(BinaryReader::new(data, offset)).unwrap().into_iter().map(Result::unwrap).collect()
}

fn symbols(wasm: &[u8]) -> Vec<(&str, SymbolFlags)> {
    let Linking::SymbolTable(table) = subsections(wasm).remove(0) else { panic!("the symbols come first") };
    let describe = |symbol| match symbol {
        SymbolInfo::Func { name, flags, .. } => (name.unwrap_or("(import)"), flags),
        SymbolInfo::Data { name, flags, .. } => (name, flags),
        _ => ("(other)", SymbolFlags::empty()),
    };
    table.into_iter().map(|symbol| describe(symbol.unwrap())).collect()
}

#[test]
fn symbols_carry_linkage_and_visibility() {
    let wasm = object(IR);
    let symbols = symbols(&wasm);
    for expected in [
        (".Ltext", SymbolFlags::BINDING_LOCAL),
        ("zeros", SymbolFlags::empty()),
        ("inside", SymbolFlags::empty()),
        ("pointer", SymbolFlags::BINDING_WEAK | SymbolFlags::VISIBILITY_HIDDEN),
        ("kept", SymbolFlags::BINDING_LOCAL | SymbolFlags::NO_STRIP),
        ("maybe", SymbolFlags::BINDING_WEAK | SymbolFlags::UNDEFINED),
        ("print", SymbolFlags::UNDEFINED | SymbolFlags::EXPLICIT_NAME),
        ("__original_main", SymbolFlags::EXPORTED),
        ("main", SymbolFlags::empty()),
    ] {
        assert!(symbols.contains(&expected), "{expected:?} in {symbols:?}");
    }
    assert!(!wasm.windows(12).any(|bytes| bytes == b"never_called"));
    assert_eq!(custom_section(&wasm, "notes").unwrap().0, b"abab");
}

#[test]
fn segments_constructors_and_comdats_are_listed() {
    let wasm = object(IR);
    let [_, Linking::SegmentInfo(segments), Linking::InitFuncs(constructors), Linking::ComdatInfo(comdats)] =
        &subsections(&wasm)[..]
    else {
        panic!("four subsections");
    };
    let segments: Vec<_> =
        segments.clone().into_iter().flatten().map(|it| (it.name, it.alignment, it.flags.bits())).collect();
    let strings = SegmentFlags::STRINGS.bits();
    assert_eq!(
        segments,
        [("mine", 2, 4), (".bss.zeros", 4, 0), (".data.pointer", 2, 0), (".rodata..Ltext", 0, strings)]
    );
    let symbols = symbols(&wasm);
    let constructors: Vec<_> = constructors
        .clone()
        .into_iter()
        .flatten()
        .map(|it| (it.priority, symbols[it.symbol_index as usize].0))
        .collect();
    assert_eq!(constructors, [(3, ".Lregister_destructors.3"), (5, "start")]);
    let comdats: Vec<_> = comdats.clone().into_iter().flatten().map(|it| (it.name, it.symbols.count())).collect();
    assert_eq!(comdats, [("group", 2)]);
}

#[test]
fn relocations_name_their_symbols() {
    let wasm = object(IR);
    let (data, offset) = custom_section(&wasm, "reloc.DATA").unwrap();
    let entries = RelocSectionReader::new(BinaryReader::new(data, offset)).unwrap().entries();
    let symbols = symbols(&wasm);
    let found: Vec<_> =
        entries.into_iter().flatten().map(|it| (it.ty as u8, symbols[it.index as usize].0, it.addend)).collect();
    assert_eq!(found, [(2, "group", 0), (5, "zeros", 4)]);
}

#[test]
fn an_object_is_consistent_before_it_is_linked() {
    check_wasm(&object(IR), &[("run()", 4)]);
}
