//! The fields of one function, and the request that they make.

use llathe_driver::ProgramOptions;
use yew::prelude::*;

use crate::bridge::compiler::Trace;
use crate::shared::Shared;
use crate::state::Store;
use crate::text::signature::{self, Parameter, Signature};
use crate::widgets::controls::on_text;
use crate::workbench::{Field, Request, Side, Source, replayed_sides};

/// What clang names `main`, on one target or another.
pub const MAINS: [&str; 3] = ["main", "__main_argc_argv", "__main_void"];

pub struct Form<'a> {
    pub store: &'a Store,
    pub function: &'a Signature,
}

/// What an empty field stands for, and what to write in it.
fn default_and_hint(Parameter { ty, .. }: &Parameter) -> (&'static str, &'static str) {
    match ty.as_str() {
        "ptr" => ("null", "text, i32[1, 2, 3], {i32 1, double 2.5} or null"),
        "i1" => ("false", "true or false"),
        _ if ty.starts_with(['<', '[', '{', '%']) => ("zeroinitializer", "its numbers, with commas between them"),
        _ if ty.starts_with('i') => ("0", "an integer"),
        _ => ("0", "a number"),
    }
}

/// Whether text is more likely meant as an array or a struct, which need their types.
fn looks_like_numbers(text: &str) -> bool {
    text.trim().contains([',', '[', '{', ' '])
        && text.contains(|it: char| it.is_ascii_digit())
        && text.chars().all(|it| it.is_ascii_digit() || "[]{},.- ".contains(it))
}

impl Form<'_> {
    pub fn is_replay(&self) -> bool {
        self.store.workbench.replay.is_some()
    }

    fn is_main(&self) -> bool {
        !self.is_replay() && MAINS.contains(&self.function.name.as_str())
    }

    /// Without an argument for `sret`, what is written there is the result. A replay has one.
    fn parameters(&self) -> impl Iterator<Item = (Field, &Parameter)> {
        let given = self.function.parameters.iter().filter(|it| self.is_replay() || !it.is_result);
        given.enumerate().map(|(at, it)| (Field::Argument(at), it))
    }

    /// The parameter that a name such as `arg1` is the memory of.
    pub fn parameter_of(&self, memory: &str) -> Option<&Parameter> {
        let position: usize = memory.strip_prefix("arg")?.parse().ok()?;
        Some(self.parameters().nth(position.checked_sub(1)?)?.1)
    }

    fn key(&self, field: Field) -> (Option<String>, Field) {
        ((!self.is_replay()).then(|| self.function.name.clone()), field)
    }

    fn value(&self, field: Field) -> String {
        self.store.workbench.typed.get(&self.key(field)).cloned().unwrap_or_default()
    }

    fn oninput(&self, field: Field) -> Callback<InputEvent> {
        let key = self.key(field);
        on_text(self.store.on(move |state, text| _ = state.workbench.typed.insert(key.clone(), text)))
    }

    fn line(&self, label: String, field: Field, (placeholder, hint): (&'static str, &'static str)) -> Html {
        html! {
            <label class="field">
                <span><code>{label}</code>{" "}<small>{hint}</small></span>
                <input type="text" spellcheck="false" autocapitalize="off" {placeholder} value={self.value(field)} oninput={self.oninput(field)} />
            </label>
        }
    }

    fn lines(&self, label: &'static str, field: Field, hint: &'static str) -> Html {
        html! {
            <label class="field">
                <span>{label}if !hint.is_empty() { {" "}<small>{hint}</small> }</span>
                <textarea rows="1" spellcheck="false" autocapitalize="off" value={self.value(field)} oninput={self.oninput(field)} />
            </label>
        }
    }

    pub fn fields(&self) -> Html {
        let argument = |(field, it): (Field, &Parameter)| {
            html! {
                <>
                    {self.line(format!("{} {}", it.ty, it.name), field, default_and_hint(it))}
                    if it.ty == "ptr" && looks_like_numbers(&self.value(field)) {
                        <p class="muted" role="status">{"This is passed as text. Numbers need their type, as in "}<code>{"double[1.5, 0 x 99]"}</code>{"."}</p>
                    }
                </>
            }
        };
        html! {
            <>
                if self.is_main() {
                    {self.line("argv".into(), Field::Words, ("", "words, with spaces between them"))}
                } else {
                    { for self.parameters().map(argument) }
                    {self.lines("Definitions", Field::Definitions, "one in each line: @variable = i32 5, or @function = its results")}
                }
                {self.lines("Standard input", Field::Input, "")}
            </>
        }
    }

    pub fn request(&self, trace: &Shared<Trace>) -> Request {
        let (workbench, Signature { name, is_exported, .. }) = (&self.store.workbench, self.function);
        let argument = |(field, it): (Field, &Parameter)| {
            Some(self.value(field)).filter(|text| !text.is_empty()).unwrap_or_else(|| default_and_hint(it).0.into())
        };
        let mut options = ProgramOptions {
            args: if self.is_main() {
                self.value(Field::Words).split_whitespace().map(String::from).collect()
            } else {
                self.parameters().map(argument).collect()
            },
            define: self
                .value(Field::Definitions)
                .lines()
                .filter(|it| !it.trim().is_empty())
                .map(String::from)
                .collect(),
            input: self.value(Field::Input),
            interpret: workbench.interpret,
            ..Default::default()
        };
        let sides = workbench.replay.as_deref().map(replayed_sides).unwrap_or_else(|| {
            // The result may also have lost a global that a definition or a pointer names.
            let names_global = |text: &String| text.contains('@') && (text.starts_with('@') || text.contains("ptr"));
            let is_kept = !trace.steps.iter().any(|step| step.pass == "internalize")
                && !options.define.iter().chain(&options.args).any(names_global)
                && signature::exported(&trace.ir).iter().any(|it| it.name == *name && *is_exported);
            [("Input", Source::Input), ("Optimized", if is_kept { Source::Result } else { Source::Called })].map(
                |(title, source)| Side { title: title.into(), source, invoke: (!self.is_main()).then(|| name.clone()) },
            )
        });
        options.define.extend((!self.is_main() && !self.is_replay()).then(|| "@*".into()));
        Request { trace: trace.clone(), sides, options, wasm_opt: self.store.wasm_opt.filter(|_| !workbench.interpret) }
    }
}
