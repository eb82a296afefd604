//! The arguments, and the subcommands that need no window.

mod analyse;
mod args;
mod bench;
mod csv;
mod device;
mod load;
mod render;
mod run;
mod scene;
mod search;
mod stats;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use self::args::{Arguments, Command, Doctor, Window};

use crate::pattern::paths_in_archive;
use crate::{doctor, library};

/// The whole of the `lifescope` program.
#[doc(hidden)]
pub fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("lifescope=warn"))
        .init();
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return terminal::exit_status(Err(explain(&error))),
    };
    terminal::exit_status(match arguments.command {
        None => window(&arguments.window),
        Some(Command::Run(arguments)) => run::run(&arguments),
        Some(Command::Render(arguments)) => render::render(&arguments),
        Some(Command::Identify(arguments)) => analyse::identify(&arguments),
        Some(Command::Census(arguments)) => analyse::census(&arguments),
        Some(Command::Search(arguments)) => search::search(&arguments),
        Some(Command::Bench(arguments)) => bench::bench(&arguments),
        Some(Command::Doctor(arguments)) => examine(&arguments),
        Some(Command::Patterns) => patterns(),
        Some(Command::Completions { shell }) => completions(shell),
    })
}

/// Exits with clap's message, unless that would blame the word after a mistyped command.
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
fn window(_: &Window) -> Result<()> {
    let reason = "this build has no window; give a subcommand, or build with `--features window`";
    Err(terminal::BadInput(anyhow::anyhow!(reason)).into())
}

#[cfg(feature = "window")]
fn window(arguments: &Window) -> Result<()> {
    let holds_several = |path: &PathBuf| path.is_dir() || paths_in_archive(path).len() > 1;
    let collection = arguments.scene.pattern.clone().filter(holds_several);
    let pattern = match collection {
        Some(_) => Default::default(),
        None => arguments.scene.load(rand::random())?,
    };
    crate::app::run(crate::app::Launch {
        collection,
        pattern,
        tables: arguments.scene.tables().map_err(terminal::BadInput)?,
        palette: arguments.colours.palette,
        mode: arguments.colours.mode,
        speed: arguments.speed,
        paused: arguments.paused,
        adapter: arguments.machine.device.choice(),
        engine: arguments.machine.engine,
    })
}

fn examine(arguments: &Doctor) -> Result<()> {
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
