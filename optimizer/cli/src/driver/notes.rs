//! What the user is told about a run that succeeded. The commands and the npm package both take it from here.

use llathe_ir::{AttrKind, Module};
use llathe_passes::Report;

pub struct Note {
    pub message: String,
    /// What can be done about it.
    pub help: Option<&'static str>,
}

/// What the notes need to know of a module from before a pipeline changes it or uses it up.
pub struct Notes {
    all_are_optnone: bool,
    retargeted_from: Option<String>,
}

impl Notes {
    pub fn before(module: &Module) -> Self {
        Self {
            all_are_optnone: module.definitions().all(|f| f.has_attr(AttrKind::OptNone)),
            retargeted_from: llathe_wasm::is_retargeted(module).then(|| module.cx.triple.escape_debug().to_string()),
        }
    }

    pub fn after(self, report: &Report) -> Vec<Note> {
        let mut notes = Vec::new();
        if report.skipped_optnone && (!report.changed || self.all_are_optnone) {
            let message =
                "nothing was optimized: functions that are marked `optnone`, as clang's are at -O0, are left alone";
            let help = "pass `--ignore-optnone`, or make the IR with `clang -O2 -Xclang -disable-llvm-passes`";
            notes.push(Note { message: message.into(), help: Some(help) });
        }
        if let Some(triple) = self.retargeted_from.filter(|_| report.lowered.is_some()) {
            notes.push(Note { message: format!("the module was retargeted from {triple} to wasm32"), help: None });
        }
        notes
    }
}
