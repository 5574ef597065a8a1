//! `llathe c++` in one word. Cargo builds no program with a `+` in its name.

mod forward;

fn main() -> std::process::ExitCode {
    forward::to("c++", std::env::args_os().skip(1))
}
