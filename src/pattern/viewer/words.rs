//! Splits the scripts in some comments into words, and reads the commands' arguments.

use std::ops::Range;

/// Reads the words of all the scripts in a text. A word is passed only if it is what was asked for.
pub(super) struct ScriptReader<'a> {
    text: &'a str,
    words: Vec<Range<usize>>,
    next: usize,
}

impl<'a> ScriptReader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, words: words(text).collect(), next: 0 }
    }

    /// Passes the next word if `parse` gives a value for it.
    pub fn parse<T>(&mut self, parse: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = parse(&self.text[self.words.get(self.next)?.clone()])?;
        self.next += 1;
        Some(value)
    }

    pub fn word(&mut self) -> Option<&'a str> {
        self.parse(Some)
    }

    /// The byte range of the word that was passed last.
    pub fn last_range(&self) -> Range<usize> {
        self.words[self.next - 1].clone()
    }

    pub fn take(&mut self, wanted: &str) -> bool {
        self.parse(|word| (word == wanted).then_some(())).is_some()
    }

    /// Reads a number, which may be a fraction such as `-1/4`.
    pub fn number(&mut self) -> Option<f64> {
        self.parse(|word| {
            let (numerator, denominator) = word.split_once('/').unwrap_or((word, "1"));
            let number = numerator.parse::<f64>().ok()? / denominator.parse::<f64>().ok()?;
            number.is_finite().then_some(number)
        })
    }

    pub fn generations(&mut self) -> Option<u64> {
        self.parse(|word| word.parse().ok())
    }

    /// Reads a zoom in points a cell. The script's -n means n cells to a point.
    pub fn zoom(&mut self) -> Option<f64> {
        let zoom = self.number().filter(|zoom| zoom.is_normal())?;
        Some(if zoom < 0.0 { -zoom.recip() } else { zoom })
    }

    /// Reads a colour as three numbers, as `#rrggbb` or by its name in CSS.
    pub fn colour(&mut self) -> Option<[u8; 3]> {
        let mut channel = || self.parse(|word| word.parse().ok());
        if let Some(red) = channel() {
            return Some([red, channel()?, channel()?]);
        }
        let colour = self.parse(|word| color::parse_color(word).ok())?;
        let color::Rgba8 { r, g, b, .. } = colour.to_alpha_color::<color::Srgb>().to_rgba8();
        Some([r, g, b])
    }
}

/// The byte ranges of the words of all the scripts in `text`. A quoted string is one word.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    let mut in_script = false;
    std::iter::from_fn(move || {
        loop {
            let start = end + text[end..].find(|c: char| !c.is_whitespace())?;
            let rest = &text[start..];
            let is_string = in_script && rest.starts_with('"');
            let length =
                if is_string { string_length(rest) } else { rest.find(char::is_whitespace) };
            end = start + length.unwrap_or(rest.len());
            match &text[start..end] {
                bracket @ ("[[" | "]]") => in_script = bracket == "[[",
                _ if in_script => return Some(start..end),
                _ => {}
            }
        }
    })
}

/// The length in bytes, with quotes, of the string that starts `text`, or `None` if it is unclosed.
fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    let is_closing = |byte: u8| {
        let was_escaped = is_escaped;
        is_escaped = byte == b'\\' && !was_escaped;
        byte == b'"' && !was_escaped
    };
    Some(text.bytes().skip(1).position(is_closing)? + 2)
}

pub(super) fn unescaped(string: &str) -> Option<String> {
    let inner = string.strip_prefix('"')?.strip_suffix('"')?.replace('\n', " ").replace("##", "#");
    let parts = inner.split(r"\\").map(|part| part.replace(r"\n", "\n").replace("\\\"", "\""));
    Some(parts.collect::<Vec<_>>().join("\\"))
}
