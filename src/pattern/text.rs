//! Blanks, comment tags and control codes in the text of pattern files.

/// White space, and the invisible marks that web pages and DOS editors leave behind.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// Makes text safe to print on a terminal and to write as one line of a file.
pub(crate) fn one_line(text: &str) -> String {
    let unsafe_to_show =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(unsafe_to_show, " ").trim_end_matches(is_blank).to_owned()
}

/// Splits `#C text` into its tag and its text. A line such as `#Hello` is all text.
pub(super) fn split_tag(comment: &str) -> (Option<char>, &str) {
    let body = comment.trim_start_matches('#');
    let mut chars = body.chars();
    match (chars.next(), chars.next()) {
        (Some(tag), None | Some(' ' | '\t')) if tag.is_ascii_alphabetic() => {
            (Some(tag), chars.as_str())
        }
        _ => (None, body.strip_prefix(' ').unwrap_or(body)),
    }
}
