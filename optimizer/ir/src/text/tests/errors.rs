//! Bad input gets the first error, with its place, and never a panic.

use super::round_trips::{DEBUG_INFO, EXCEPTIONS, GLOBALS, INSTRUCTIONS};
use super::{Backwards, read, try_read};
use crate::Serial;
use crate::text::{MAX_NESTING, ReadOptions, parse};

/// The error must be where the text has `→`.
#[track_caller]
fn assert_fails(marked: &str, message: &str) {
    let error = try_read(&marked.replace('→', "")).err().unwrap_or_else(|| panic!("accepted: {marked}"));
    assert!(error.message.contains(message), "{marked}: {error}");
    assert_eq!(error.pos.offset(), marked.find('→'), "{marked}: {error}");
}

#[test]
fn faults_in_bodies() {
    for (body, message) in [
        ("%y = add i32 →%missing, 1", "`%missing` is not defined"),
        ("%y = add i64 →%x, 1", "has the type `i32`, but is used as `i64`"),
        ("%y = add i64 %z, 1  →%z = add i32 1, 1", "has the type `i32`, but is used as `i64`"),
        ("→%x = add i32 1, 1", "defined twice"),
        ("%3 = add i32 1, 1  →%2 = add i32 1, 1", "numbers must rise"),
        ("→%y = store i32 1, ptr null", "no result"),
        ("%y = fadd →i32 %x, %x", "floating-point"),
        ("%y = trunc →i32 %x to i64", "cannot turn `i32` into `i64`"),
        ("%y = getelementptr {i8}, ptr null, i32 0, →i32 1", "has no field 1"),
        ("%y = getelementptr {i8}, ptr null, i32 0, →i32 %x", "`i32` constant"),
        ("%y = extractvalue [2 x i8] undef, →2", "has no element 2"),
        ("%y = shufflevector <1 x i8> undef, <1 x i8> undef, →<1 x i32> <i32 2>", "shuffle mask"),
        ("call void (i8) →@f(i32 1)", "argument 1"),
        ("call void →@nowhere()", "not defined or declared"),
        ("%y = load i8, ptr null, align →3", "power of two"),
        ("%y = load atomic i8, ptr null →release, align 1", "`release` makes no sense"),
        ("switch i8 0, label %0 [ i8 1, label %0  →i8 1, label %0 ]", "already has a case"),
        ("%y = add i32 1, 1  →next:", "terminator"),
        ("→frobnicate", "expected an instruction, found `frobnicate`"),
        ("store ptr blockaddress(@f, →%nowhere), ptr null", "no block `%nowhere`"),
        ("br label %0, !prof →!7", "`!7` is not defined"),
    ] {
        assert_fails(&format!("define void @f(i32 %x) {{ {body}\n ret void }}"), message);
    }
}

#[test]
fn faults_outside_bodies() {
    for (text, message) in [
        ("→BC", "expected a function"),
        ("@g = global i8 0  →@g = global i8 0", "twice"),
        ("@g = global →%missing zeroinitializer", "`%missing` is not defined"),
        ("@g = global [2 x i8] →[i8 1]", "has 2 elements, not 1"),
        ("@g = global {i8} {→i16 1}", "expected `i8`"),
        ("@g = global float →0.1", "cannot hold"),
        ("@g = global i32 →null", "cannot have the type `i32`"),
        ("@g = global ptr addrspace(1) →@g", "the type is `ptr`"),
        ("@g = global i64 →udiv (i64 ptrtoint (ptr @g to i64), i64 3)", "no longer exists"),
        ("@g = global i8 0, →comdat", "comdat `$g`"),
        ("@g = global [1 x i8] →c\"open", "never closed"),
        ("→%a = type { %b }  %b = type { [1 x %a] }", "contains itself"),
        ("declare →internal void @f()", "cannot be `internal`"),
        ("target datalayout = →\"?\"", "data layout"),
        ("!0 = →!DILocation(line: 1)", "needs a `scope`"),
        ("define void @f() { ret void→\n", "the text ends"),
    ] {
        assert_fails(text, message);
    }
}

#[test]
fn bitcode_is_named() {
    let error = parse(b"BC\xc0\xde\x35\x14", &ReadOptions::default(), &Serial).err().unwrap();
    assert!(error.message.contains("bitcode, not text"), "{error}");
}

#[test]
fn a_later_fault_does_not_hide_behind_what_it_leaves_undefined() {
    let user = "define void @f() { call void @g(), !note !0  call void @h()  ret void }";
    assert_fails(&format!("{user} declare void @g(→3) declare void @h() !0 = !{{?}}"), "expected a type");
    assert_fails(&format!("{user} define void @g() {{ ret void →declare void @h() !0 = !{{}}"), "an instruction");
}

#[test]
fn the_first_error_is_given_whatever_order_jobs_run_in() {
    let filler = "  fence seq_cst\n".repeat(5000);
    let text: String = (0..6).map(|n| format!("define void @f{n}() {{\n{filler} ret i{n}1 0 }}\n")).collect();
    let error = parse(text.as_bytes(), &ReadOptions::default(), &Backwards).err().unwrap();
    assert_eq!(error.pos.offset(), text.find("i01"));
}

#[test]
fn nesting_is_limited_to_what_a_small_stack_holds() {
    let shapes: [fn(usize) -> String; 4] = [
        |n| format!("@g = external global {}i8{}", "[1 x ".repeat(n), "]".repeat(n)),
        |n| format!("@g = global ptr {}@g{}", "getelementptr (i8, ptr ".repeat(n), ", i32 1)".repeat(n)),
        |n| format!("!n = !{{{}{}}}", "!{".repeat(n), "}".repeat(n)),
        |n| {
            (0..n).fold("@g = external global %t0\n".to_owned(), |text, i| {
                text + &format!("%t{i} = type {{ {} }}\n", if i + 1 < n { format!("%t{}", i + 1) } else { "i8".into() })
            })
        },
    ];
    let check = move || {
        for shape in shapes {
            read(&read(&shape(MAX_NESTING)).to_string());
            for depth in [MAX_NESTING + 1, 20_000] {
                assert!(try_read(&shape(depth)).err().unwrap().message.contains("levels deep"));
            }
        }
        let chain: String = (0..50_000).map(|n| format!("!{n} = !{{!{}}}\n", n + 1)).collect();
        let text = format!("!n = !{{!0}}\n\n{chain}!50000 = !{{}}\n");
        assert!(read(&text).to_string() == text);
    };
    // Code that is not optimized has far larger frames, and gets the stack that Rust gives a thread by default.
    let megabytes = if cfg!(debug_assertions) { 2 } else { 1 };
    std::thread::Builder::new().stack_size(megabytes << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn damaged_text_never_panics() {
    for text in [GLOBALS, INSTRUCTIONS, EXCEPTIONS, DEBUG_INFO].map(str::as_bytes) {
        for cut in (0..text.len()).step_by(5) {
            let stray = b"\"({[<!%@#;0,-\xff"[cut % 14];
            let (before, after) = (&text[..cut], &text[cut + 1..]);
            for damaged in [before.to_vec(), [before, after].concat(), [before, &[stray], after].concat()] {
                match parse(&damaged, &ReadOptions::default(), &Serial) {
                    Ok(module) => _ = read(&module.to_string()),
                    Err(error) => assert!(error.pos.offset().is_some_and(|offset| offset <= damaged.len())),
                }
            }
        }
    }
}
