//! The passes that are built on transforms and visitors.

use std::fmt::Write;

use llathe_ir::{Module, Serial};
use llathe_passes::{Pipeline, RunOptions};

use crate::machine::execute;
use crate::random::{Random, terminator};
use crate::support::{optimize, parse};

#[test]
fn copies_through_slots_go() {
    let text = "
        declare void @escape(ptr)
        define i32 @f(i32 %x, i1 %c) {
          %once = alloca i32
          %twice = alloca i32
          %late = alloca i32
          %shared = alloca i32
          store i32 %x, ptr %once
          store i32 %x, ptr %shared
          store i32 1, ptr %twice
          %local = load i32, ptr %twice
          call void @escape(ptr %shared)
          br i1 %c, label %side, label %join
        side:
          store i32 2, ptr %twice
          store i32 3, ptr %late
          br label %join
        join:
          %a = load i32, ptr %once
          %b = load i32, ptr %twice
          %d = load i32, ptr %late
          %e = load i32, ptr %shared
          %sum = add i32 %a, %local
          ret i32 %sum
        }";
    optimize("copy-propagation", text)
        .has("add i32 %x, 1")
        .lacks("%once")
        .has("%b = load")
        .has("%d = load")
        .has("%e = load");
}

#[test]
fn copies_in_ssa_form_go() {
    let text = "
        define ptr @f(ptr %p, ptr %q, i1 %c) {
        entry:
          %s = insertvalue { ptr, ptr } poison, ptr %p, 0
          %t = insertvalue { ptr, ptr } %s, ptr %q, 1
          %field = extractvalue { ptr, ptr } %t, 0
          %same = getelementptr [4 x i8], ptr %field, i32 0, i32 0
          br i1 %c, label %a, label %b
        a:
          %x = phi ptr [ %same, %entry ], [ %y, %b ]
          br label %b
        b:
          %y = phi ptr [ %p, %entry ], [ %x, %a ]
          %real = phi ptr [ %p, %entry ], [ %q, %a ]
          %z = select i1 %c, ptr %y, ptr %p
          br i1 %c, label %a, label %end
        end:
          store ptr %real, ptr %z
          ret ptr %y
        }";
    optimize("copy-propagation", text).has("store ptr %real, ptr %p").has("ret ptr %p").counts("phi", 1);
}

const FLAG_IN_SLOT: &str = "
    define i32 @f(i1 %c, i8 %x) {
    entry:
      %flag = alloca i8
      br i1 %c, label %set, label %copy
    set:
      store i8 1, ptr %flag
      br label %test
    copy:
      store i8 %x, ptr %flag
      br label %test
    test:
      %byte = load i8, ptr %flag
      %bit = trunc i8 %byte to i1
      br i1 %bit, label %yes, label %no
    yes:
      ret i32 1
    no:
      ret i32 0
    }";

#[test]
fn a_flag_in_a_slot_or_a_phi_goes() {
    for passes in ["flag-elimination", "mem2reg,flag-elimination"] {
        let out = optimize(passes, FLAG_IN_SLOT);
        out.lacks("%flag")
            .lacks("test")
            .has("trunc i8 %x to i1")
            .has("br label %yes")
            .counts("label %yes, label %no", 1);
    }
}

#[test]
fn a_flag_that_is_needed_elsewhere_stays() {
    optimize("flag-elimination", &FLAG_IN_SLOT.replace("ret i32 1", "%wide = zext i8 %byte to i32 ret i32 %wide"))
        .has("test:");
    optimize("flag-elimination", &FLAG_IN_SLOT.replace("load i8", "load volatile i8")).has("test:");
    let escaping = FLAG_IN_SLOT.replace("store i8 1, ptr %flag", "store i8 1, ptr %flag call void @g(ptr %flag)");
    optimize("flag-elimination", &format!("{escaping} declare void @g(ptr)")).counts("br label %test", 2);
    let read_later = FLAG_IN_SLOT.replace("ret i32 1", "%again = load i8, ptr %flag ret i32 1");
    optimize("flag-elimination", &read_later).lacks("test").counts("store", 2);
}

#[test]
fn a_short_circuit_branches_directly() {
    let text = "
        define i32 @f(i1 %a, i1 %b) {
        entry:
          br i1 %a, label %right, label %test
        right:
          br label %test
        test:
          %both = phi i1 [ false, %entry ], [ %b, %right ]
          %which = phi i32 [ 1, %entry ], [ 2, %right ]
          br i1 %both, label %yes, label %no
        yes:
          br label %no
        no:
          %result = phi i32 [ %which, %test ], [ 3, %yes ]
          ret i32 %result
        }";
    let out = optimize("flag-elimination", text);
    out.has("br i1 %a, label %right, label %no").has("br i1 %b, label %yes, label %no").lacks("test");
    out.has("[ 1, %entry ]").has("[ 2, %right ]");
}

