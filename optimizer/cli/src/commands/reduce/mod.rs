//! `llathe reduce`.

mod tester;

use std::path::Path;
use std::time::Duration;

use llathe_driver::{Error, Reduced, Session, Source};
use llathe_ir::bitcode;

use super::invocation::source;
use super::outputs::{Content, Outputs, cannot_write, is_standard_stream};
use super::show;
use crate::System;
use crate::arguments::{self, ReduceArguments};
use tester::Tester;

/// The least time between two lines of progress that tell of a gain, and of none.
const INTERVALS: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(10)];

pub(crate) fn reduce(arguments: &ReduceArguments, system: &dyn System) -> Result<(), Error> {
    let clock = system.host().clock();
    let now = || clock.as_ref().map_or(Duration::ZERO, |clock| clock.now());
    let (output, mut tester) = (&*arguments.output, Tester::new(arguments, system, &now));
    let program = tester.as_ref().map(|it| it.program.clone());
    check_output(output, Outputs::new([&arguments.input].into_iter().chain(&program), system))?;
    let executor = system.executor(arguments.threads);
    let session = Session::new(arguments.options());
    let session = session.with_host(system.host()).with_executor(&*executor).with_spelling(arguments::spell);

    let (mut saved, mut shown) = (None, (0, now()));
    let mut watch = |state: &Reduced| {
        if saved.replace(state.gains) != Some(state.gains) {
            save(&state.ir, output, &session, system)?;
        }
        if state.tries == 0 {
            show(&format!("Reducing while {}.\nThe best so far is in `{}`.\n", state.reason, output.display()), system);
        } else if now() < shown.1 + INTERVALS[usize::from(shown.0 == state.gains)] {
            return Ok(());
        }
        shown = (state.gains, now());
        show(&format!("Try {}: {}\n", state.tries, size(state.instructions, state.ir.len())), system);
        Ok(())
    };
    let input = [source(&arguments.input, system)];
    let reduced = match &mut tester {
        Some(tester) => session.reduce_while(input, &mut |candidate| tester.accepts(candidate), &mut watch),
        None => session.reduce(input, &mut watch),
    }?;
    show(&conclusion(&reduced, tester.map_or(0, |it| it.timeouts)), system);
    Ok(())
}

/// Fails unless the output is a file of its own.
fn check_output(path: &Path, mut outputs: Outputs<'_>) -> Result<(), Error> {
    let is_stream = is_standard_stream(path) || ["/dev", "/proc"].iter().any(|it| path.parent() == Some(it.as_ref()));
    if is_stream {
        let message = format!("the output is replaced at each gain, so it cannot be `{}`", path.display());
        return Err(Error::usage(message).with_help("name a file with `-o`"));
    }
    outputs.add(path, [], Content::Other)
}

fn save(ir: &str, path: &Path, session: &Session<'_>, system: &dyn System) -> Result<(), Error> {
    let written = if path.extension().is_some_and(|extension| extension == "bc") {
        system.save_file(path, &bitcode::write(&session.parse(Source::text("", ir))?).map_err(Error::input)?)
    } else {
        system.save_file(path, ir.as_bytes())
    };
    written.map_err(|error| cannot_write(&format!("`{}`", path.display()), &error))
}

fn size(instructions: usize, bytes: usize) -> String {
    format!("{instructions} instruction{}, {bytes} bytes", if instructions == 1 { "" } else { "s" })
}

fn conclusion(reduced: &Reduced, timeouts: u32) -> String {
    let (before, after) =
        (size(reduced.instructions_before, reduced.bytes_before), size(reduced.instructions, reduced.ir.len()));
    let ending = if reduced.is_finished { "Done" } else { "Stopped" };
    let mut text = format!("{ending} after try {}: {after}, from {before}.\n", reduced.tries);
    if timeouts > 0 {
        text += &format!("The test ran out of time on {timeouts} of the candidates; `--timeout` gives it more.\n");
    }
    if reduced.ir.is_empty() {
        text += "warning: the result is empty, so the input plays no part in what was kept\n";
    }
    text
}
