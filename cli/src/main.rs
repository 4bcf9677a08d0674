//! The `scoria` command.

mod delivery;
mod demo;
mod doctor;
mod launch;
mod vulkan;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

const EXAMPLES: &str = "\
Examples:
  scoria demo                        Draw a picture, to see that all is well
  scoria run -- cargo test           Run one program on Scoria
  eval \"$(scoria env)\"               Run every program of this shell on it";

/// Scoria, a Vulkan driver that runs on the CPU.
#[derive(Parser)]
#[command(name = "scoria", version, after_help = EXAMPLES)]
enum Command {
    /// Render a scene to a PNG file, with no Vulkan loader or display
    Demo {
        /// Where to write the picture
        #[arg(long, short, value_name = "FILE", default_value = "demo.png")]
        output: PathBuf,
    },
    /// Run a program with Scoria as its only Vulkan driver
    Run {
        #[command(flatten)]
        options: launch::Options,
        /// The program and its arguments
        #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
        command: Vec<OsString>,
    },
    /// Print the variables that `run` sets: eval "$(scoria env)"
    Env {
        #[command(flatten)]
        options: launch::Options,
        /// Print plain NAME=value lines: scoria env --github >> "$GITHUB_ENV"
        #[arg(long)]
        github: bool,
    },
    /// Check that programs on this machine can use Scoria, and say what to do if not
    Doctor,
}

fn main() -> ExitCode {
    let command = Command::parse();
    let outcome = delivery::deliver().and_then(|driver| match command {
        Command::Demo { output } => demo::run(&driver, &output).map(|()| ExitCode::SUCCESS),
        Command::Run { options, command } => Ok(launch::run(&driver, &options, &command)),
        Command::Env { options, github } => {
            launch::print(&driver, &options, github).map(|()| ExitCode::SUCCESS)
        }
        Command::Doctor => Ok(doctor::run(&driver)),
    });
    outcome.unwrap_or_else(|error| {
        eprintln!("scoria: {error:#}");
        ExitCode::FAILURE
    })
}
