//! The host for a script that runs without a window.

use std::collections::VecDeque;

use super::host::{FileQuestion, FileWanted, Host, Question, ScriptMessage};
use super::workspace::Workspace;
use crate::progress::Progress;

/// A question that has taken its default this many times in a row is cancelled. The script would
/// otherwise ask for ever.
const MAX_REPEATS: u32 = 100;

/// Where the text goes to and comes from: the program's terminal, or Python's own streams.
pub(crate) trait Console {
    /// Shows a message of the script's, which may have several lines.
    fn show(&mut self, text: &str);

    /// Shows a warning of lifescope's own.
    fn warn(&mut self, text: &str);

    /// Whether there is someone to answer questions.
    fn is_interactive(&self) -> bool;

    /// Reads a line. Returns `None` at the end of the input, or if the user interrupts.
    fn read_line(&mut self, prompt: &str, progress: &Progress) -> Option<String>;
}

pub(crate) struct TerminalHost<C> {
    pub console: C,
    /// The layers as the script last handed them over.
    pub workspace: Workspace,
    answers: VecDeque<String>,
    /// The script has a clipboard of its own, which starts empty.
    clipboard: String,
    /// The prompt that last took its default, and how many times in a row it did.
    defaulted: (String, u32),
}

impl<C: Console> TerminalHost<C> {
    /// Questions take the `answers` in turn, then ask the console, and then take their defaults.
    pub fn new(console: C, workspace: Workspace, answers: Vec<String>) -> Self {
        let defaulted = Default::default();
        Self { console, workspace, answers: answers.into(), clipboard: String::new(), defaulted }
    }

    fn answer(&mut self, prompt: &str, default: String, progress: &Progress) -> Option<String> {
        if let Some(answer) = self.answers.pop_front() {
            return Some(answer);
        }
        if self.console.is_interactive() {
            let hint = if default.is_empty() { String::new() } else { format!(" [{default}]") };
            let line = self.console.read_line(&format!("{prompt}{hint}"), progress)?;
            return Some(if line.is_empty() { default } else { line });
        }
        let (last_prompt, repeats) = &mut self.defaulted;
        *repeats = if last_prompt == prompt { *repeats + 1 } else { 1 };
        prompt.clone_into(last_prompt);
        if *repeats > MAX_REPEATS {
            self.console.warn(&format!("the script keeps asking {prompt:?}, and nobody answers"));
            return None;
        }
        Some(default)
    }
}

/// The file that the script suggests, if it can be used without asking anyone.
fn default_path(question: &FileQuestion) -> String {
    let path = question.folder.join(&question.name);
    let is_usable = match question.wanted {
        FileWanted::Folder => path.is_dir(),
        _ if question.name.is_empty() => false,
        FileWanted::Existing => path.is_file(),
        FileWanted::New => !path.exists(),
        FileWanted::Any => true,
    };
    if is_usable { path.display().to_string() } else { String::new() }
}

impl<C: Console> Host for TerminalHost<C> {
    fn has_window(&self) -> bool {
        false
    }

    fn tell(&mut self, message: ScriptMessage) {
        match message {
            // Scripts show a blank line to clear Golly's status bar.
            ScriptMessage::Status(text) if text.trim().is_empty() => {}
            ScriptMessage::Status(text) | ScriptMessage::Error(text) => self.console.show(&text),
            ScriptMessage::Remark(text) => self.console.warn(&text),
            ScriptMessage::Title(_) => {}
        }
    }

    fn ask(&mut self, question: Question, progress: &Progress) -> Option<String> {
        match question {
            Question::Note { text, .. } => {
                self.console.show(&text);
                Some(String::new())
            }
            Question::Text { prompt, initial, .. } => self.answer(&prompt, initial, progress),
            Question::Choice { title, text, labels } => {
                let prompt = format!("{title}\n{text} ({})", labels.join(", "));
                self.answer(&prompt, labels[0].clone(), progress)
            }
            Question::File(question) => {
                let answer = self.answer(&question.title, default_path(&question), progress)?;
                // An empty answer is no path, and so cancels the question.
                Some(std::path::absolute(answer).ok()?.display().to_string())
            }
        }
    }

    fn clipboard(&mut self) -> String {
        self.clipboard.clone()
    }

    fn set_clipboard(&mut self, text: String) {
        self.clipboard = text;
    }

    fn update(&mut self, workspace: Workspace) {
        self.workspace.merge(workspace);
    }
}
