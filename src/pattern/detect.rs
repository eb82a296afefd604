//! Recognises a file's format by its content, and runs that format's reader.

use super::draft::Draft;
use super::info::MAX_COMMENT_BYTES;
use super::lines::{Lines, TextLine};
use super::text::{is_blank, is_rle_header, one_line};
use super::{
    PatternError, Result, apgcode, catagolue, life, macrocell, mcell, plaintext, rle, rule_text,
    viewer,
};
use crate::progress::Progress;
use crate::rule::{RuleFile, TableSources};

type FormatReader = fn(&mut Lines, &Progress) -> Result<Draft>;

/// The most lines of other text that may come above an RLE header, as in a pasted forum post.
const MAX_PREAMBLE: usize = 20;

pub(super) fn read(mut lines: Lines, tables: &TableSources, progress: &Progress) -> Result<Draft> {
    let mut seen = Vec::new();
    let mut own_tables = Vec::new();
    let reader = choose_reader(&mut lines, &mut seen, &mut own_tables)?;
    let mut draft = match (reader, own_tables.first()) {
        (Some(reader), _) => {
            lines.put_back(seen);
            reader(&mut lines, progress)?
        }
        (None, Some(rule)) => Draft::of_rule(&rule.name),
        (None, None) => return Err(no_pattern(&seen)),
    };
    draft.tables.extend(own_tables);
    read_other_blocks(&mut lines, &mut draft)?;
    draft.find_rule(tables)?;
    draft.warnings.extend(viewer::warning(draft.info.comments()));
    Ok(draft)
}

/// Reads the rule tables that a forum post has in further code blocks after the pattern's.
fn read_other_blocks(lines: &mut Lines, draft: &mut Draft) -> Result<()> {
    while lines.leave_block() {
        let mut rest = std::iter::from_fn(|| {
            let mut line = lines.next().ok()??;
            lines.enter_markup(&mut line);
            Some((lines.is_in_block() && !line.text().is_empty()).then_some(line))
        });
        match rest.by_ref().take(MAX_PREAMBLE).flatten().next() {
            Some(line) if rule_text::starts(&line.text()) => {
                draft.tables.extend(rule_text::read(&line, lines)?)
            }
            Some(_) => {
                draft.warnings.push("only the first block of code was read".into());
                break;
            }
            None => break,
        }
    }
    Ok(())
}

fn no_pattern(seen: &[TextLine]) -> PatternError {
    PatternError::new(match seen {
        [] => "there is no pattern: the input is empty",
        _ => "there is no pattern, only comments",
    })
}

/// Reads lines until the format is clear, and returns its reader, or `None` if there is no pattern.
/// The lines that the reader needs are left in `seen`, and any rule tables before them in `rules`.
fn choose_reader(
    lines: &mut Lines,
    seen: &mut Vec<TextLine>,
    rules: &mut Vec<RuleFile>,
) -> Result<Option<FormatReader>> {
    let mut line = TextLine::default();
    let mut held_bytes = 0;
    let mut has_p_line = false;
    // The indices in `seen` of lines that are neither comments nor part of a known format.
    let mut stray: Vec<usize> = Vec::new();
    while stray.len() <= MAX_PREAMBLE && held_bytes <= 2 * MAX_COMMENT_BYTES {
        // A code block that has no pattern is skipped.
        if !(lines.next_piece(&mut line)? || lines.leave_block() && lines.next_piece(&mut line)?) {
            break;
        }
        held_bytes += line.bytes.len() + size_of::<TextLine>();
        if lines.enter_markup(&mut line) {
            // The text before the markup belongs to the post, not to the pattern.
            seen.retain(|line| line.text().starts_with('#'));
            stray.clear();
        }
        let text = line.text().replace(is_blank, " ");
        if text.is_empty() && seen.is_empty() {
            continue;
        }
        refuse_other_files(&line)?;
        if rule_text::starts(&text) && rules.len() < MAX_PREAMBLE {
            rules.extend(rule_text::read(&line, lines)?);
            seen.clear();
            stray.clear();
            continue;
        }
        seen.push(line.clone());
        if is_rle_header(&text) {
            // Stray text above an RLE header is kept as comments.
            for index in stray {
                seen[index].bytes.splice(..0, *b"#C ");
            }
            return Ok(Some(rle::read));
        }
        has_p_line |= text.starts_with("#P");
        match recognise(&text, has_p_line).filter(|_| stray.is_empty()) {
            Some(reader) => return Ok(Some(reader)),
            None if text.is_empty() || text.starts_with('#') => {}
            None => stray.push(seen.len() - 1),
        }
    }
    match stray.first().map(|&index| &seen[index]).filter(|_| rules.is_empty()) {
        Some(line) => Err(line.error(format!(
            "\"{}\" is not RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell or an apgcode",
            one_line(&line.text().chars().take(40).collect::<String>())
        ))),
        None if held_bytes > 2 * MAX_COMMENT_BYTES => {
            Err(line.error("still no pattern, after megabytes of text"))
        }
        None => Ok(None),
    }
}

/// The reader for a file that has the line `text`. After a `#P` line, rows of cells are Life 1.05.
fn recognise(text: &str, has_p_line: bool) -> Option<FormatReader> {
    let starts =
        |prefix: &str| text.get(..prefix.len()).is_some_and(|s| s.eq_ignore_ascii_case(prefix));
    Some(match text {
        "" => return None,
        _ if starts("[M2]") => macrocell::read,
        _ if starts("#MCell") => mcell::read,
        _ if starts("#Life 1.0") => life::read,
        _ if starts("#") => return None,
        _ if starts("!") => plaintext::read,
        _ if apgcode::is_apgcode(text) => apgcode::read,
        _ if catagolue::is_soup_id(text) => catagolue::read,
        _ if plaintext::is_row(text) && has_p_line => life::read,
        _ if plaintext::is_row(text) => plaintext::read,
        _ if plaintext::is_counted_row(text) || plaintext::moves_cursor(text) => plaintext::read,
        _ if life::is_coordinates(text) => life::read,
        _ if rle::is_body(text) => rle::read,
        _ => return None,
    })
}

fn refuse_other_files(line: &TextLine) -> Result<()> {
    let what = match &line.bytes[..] {
        [b'P', b'K', 3, 4, ..] => "a zip archive within another packed file; unpack that first",
        bytes if bytes.starts_with(b"\x89PNG") => "a picture, not a pattern",
        bytes if bytes.contains(&0) => "binary data, not a pattern",
        _ => return Ok(()),
    };
    Err(PatternError::new(format!("this is {what}")))
}
