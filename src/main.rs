fn main() -> std::process::ExitCode {
    galloper::run(std::env::args_os())
}
