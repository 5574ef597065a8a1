//! Shapes that could take quadratically many phis or steps: the result stays small, and does the same.

use crate::machine::execute;
use crate::support::{optimize, parse};

fn repeat(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| text(index) + "\n").collect()
}

/// Runs `passes` on a function of `%x` with this body, and gives the result, which has to call `@use` as it did.
fn optimized(passes: &str, body: &str, inputs: &[i64]) -> String {
    let before = format!("declare i32 @use(i32)\ndefine void @f(i32 %x) {{\n{body}\n}}");
    let after = optimize(passes, &before).text().to_owned();
    let modules = [parse(&before), parse(&after)];
    for &input in inputs {
        let [old, new] = modules.each_ref().map(|module| {
            let mut seen = Vec::new();
            execute(module, &[input], &mut |_, arguments| {
                seen.push(arguments[0]);
                Some(arguments[0] + seen.len() as i64 % 3)
            });
            seen
        });
        assert_eq!(old, new, "for {input}");
    }
    after
}

#[test]
fn threading_repeated_tests_makes_no_phis() {
    let tests = repeat(200, |i| {
        let (bound, next) = (i % 100, i + 1);
        format!(
            "b{i}: %c{i} = icmp ugt i32 %x, {bound}  br i1 %c{i}, label %t{i}, label %b{next}
             t{i}: call i32 @use(i32 {i})  br label %b{next}"
        )
    });
    let after = optimized("gvn,jump-threading", &format!("br label %b0\n{tests}b200: ret void"), &[0, 1, 50, 99, 100]);
    assert_eq!(after.matches(" phi ").count(), 0);
}

#[test]
fn short_lives_are_promoted_where_frontiers_are_long() {
    const COUNT: usize = 600;
    let slots = repeat(COUNT, |i| format!("%s{i} = alloca i32"));
    // Each step may leave for a ladder, which is in the frontier of all the steps before it.
    let steps = repeat(COUNT, |i| {
        let next = i + 1;
        format!(
            "b{i}: %v{i} = call i32 @use(i32 {i})  store i32 %v{i}, ptr %s{i}
                   %c{i} = icmp eq i32 %v{i}, {i}  br i1 %c{i}, label %t{i}, label %j{i}
             t{i}: store i32 %x, ptr %s{i}  br label %j{i}
             j{i}: %l{i} = load i32, ptr %s{i}  call i32 @use(i32 %l{i})
                   %d{i} = icmp eq i32 %x, {i}  br i1 %d{i}, label %out{i}, label %b{next}
             out{i}: br label %out{next}"
        )
    });
    let body = format!("{slots}br label %b0\n{steps}b{COUNT}: ret void\nout{COUNT}: ret void");
    let after = optimized("mem2reg", &body, &[0, 7, 1000]);
    assert_eq!((after.matches("alloca").count(), after.matches(" phi ").count()), (0, COUNT));
}

#[test]
fn variables_stay_in_memory_once_their_phis_are_too_many() {
    const COUNT: usize = 500;
    let slots = repeat(COUNT, |i| format!("%s{i} = alloca i32  store i32 {i}, ptr %s{i}"));
    let cases = repeat(COUNT, |i| format!("i32 {i}, label %b{i}"));
    let writes = repeat(COUNT, |i| format!("b{i}: store i32 -1, ptr %s{i}  br label %end"));
    let reads = repeat(COUNT, |i| format!("%l{i} = load i32, ptr %s{i}  call i32 @use(i32 %l{i})"));
    let body = format!("{slots}switch i32 %x, label %end [{cases}]\n{writes}end:\n{reads}ret void");
    let after = optimized("sroa,mem2reg", &body, &[0, 499, 500]);
    let (left, phis) = (after.matches("alloca").count(), after.matches(" phi ").count());
    assert!(left + phis == COUNT && (100..300).contains(&phis), "{left} allocas and {phis} phis");
}
