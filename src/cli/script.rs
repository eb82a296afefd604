//! `lifescope script`, which runs one of Golly's scripts without a window.

use std::io::{self, IsTerminal, Write};
use std::path::{self, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::args::{ModuleArgs, ScriptArgs, SelectArg};
use super::run::{RunReport, check_output, save};
use super::scene::SceneArgs;
use super::terminal::{self, BadInput, is_stdout};
use crate::engine::EngineError;
use crate::geometry::Rect;
use crate::pattern::{Pattern, one_line};
use crate::progress::{Cancelled, Progress};
use crate::script::{
    Console, Language, LayerState, LayerView, Outcome, ScriptLaunch, TerminalHost, Workspace,
    run_lua, run_script,
};

/// The `--json` object. Other programs rely on its field names.
#[derive(serde::Serialize)]
struct ScriptReport {
    #[serde(flatten)]
    run: RunReport,
    messages: Vec<String>,
}

/// Prints a script's messages, and reads answers from the terminal.
struct ScriptTerminal {
    /// Whether the messages go to standard error, as standard output is for a result.
    uses_stderr: bool,
    /// All the messages so far, if they are wanted at the end.
    messages: Option<Vec<String>>,
}

impl Console for ScriptTerminal {
    fn show(&mut self, text: &str) {
        self.messages.iter_mut().for_each(|messages| messages.push(text.into()));
        for line in text.lines() {
            match self.uses_stderr {
                true => terminal::note(line),
                false => _ = terminal::print(one_line(line)),
            }
        }
    }

    fn warn(&mut self, text: &str) {
        terminal::warn(text);
    }

    fn is_interactive(&self) -> bool {
        io::stdin().is_terminal()
    }

    fn read_line(&mut self, prompt: &str, progress: &Progress) -> Option<String> {
        let lines: Vec<_> = prompt.lines().map(one_line).collect();
        _ = write!(io::stderr(), "{} ", lines.join("\n"));
        // Reading cannot be interrupted, so it is left to a thread that can be abandoned.
        let (sender, line) = mpsc::channel();
        std::thread::spawn(move || sender.send(io::stdin().lines().next()));
        loop {
            progress.check().ok()?;
            if let Ok(line) = line.recv_timeout(Duration::from_millis(20)) {
                return line?.ok();
            }
        }
    }
}

/// A launch with the folders of `--path` and `--rules`, which has yet to name its script.
pub(super) fn launch_with(modules: &ModuleArgs, rules: &[PathBuf]) -> Result<ScriptLaunch> {
    let folders = |flag: &str, folders: &[PathBuf]| -> Result<Vec<_>> {
        let absolute = |folder: &PathBuf| {
            ensure!(folder.is_dir(), "{flag}: {} is not a folder", folder.display());
            Ok(path::absolute(folder)?)
        };
        folders.iter().map(absolute).collect()
    };
    Ok(ScriptLaunch {
        program: std::env::current_exe().unwrap_or("lifescope".into()),
        module_folders: folders("--path", &modules.path)?,
        rule_folders: folders("--rules", rules)?,
        ..ScriptLaunch::default()
    })
}

impl ScriptArgs {
    fn launch(&self) -> Result<ScriptLaunch> {
        let name = self.file.display();
        ensure!(Language::of(&self.file).is_some(), "{name}: a script's name ends in .lua or .py");
        std::fs::read(&self.file).with_context(|| name.to_string())?;
        let is_piped = self.output.as_deref().is_some_and(is_stdout);
        ensure!(!(is_piped && self.json), "--json and --output - cannot share standard output");
        Ok(ScriptLaunch {
            script: path::absolute(&self.file)?,
            prints_to_stderr: is_piped || self.json,
            ..launch_with(&self.modules, &self.rules)?
        })
    }

    /// The one layer that the script starts with.
    fn workspace(&self) -> Result<Workspace> {
        let mut layer = LayerState::of_pattern(Pattern::default());
        if self.pattern.is_some() {
            let pattern = self.pattern.clone();
            let scene = SceneArgs { pattern, rules: self.rules.clone(), ..SceneArgs::default() };
            let loaded = scene.load(0)?;
            let name = loaded.path.as_deref().and_then(|path| path.file_name()?.to_str());
            layer.name = name.or(loaded.info.name()).map_or(layer.name, Into::into);
            layer.path = loaded.path.map(path::absolute).transpose()?;
            layer.pattern = Some(Pattern { info: loaded.info, ..loaded.snapshot.into() }.into());
        }
        let pattern = layer.pattern.clone().expect("the layer has a pattern");
        let bounds = pattern.cells.bounds();
        layer.selection = self.selection(bounds, &pattern).map_err(BadInput)?;
        let mut workspace = Workspace::new(vec![layer], 0);
        let view = bounds.map(|bounds| LayerView::fitting(bounds, workspace.viewport));
        workspace.layers[0].view = view.unwrap_or_default();
        Ok(workspace)
    }

    fn selection(&self, bounds: Option<Rect>, pattern: &Pattern) -> Result<Option<Rect>> {
        match self.select {
            None => Ok(None),
            Some(SelectArg::All) => Ok(Some(bounds.context("--select all: there are no cells")?)),
            Some(SelectArg::Rect(rect)) => {
                let rule = &pattern.rule;
                ensure!(
                    rule.topology().extent().encloses(rect),
                    "--select leaves the grid of {rule}"
                );
                Ok(Some(rect))
            }
        }
    }
}

pub(super) fn script(arguments: &ScriptArgs) -> Result<()> {
    if let Some(address) = &arguments.connect {
        // Ctrl+C reaches this process too, but it is for the host to act on.
        ctrlc::set_handler(|| {})?;
        return run_lua(address);
    }
    let launch = arguments.launch().map_err(BadInput)?;
    let workspace = arguments.workspace()?;
    if let Some(path) = arguments.output.as_deref().filter(|path| !is_stdout(path)) {
        check_output(path, &Default::default())?;
    }
    let messages = arguments.json.then(Vec::new);
    let console = ScriptTerminal { uses_stderr: launch.prints_to_stderr, messages };
    let mut host = TerminalHost::new(console, workspace.clone(), arguments.answer.clone());

    terminal::catch_interrupts();
    let progress = terminal::interruptible();
    let started = Instant::now();
    let outcome = run_script(&launch, workspace, &mut host, &progress);
    let elapsed = started.elapsed();

    let TerminalHost { console, mut workspace, .. } = host;
    let LayerState { pattern, engine, .. } = workspace.layers.swap_remove(workspace.current);
    let pattern = pattern.expect("every layer has been sent with its pattern").into_pattern();
    // A failed script's cells may be half made, and must not replace a good file.
    let is_whole = outcome == Outcome::Finished || progress.is_cancelled();
    if let Some(path) = arguments.output.as_deref().filter(|_| is_whole) {
        save(&pattern, path)?;
    }
    if let Some(messages) = console.messages {
        let run = RunReport::of_pattern(&pattern, engine, elapsed);
        terminal::print(serde_json::to_string(&ScriptReport { run, messages })?)?;
    }
    match outcome {
        Outcome::Finished => Ok(()),
        _ if progress.is_cancelled() => Err(EngineError::from(Cancelled).into()),
        Outcome::Stopped => bail!("the script was stopped, as one of its questions got no answer"),
        Outcome::Failed(reason) => Err(anyhow!(reason.lines().collect::<Vec<_>>().join(" "))),
    }
}
