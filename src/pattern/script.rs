//! LifeViewer's scripts, which stand in comments between `[[` and `]]`. They are kept and not run.

/// The commands that would have changed the cells.
const EDITS: [&str; 3] = ["PASTE", "RANDOMIZE", "KILLGLIDERS"];

pub(super) fn warning(comments: &[String]) -> Option<String> {
    let (mut in_script, mut in_string) = (false, false);
    for word in comments.iter().flat_map(|comment| comment.split_whitespace()) {
        match word {
            _ if in_script && word.contains('"') => in_string ^= word.matches('"').count() % 2 == 1,
            _ if in_string => {}
            "[[" | "]]" => in_script = word == "[[",
            _ if in_script && EDITS.contains(&word) => {
                return Some(format!(
                    "its LifeViewer script is not run, so {word} changes no cells here"
                ));
            }
            _ => {}
        }
    }
    None
}
