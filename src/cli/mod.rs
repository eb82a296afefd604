//! The command line: its arguments, and the subcommands that need no window.
//!
//! `args.rs` is the grammar. Several subcommands share the flags of `scene.rs`, which `load.rs`
//! turns into cells, and those of `device.rs`. They all print through `terminal.rs`.

mod analyse;
mod args;
mod bench;
mod collide;
mod csv;
mod device;
mod load;
mod render;
mod rewind;
mod run;
mod scene;
mod script;
mod search;
mod stats;
mod terminal;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use self::args::{Arguments, CliCommand, DoctorArgs, WindowArgs};
#[cfg(feature = "window")]
use crate::pattern::paths_in_archive;
#[cfg(feature = "window")]
use crate::script::Language;
use crate::{doctor, library};

/// The whole of the `lifescope` program.
#[doc(hidden)]
pub fn main() -> ExitCode {
    let log_filter = env_logger::Env::default().default_filter_or("lifescope=warn");
    env_logger::init_from_env(log_filter);
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return terminal::exit_status(Err(explain(&error))),
    };
    terminal::exit_status(match arguments.command {
        None => window(&arguments.window),
        Some(CliCommand::Run(arguments)) => run::run(&arguments),
        Some(CliCommand::Render(arguments)) => render::render(&arguments),
        Some(CliCommand::Identify(arguments)) => analyse::identify(&arguments),
        Some(CliCommand::Census(arguments)) => analyse::census(&arguments),
        Some(CliCommand::Rewind(arguments)) => rewind::rewind(&arguments),
        Some(CliCommand::Search(arguments)) => search::search(&arguments),
        Some(CliCommand::Collide(arguments)) => collide::collide(&arguments),
        Some(CliCommand::Script(arguments)) => script::script(&arguments),
        Some(CliCommand::Bench(arguments)) => bench::bench(&arguments),
        Some(CliCommand::Doctor(arguments)) => run_doctor(&arguments),
        Some(CliCommand::Patterns) => patterns(),
        Some(CliCommand::Completions { shell }) => completions(shell),
    })
}

/// Returns an error that names the first argument, if that looks like a mistyped command, since
/// clap would blame the word after it. In every other case it exits with clap's message.
fn explain(error: &clap::Error) -> anyhow::Error {
    let first = std::env::args_os().nth(1).unwrap_or_default().to_string_lossy().into_owned();
    let is_word = !first.is_empty() && first.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_known = Arguments::command().find_subcommand(&first).is_some()
        || library::find(&first).is_some()
        || std::path::Path::new(&first).exists();
    if !is_word || is_known || !error.use_stderr() {
        error.exit();
    }
    terminal::BadInput(anyhow::anyhow!(load::unknown_name(&first))).into()
}

#[cfg(not(feature = "window"))]
fn window(_: &WindowArgs) -> Result<()> {
    let reason = "this build has no window; give a subcommand, or build with `--features window`";
    Err(terminal::BadInput(anyhow::anyhow!(reason)).into())
}

#[cfg(feature = "window")]
fn window(arguments: &WindowArgs) -> Result<()> {
    let path = arguments.scene.pattern.clone();
    let to_open = path.filter(|path| {
        Language::of(path).is_some() || path.is_dir() || paths_in_archive(path).len() > 1
    });
    let scripts = script::launch_with(&arguments.modules, &arguments.scene.rules);
    let pattern = match to_open {
        Some(_) => Default::default(),
        None => arguments.scene.load(rand::random())?,
    };
    crate::app::run(crate::app::Launch {
        to_open,
        scripts: scripts.map_err(terminal::BadInput)?,
        pattern,
        tables: arguments.scene.tables().map_err(terminal::BadInput)?,
        palette: arguments.colours.palette,
        mode: arguments.colours.mode,
        icons: arguments.colours.icons,
        speed: arguments.speed,
        paused: arguments.paused,
        adapter: arguments.compute.device.choice(),
        engine: arguments.compute.engine,
    })
}

fn run_doctor(arguments: &DoctorArgs) -> Result<()> {
    let engine = arguments.device.open()?;
    terminal::catch_interrupts();
    let report = terminal::with_bar("checking", |progress| doctor::run_checks(&engine, progress))?;
    match arguments.json {
        true => terminal::print(serde_json::to_string(&report)?)?,
        false => terminal::print(&report)?,
    }
    anyhow::ensure!(report.ok, "some checks failed");
    Ok(())
}

fn patterns() -> Result<()> {
    for group in library::ENTRIES.chunk_by(|a, b| a.group == b.group) {
        terminal::print(group[0].group)?;
        for entry in group {
            terminal::print(format_args!("  {:<26}{}", entry.id(), entry.behaviour))?;
        }
    }
    Ok(())
}

fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "lifescope", &mut script);
    terminal::print(String::from_utf8_lossy(&script).trim_end())
}
