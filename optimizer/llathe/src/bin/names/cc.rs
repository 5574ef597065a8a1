//! `llathe cc` in one word.

mod forward;

fn main() -> std::process::ExitCode {
    forward::to("cc", std::env::args_os().skip(1))
}
