//! `llathe ld` in one word.

mod forward;

fn main() -> std::process::ExitCode {
    forward::to("ld", std::env::args_os().skip(1))
}
