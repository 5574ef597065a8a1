//! Runs random programs before and after `copy-propagation` and `flag-elimination`.

use std::fmt::Write;

use llathe_ir::{Module, Random};

use crate::machine::execute;
use crate::random::{graph, terminator};
use crate::support::{optimize, parse};

/// A program that moves numbers between three slots and branches on them. Only forward edges skip `@next`.
fn program(random: &mut Random) -> String {
    let mut text = "declare i32 @next(i32)\ndefine void @f(i32 %x) {\n".to_owned();
    let size = 3 + random.index(10);
    for (index, successors) in graph(random, size, 8).iter().enumerate() {
        writeln!(text, "b{index}:").unwrap();
        for slot in (0..3).filter(|_| index == 0) {
            writeln!(text, "%s{slot} = alloca i32\nstore i32 %x, ptr %s{slot}").unwrap();
        }
        let goes_back = successors.iter().any(|&next| next <= index);
        let steps = if successors.len() > 1 { random.pick(&[0, 0, 1]) } else { 1 + random.index(2) };
        for step in 0..steps + usize::from(goes_back) {
            let (from, to, name) =
                (random.pick(&[0, 1, 1, 1, 2, 2]), random.pick(&[0, 0, 0, 1, 2]), format!("%v{index}.{step}"));
            let load = format!("{name} = load i32, ptr %s{from}");
            match if step == steps { 0 } else { random.index(4) } {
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
        (seen.len() < 20).then(|| random.index(3) as i64)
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
