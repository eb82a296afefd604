//! Recognises a file's format by its content.

use super::draft::Draft;
use super::info::MAX_COMMENTS;
use super::lines::{Line, Lines};
use super::text::{is_blank, one_line};
use super::{PatternError, apgcode, life, macrocell, mcell, plaintext, rle, rule_text, script};
use crate::progress::Progress;
use crate::rule::{RuleFile, Tables};

type Reader = fn(&mut Lines, &Progress) -> Result<Draft, PatternError>;

/// How many lines of other text may stand above an RLE header, as in a pasted forum post.
const MAX_PREAMBLE: usize = 20;

pub(super) fn read(
    mut lines: Lines,
    tables: &Tables,
    progress: &Progress,
) -> Result<Draft, PatternError> {
    let mut seen = Vec::new();
    let mut own = Vec::new();
    let mut draft = match (choose(&mut lines, &mut seen, &mut own)?, own.first()) {
        (Some(reader), _) => {
            lines.put_back(seen);
            reader(&mut lines, progress)?
        }
        (None, Some(rule)) => Draft::of_rule(&rule.name),
        (None, None) => return Err(no_pattern(&seen)),
    };
    draft.tables.extend(own);
    read_other_blocks(&mut lines, &mut draft)?;
    draft.find_rule(tables)?;
    draft.warnings.extend(script::warning(draft.info.comments()));
    Ok(draft)
}

/// A post may have the pattern's rule in a block of its own.
fn read_other_blocks(lines: &mut Lines, draft: &mut Draft) -> Result<(), PatternError> {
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

fn no_pattern(seen: &[Line]) -> PatternError {
    PatternError::new(match seen {
        [] => "there is no pattern: the input is empty",
        _ => "there is no pattern, only comments",
    })
}

/// Reads on until the format is clear, or there proves to be no pattern. The lines that the reader
/// needs are left in `seen`, and the tables that came first in `rules`.
fn choose(
    lines: &mut Lines,
    seen: &mut Vec<Line>,
    rules: &mut Vec<RuleFile>,
) -> Result<Option<Reader>, PatternError> {
    let mut line = Line::default();
    let mut held = 0;
    let mut has_blocks = false;
    let mut stray: Vec<usize> = Vec::new();
    while stray.len() <= MAX_PREAMBLE && held <= 2 * MAX_COMMENTS {
        // A block that has no pattern is passed over.
        if !(lines.next_piece(&mut line)? || lines.leave_block() && lines.next_piece(&mut line)?) {
            break;
        }
        held += line.bytes.len() + size_of::<Line>();
        if lines.enter_markup(&mut line) {
            // What stood before it was the post, not the pattern.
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
            (*seen, stray) = Default::default();
            continue;
        }
        seen.push(line.clone());
        if rle::is_header(&text) {
            for index in stray {
                seen[index].bytes.splice(..0, *b"#C ");
            }
            return Ok(Some(rle::read));
        }
        has_blocks |= text.starts_with("#P");
        match recognise(&text, has_blocks).filter(|_| stray.is_empty()) {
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
        None if held > 2 * MAX_COMMENTS => {
            Err(line.error("still no pattern, after megabytes of text"))
        }
        None => Ok(None),
    }
}

fn recognise(text: &str, has_blocks: bool) -> Option<Reader> {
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
        _ if plaintext::is_row(text) && has_blocks => life::read,
        _ if plaintext::is_row(text) => plaintext::read,
        _ if plaintext::is_counted_row(text) || plaintext::moves_cursor(text) => plaintext::read,
        _ if life::is_coordinates(text) => life::read,
        _ if rle::is_body(text) => rle::read,
        _ => return None,
    })
}

fn refuse_other_files(line: &Line) -> Result<(), PatternError> {
    let what = match &line.bytes[..] {
        [b'P', b'K', 3, 4, ..] => "a zip archive within another packed file; unpack that first",
        bytes if bytes.starts_with(b"\x89PNG") => "a picture, not a pattern",
        bytes if bytes.contains(&0) => "binary data, not a pattern",
        _ => return Ok(()),
    };
    Err(PatternError::new(format!("this is {what}")))
}
