//! The cases in `tests/ir/rules`. Each makes one peephole rule fire, and has the result proved at several widths.

use crate::script::directive;
use crate::support::Folder;

/// The budget of each proof, which is also what `check` has by default.
const PROOF_STEPS: u32 = 2_000_000;
/// Each value of `$N`, and the `$FLOAT` that goes with it.
const WIDTHS: [(u32, &str); 3] = [(8, "half"), (32, "float"), (64, "double")];
const DATA_LAYOUT: &str = "target datalayout = \"e-p:$N:$N-n$HALF:$N\"\n";

pub struct Case {
    pub rule: String,
    pub line: usize,
    /// What its file has before the first case.
    preamble: String,
    function: String,
    /// The widths at which it is only tested.
    unproved: Vec<u32>,
}

pub fn parse(text: &str) -> Result<Vec<Case>, String> {
    let (mut cases, mut preamble) = (Vec::<Case>::new(), DATA_LAYOUT.to_owned());
    for (line, text) in (1..).zip(text.split_inclusive('\n')) {
        match (directive(text.trim_end()), cases.last_mut()) {
            (Some(("RULE", rule)), _) => {
                let (rule, preamble) = (rule.into(), preamble.clone());
                cases.push(Case { rule, line, preamble, function: String::new(), unproved: Vec::new() });
            }
            (Some(("UNPROVED", rest)), Some(case)) => {
                case.unproved =
                    unproved(rest).ok_or(format!("line {line}: `UNPROVED` takes wide widths and a reason"))?;
            }
            (Some((word, _)), _) => return Err(format!("line {line}: unexpected directive `{word}`")),
            (None, Some(case)) if !text.starts_with("define") || !case.function.contains("define") => {
                case.function.push_str(text);
            }
            (None, _) if text.starts_with("define") => return Err(format!("line {line}: this case names no rule")),
            (None, _) => preamble.push_str(text),
        }
    }
    if cases.is_empty() { Err("there is no case".into()) } else { Ok(cases) }
}

/// Reads `32 64: the reason`. The narrow width cannot be excused.
fn unproved(text: &str) -> Option<Vec<u32>> {
    let is_wide = |width: &u32| WIDTHS[1..].iter().any(|it| it.0 == *width);
    text.split_once(": ")?.0.split(' ').map(|word| word.parse().ok().filter(is_wide)).collect()
}

impl Case {
    pub fn run(&self) -> Result<(), String> {
        let variants = variants(&self.function);
        let numbered = variants.iter().enumerate().map(|(index, it)| it.replace("@f(", &format!("@f{index}(")));
        let module = self.preamble.clone() + &numbered.collect::<String>();
        let is_generic = at_width(&self.function, WIDTHS[0]) != self.function || self.function.contains("ptr");
        for &width in &WIDTHS[..if is_generic { WIDTHS.len() } else { 1 }] {
            let module = at_width(&module, width);
            self.check(&module, variants.len(), !self.unproved.contains(&width.0))
                .map_err(|why| format!("{module}\nat {} bits: {why}", width.0))?;
        }
        Ok(())
    }

    fn check(&self, module: &str, variants: usize, proves: bool) -> Result<(), String> {
        let folder = Folder::with(&[("case.ll", module)]);
        let llathe = |arguments: &str| match folder.llathe(&format!("{arguments} -passes=instcombine case.ll")) {
            ended if ended.code == Some(0) => Ok(ended.errors),
            ended => Err(format!("`llathe {arguments}` fails:\n{}{}", ended.out, ended.errors)),
        };
        let statistics = llathe("opt -stats")?;
        let name = format!(" instcombine.{}", self.rule);
        let count = statistics.lines().find_map(|line| line.strip_suffix(&name)?.trim().parse().ok());
        if count.unwrap_or(0) < variants {
            return Err(format!("`{}` does not fire for each of {variants} variants:\n{statistics}", self.rule));
        }
        let demand = match proves {
            true => format!("--min-proved=100 --proof-steps={PROOF_STEPS} --inputs=1"),
            false => "--min-checked=100 --proof-steps=0".into(),
        };
        llathe(&format!("check -verify-each {demand}")).map(drop)
    }
}

/// The texts that the choices `$(a|b)` stand for.
fn variants(text: &str) -> Vec<String> {
    let choice = text.split_once("$(").and_then(|(before, rest)| Some((before, rest.split_once(')')?)));
    let Some((before, (options, after))) = choice else { return vec![text.into()] };
    options.split('|').flat_map(|option| variants(&format!("{before}{option}{after}"))).collect()
}

fn at_width(text: &str, (width, float): (u32, &str)) -> String {
    let width = i128::from(width);
    let numbers = [
        ("$N", width),
        ("$HALF", width / 2),
        ("$TWICE", 2 * width),
        ("$LAST", width - 1),
        ("$MIN", -1 << (width - 1)),
        ("$MAX", (1 << (width - 1)) - 1),
        ("$LOW", (1 << (width / 2)) - 1),
    ];
    numbers.iter().fold(text.replace("$FLOAT", float), |text, (name, number)| text.replace(name, &number.to_string()))
}

/// Each demand on a case has to be able to fail.
pub fn rejects_wrong_cases() -> Result<(), String> {
    let function = |code| format!("define i$N @f(i$N %x, i$N %y) {{\n{code}\nret i$N %r\n}}\n");
    let easy = function("%r = $(add|sub) i$N %x, $(0|$N)");
    // A loop is proved only up to a bound.
    let unprovable = function(
        "br label %loop
         loop:
         %i = phi i$N [ %x, %0 ], [ %r, %loop ]
         %same = add i$N %i, 0
         %r = add i$N %same, 1
         %done = icmp eq i$N %r, %y
         br i1 %done, label %end, label %loop
         end:",
    );
    let cases = [
        (easy.clone(), "names no rule"),
        (format!("; RULE: identity\n{easy}{easy}"), "names no rule"),
        (format!("; RULE: identity\n{easy}"), "does not fire for each of 4"),
        (format!("; RULE: absent\n{easy}"), "`absent` does not fire"),
        (format!("; RULE: identity\n; UNPROVED: 8: too hard\n{easy}"), "takes wide widths"),
        (format!("; RULE: identity\n; UNPROVED: 64\n{easy}"), "and a reason"),
        (format!("; RULE: identity\n{unprovable}"), "were proved"),
    ];
    for (text, wanted) in cases {
        let outcome = parse(&text).and_then(|cases| cases.iter().try_for_each(Case::run));
        if !outcome.as_ref().is_err_and(|why| why.contains(wanted)) {
            return Err(format!("{text}should fail with `{wanted}`, and gave {outcome:?}"));
        }
    }
    Ok(())
}
