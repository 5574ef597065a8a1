//! Shrinking a module while it shows a fault, or passes a test.

mod fault;
mod symptom;
mod watcher;

use llathe_ir::Module;
use llathe_reduce::{Candidate, Reducer};
use serde::Serialize;

use super::Session;
use crate::source::{Detail, Sources};
use crate::{CheckOptions, Error, Source};
use fault::Search;

/// The best module that a reduction has so far.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Reduced {
    /// The module, as text.
    pub ir: String,
    /// What is kept, as a clause: "`gvn` changes the meaning of a function".
    pub reason: String,
    /// How many instructions the module has.
    pub instructions: usize,
    /// How many the input had.
    pub instructions_before: usize,
    /// The length of the input as text.
    pub bytes_before: usize,
    /// How many candidates have been tried.
    pub tries: u32,
    /// How many of those were kept.
    pub gains: u32,
    /// Whether there is nothing left to try.
    pub is_finished: bool,
}

/// Is told of the start, and of each try. Its error ends the reduction.
type Watch<'w> = &'w mut dyn FnMut(&Reduced) -> Result<(), Error>;

impl Session<'_> {
    /// Shrinks the sources while they show the first fault that [`check`](Self::check) finds: a wrong change of the
    /// same pass, with the same kind of symptom, or the same failure of the pipeline. If the options name no pipeline,
    /// it is that `@tgt` does what `@src` cannot. `watch` is told of the start, and of each try.
    ///
    /// # Errors
    ///
    /// If an option, the pipeline or a source is wrong, there is no fault, or `watch` fails.
    pub fn reduce<'s>(
        &self,
        sources: impl IntoIterator<Item = Source<'s>>,
        watch: Watch<'_>,
    ) -> Result<Reduced, Error> {
        let search = Search::new(self)?;
        let module = self.read(&mut Sources::new(sources), Detail::Everything)?;
        let fault = search.find(&module)?;
        let reducer = self.reducer(&module, fault.twins.clone())?;
        drop(module);
        if !fault.shows_in(reducer.best().module()) {
            return Err(Error::input("the fault goes away when the module is printed and read again"));
        }
        self.shrink(reducer, fault.to_string(), &mut |candidate| Ok(fault.shows_in(candidate.module())), watch)
    }

    /// Shrinks the sources while `test` accepts their text. It gets only valid IR, and first the input itself.
    ///
    /// # Errors
    ///
    /// If an option for passes or checks is given, a source is wrong, `test` refuses the input, or it or `watch` fails.
    pub fn reduce_while<'s>(
        &self,
        sources: impl IntoIterator<Item = Source<'s>>,
        test: &mut dyn FnMut(&str) -> Result<bool, Error>,
        watch: Watch<'_>,
    ) -> Result<Reduced, Error> {
        let job = "a reduction by a test";
        self.options.pipeline.refuse_all(job, self.spell)?;
        let CheckOptions { inputs, seed, proof_steps, iterations, keep_going } = self.options.check;
        let given = [
            ("inputs", inputs.is_some()),
            ("seed", seed != 0),
            ("proof_steps", proof_steps.is_some()),
            ("iterations", iterations.is_some()),
            ("keep_going", keep_going),
            ("only_pass", self.options.reduce.only_pass.is_some()),
            ("only_function", self.options.reduce.only_function.is_some()),
        ];
        Error::refuse_options(&given, &|| format!("{job}, which checks nothing else"), self.spell)?;
        let reducer = self.reducer(&self.load(sources)?, None)?;
        if !test(reducer.best().text())? {
            return Err(Error::input("the test refuses the input, so there is nothing to reduce"));
        }
        self.shrink(reducer, "the test succeeds".into(), &mut |candidate| test(candidate.text()), watch)
    }

    fn reducer(&self, module: &Module, twins: Option<[String; 2]>) -> Result<Reducer<'_>, Error> {
        Reducer::new(module, twins, self.executor)
            .map_err(|why| Error::input(format!("the module's text cannot be read again: {why}")))
    }

    fn shrink(
        &self,
        mut reducer: Reducer<'_>,
        reason: String,
        keeps: &mut dyn FnMut(&Candidate) -> Result<bool, Error>,
        watch: Watch<'_>,
    ) -> Result<Reduced, Error> {
        let measure = |it: &Candidate| (it.text().to_owned(), it.module().definitions().map(|f| f.inst_count()).sum());
        let (ir, instructions) = measure(reducer.best());
        let (instructions_before, bytes_before) = (instructions, ir.len());
        let mut state = Reduced { ir, reason, instructions, instructions_before, bytes_before, ..Reduced::default() };
        watch(&state)?;
        while let Some(candidate) = reducer.propose() {
            if self.options.reduce.max_tries == Some(state.tries) {
                return Ok(state);
            }
            state.tries += 1;
            if keeps(&candidate)? {
                (state.ir, state.instructions) = measure(&candidate);
                state.gains += 1;
                reducer.accept(candidate);
            }
            watch(&state)?;
        }
        Ok(Reduced { is_finished: true, ..state })
    }
}
