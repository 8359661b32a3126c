//! The `line_sharpness` program.

fn main() -> std::process::ExitCode {
    line_sharpness::run_command_line()
}
