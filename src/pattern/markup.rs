//! Finds the markup that forums, chats and mail put around a pattern.

/// The BBCode tags that may enclose a pattern.
const TAGS: [&str; 3] = ["code", "quote", "pre"];
const FENCE: &[u8] = b"```";

/// Removes the `>` marks of a quotation, and returns whether there were any.
pub(super) fn unquote(line: &mut Vec<u8>) -> bool {
    let mut rest = &line[..];
    while let Some(after) = rest.trim_ascii_start().strip_prefix(b">") {
        rest = after.strip_prefix(b" ").unwrap_or(after);
    }
    line.drain(..line.len() - rest.len()).len() > 0
}

/// The start and end offsets of the first of [`TAGS`] that follows `opening`, `[` or `[/`.
fn find_tag(line: &[u8], opening: &[u8]) -> Option<(usize, usize)> {
    memchr::memmem::find_iter(line, opening).find_map(|start| {
        let rest = &line[start + opening.len()..];
        let name = &rest[..rest.iter().position(|byte| b"]= ".contains(byte))?];
        TAGS.iter().find(|tag| name.eq_ignore_ascii_case(tag.as_bytes()))?;
        Some((start, start + memchr::memchr(b']', &line[start..])? + 1))
    })
}

/// The offset at which the enclosed text starts, if the line opens a code block or a quotation.
pub(super) fn after_opening(line: &[u8]) -> Option<usize> {
    if let [b'#' | b'!', ..] = line.trim_ascii_start() {
        return None;
    } else if let Some(fence) = memchr::memmem::find(line, FENCE) {
        // A single word after a fence names a language.
        let is_language =
            line[fence + FENCE.len()..].trim_ascii_end().iter().all(u8::is_ascii_alphabetic);
        return Some(if is_language { line.len() } else { fence + FENCE.len() });
    }
    find_tag(line, b"[").map(|(_, end)| end)
}

/// The offset at which the enclosed text ends, if the line closes a code block or a quotation.
pub(super) fn before_closing(line: &[u8]) -> Option<usize> {
    memchr::memchr2(b'[', b'`', line)?;
    find_tag(line, b"[/").map(|(start, _)| start).or(memchr::memmem::find(line, FENCE))
}
