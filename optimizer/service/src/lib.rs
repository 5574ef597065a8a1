//! The driver and the IR for the hosts that are written in another language: the npm package and the Python package.
//!
//! A [request](request::Request) and its reply cross as JSON, and the TypeScript types of both are generated from the Rust
//! ones. Text and WebAssembly, which may be large, cross beside the JSON as bytes. A reply has either a `value` or a
//! `failure`.

#![deny(missing_docs)]

mod channel;
mod objects;
mod request;

use llathe_driver::{Error, ErrorKind, Host, Options, Session};
use llathe_ir::Executor;
use serde::{Deserialize, Serialize};

pub use channel::Channel;
pub use objects::{Scripts, close_module};

/// The JSON of a reply's value.
type Reply = Result<String, Error>;

/// The surroundings in which requests are served. Open modules are shared by all services of a process.
#[derive(Clone, Copy)]
pub struct Service<'a> {
    /// Its clock and Binaryen.
    pub host: &'a dyn Host,
    /// Its threads.
    pub executor: &'a dyn Executor,
    /// How its users write the option that has this name in Rust.
    pub spell: fn(&str) -> String,
}

impl<'a> Service<'a> {
    fn session(self, options: Options) -> Session<'a> {
        Session::new(options).with_host(self.host).with_executor(self.executor).with_spelling(self.spell)
    }
}

fn encode(reply: Reply) -> String {
    match reply {
        Ok(value) => format!(r#"{{"value":{value}}}"#),
        Err(error) => {
            let rendered = (error.kind == ErrorKind::Input).then(|| error.render(false));
            format!(r#"{{"failure":{},"rendered":{}}}"#, to_json(&*error), to_json(&rendered))
        }
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("replies are plain data")
}

fn from_json<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|error| {
        // The place is in JSON that the user never saw.
        let message = error.to_string();
        let reason = message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0);
        Error::new(ErrorKind::Usage, format!("bad argument: {reason}"))
    })
}
