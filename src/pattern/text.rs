//! Blanks, comment tags, headers and control codes in the text of pattern files.

/// Whether `c` is white space, or an invisible mark that web pages and DOS editors leave behind.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// Makes text safe to print on a terminal and to write as one line of a file.
pub(crate) fn one_line(text: &str) -> String {
    let unsafe_to_show =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(unsafe_to_show, " ").trim_end_matches(is_blank).to_owned()
}

/// Whether `text` starts as an RLE file's header does, with `x =`.
pub(super) fn is_rle_header(text: &str) -> bool {
    text.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='))
}

/// Splits `#C text` into its tag and its text. A line such as `#Hello` is all text.
pub(super) fn split_tag(comment: &str) -> (Option<char>, &str) {
    let body = comment.trim_start_matches('#');
    let mut chars = body.chars();
    match (chars.next(), chars.next()) {
        (Some(tag), gap) if tag.is_ascii_alphabetic() && gap.is_none_or(char::is_whitespace) => {
            (Some(tag), chars.as_str())
        }
        (Some(tag @ ('C' | 'D')), Some('[')) => (Some(tag), &body[1..]),
        _ => (None, without_gap(body)),
    }
}

/// Removes the one space that separates a comment's text from its `#` or `!`.
pub(super) fn without_gap(text: &str) -> &str {
    text.strip_prefix([' ', '\u{a0}']).unwrap_or(text)
}

/// Cuts a comment into lines of up to 8000 bytes, at spaces if it can. Golly misreads longer lines.
pub(super) fn short_lines(comment: &str) -> impl Iterator<Item = &str> {
    const LONGEST: usize = 8000;
    let mut rest = Some(comment);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        if text.len() <= LONGEST {
            return Some(text);
        }
        let end = text.floor_char_boundary(LONGEST);
        let (line, after) = match text[..end].rfind(' ').filter(|&space| space > 0) {
            Some(space) => (&text[..space], &text[space + 1..]),
            None => text.split_at(end),
        };
        rest = Some(after);
        Some(line)
    })
}