/// A program that moves numbers between three slots and branches on them. Only forward edges skip `@next`.
fn program(random: &mut Random) -> String {
    let mut text = "declare i32 @next(i32)\ndefine void @f(i32 %x) {\n".to_owned();
    let size = 3 + random.below(10);
    for (index, successors) in random.graph(size, 8).iter().enumerate() {
        writeln!(text, "b{index}:").unwrap();
        for slot in (0..3).filter(|_| index == 0) {
            writeln!(text, "%s{slot} = alloca i32\nstore i32 %x, ptr %s{slot}").unwrap();
        }
        let goes_back = successors.iter().any(|&next| next <= index);
        let steps = if successors.len() > 1 { random.pick(&[0, 0, 1]) } else { 1 + random.below(2) };
        for step in 0..steps + usize::from(goes_back) {
            let (from, to, name) =
                (random.pick(&[0, 1, 1, 1, 2, 2]), random.pick(&[0, 0, 0, 1, 2]), format!("%v{index}.{step}"));
            let load = format!("{name} = load i32, ptr %s{from}");
            match if step == steps { 0 } else { random.below(4) } {
                0 => writeln!(text, "{load}\n{name}n = call i32 @next(i32 {name})\nstore i32 {name}n, ptr %s{to}"),
                1 => writeln!(text, "{load}\nstore i32 {name}, ptr %s{to}"),
                _ => writeln!(text, "store i32 {from}, ptr %s{to}"),
            }
            .unwrap();
        }
        let tested = if successors.is_empty() { 1 } else { random.pick(&[0, 0, 0, 2]) };
        writeln!(text, "%c{index} = load i32, ptr %s{tested}").unwrap();
        match successors[..] {
            [] => writeln!(text, "call i32 @next(i32 %c{index})\ncall i32 @next(i32 {index})\nret void"),
            [yes, no] => {
                writeln!(text, "%t{index} = icmp eq i32 %c{index}, 1\nbr i1 %t{index}, label %b{yes}, label %b{no}")
            }
            _ => writeln!(text, "{}", terminator(successors, &format!("%c{index}"))),
        }
        .unwrap();
    }
    text + "}"
}

fn trace(module: &Module, seed: u64) -> Vec<i64> {
    let (mut random, mut seen) = (Random::new(seed), Vec::new());
    execute(module, &[seed as i64 % 3], &mut |_, arguments| {
        seen.push(arguments[0]);
        (seen.len() < 20).then(|| random.below(3) as i64)
    });
    seen
}

#[test]
fn random_programs_do_the_same() {
    let passes = ["copy-propagation", "flag-elimination"];
    let flags = passes.map(|pass| ("verify", pass)).into_iter().chain([("mem2reg", "flag-elimination")]);
    for (first, pass) in flags.chain([("mem2reg,flag-elimination", "copy-propagation")]) {
        let mut changed = 0;
        for seed in 0..200 {
            let before = optimize(first, &program(&mut Random::new(seed)));
            let after = optimize(pass, before.text());
            if after.text() == before.text() {
                continue;
            }
            changed += 1;
            let modules = [&before, &after].map(|output| parse(output.text()));
            for input in 0..6 {
                assert_eq!(trace(&modules[0], input), trace(&modules[1], input), "{}\n{}", before.text(), after.text());
            }
        }
        assert!(changed >= 5, "{pass} after {first} changed only {changed} programs");
    }
}

#[test]
fn replace_calls_takes_two_names() {
    let text =
        "declare void @f()  declare void @g()  declare i8 @h()  define void @main() { call void @f()  ret void }";
    optimize("replace-calls<from=f;to=g>", text).has("call void @g()").lacks("call void @f()");
    let failure = |passes| {
        Pipeline::parse(passes)
            .unwrap()
            .run(&mut parse(text), &RunOptions::default(), &Serial)
            .err()
            .unwrap()
            .to_string()
    };
    assert!(failure("replace-calls<from=f;to=h>").contains("`@h` cannot stand in for `@f`"));
    assert!(failure("replace-calls<from=absent;to=g>").contains("no function `@absent`"));
    assert!(Pipeline::parse("replace-calls<from=f>").err().unwrap().to_string().contains("needs the parameter `to`"));
}
