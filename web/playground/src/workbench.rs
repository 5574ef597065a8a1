//! What the Run view is asked to do. It is part of the state, so that it outlasts the view and Check can fill it in.

use std::collections::BTreeMap;

use llathe_driver::{Counterexample, ProgramOptions};

use crate::bridge::compiler::Trace;
use crate::shared::Shared;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Argument(usize),
    /// The arguments of `main`.
    Words,
    Definitions,
    Input,
}

#[derive(Clone, Default, PartialEq)]
pub struct Workbench {
    pub function: Option<String>,
    /// What was typed, by the function and the field. A replay's fields have no function, so it overwrites nothing.
    pub typed: BTreeMap<(Option<String>, Field), String>,
    pub interpret: bool,
    pub replay: Option<Shared<Counterexample>>,
    /// Only a click sets this: no link, edit or reload runs anything.
    pub request: Option<Shared<Request>>,
}

/// Where the IR of one side comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Input,
    /// The module that the Result view shows.
    Result,
    /// The input, optimized with a call of the function. The result may lack an internal one, or have it specialized.
    Called,
    /// The module after this step.
    Step(i32),
}

pub struct Side {
    pub title: String,
    pub source: Source,
    /// `None` for `main`.
    pub invoke: Option<String>,
}

/// Two runs with the same arguments.
pub struct Request {
    pub trace: Shared<Trace>,
    pub sides: [Side; 2],
    pub options: ProgramOptions,
    /// Binaryen's level, for the second side.
    pub wasm_opt: Option<&'static str>,
}

impl Workbench {
    /// Fills in the form from a counterexample, and has both versions interpreted.
    pub fn start_replay(&mut self, trace: Shared<Trace>, example: Shared<Counterexample>) {
        let (args, define) = (example.replay.args.clone(), example.replay.define.clone());
        self.typed.retain(|key, _| key.0.is_some());
        self.typed.extend(args.iter().enumerate().map(|(at, text)| ((None, Field::Argument(at)), text.clone())));
        self.typed.insert((None, Field::Definitions), define.join("\n"));
        let options = ProgramOptions { args, define, interpret: true, ..Default::default() };
        self.request = Some(Request { trace, sides: replayed_sides(&example), options, wasm_opt: None }.into());
        (self.replay, self.interpret) = (Some(example), true);
    }

    /// Takes away what belongs to one function of one input and pipeline.
    pub fn reset(&mut self) {
        (self.replay, self.request) = (None, None);
    }
}

pub fn replayed_sides(example: &Counterexample) -> [Side; 2] {
    [0, 1].map(|side| {
        let (title, source) = match example.pass.as_ref().zip(example.step) {
            Some((pass, step)) => {
                let source = (step + side).checked_sub(1).map_or(Source::Input, |step| Source::Step(step as i32));
                (format!("{} {pass}", ["Before", "After"][side]), source)
            }
            None => (["@src", "@tgt"][side].into(), Source::Input),
        };
        Side { title, source, invoke: Some(example.replay.invoke[side].clone()) }
    })
}
