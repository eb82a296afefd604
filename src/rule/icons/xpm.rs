//! Reads the `@ICONS` section of a rule file: bitmaps in Golly's subset of XPM, or a set's name.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bitmaps::{IconSet, Icons, SIDES};
use super::shapes::NamedIcons;
use crate::rule::legend::Rgb;

/// A line's number in its file, and its text.
type NumberedLine<'a> = (u64, &'a str);

/// The number of a faulty line, and what is wrong with it.
type Fault = (u64, String);

/// Whether a line of the section means anything. The others are comments.
pub(in crate::rule) fn is_icon_data(line: &str) -> bool {
    let line = line.trim();
    line == "XPM" || line.starts_with('"') || NamedIcons::from_word(line).is_some()
}

/// Returns `None` if the section has no icons of a size that Golly knows.
pub(in crate::rule) fn parse_icons(lines: &[NumberedLine]) -> Result<Option<Arc<Icons>>, Fault> {
    let lines: Vec<NumberedLine> = lines
        .iter()
        .filter(|(_, line)| is_icon_data(line))
        .map(|&(number, line)| (number, line.trim()))
        .collect();
    let mut bitmaps = Vec::new();
    // Each part is a word, and the strings that follow it.
    for part in lines.chunk_by(|_, (_, next)| next.starts_with('"')) {
        let (number, word) = part[0];
        if let Some(named) = NamedIcons::from_word(word) {
            return Ok(Some(named.icons()));
        } else if word == "XPM" {
            bitmaps.extend(parse_bitmap(number, &part[1..])?);
        }
    }
    let is_grey = bitmaps
        .iter()
        .flat_map(|(_, pixels)| pixels)
        .all(|&[red, green, blue]| red == green && green == blue);
    let with_alpha = |colour @ [red, green, blue]: Rgb| match is_grey {
        true => [red; 4],
        false => [red, green, blue, if colour == [0; 3] { 0 } else { 255 }],
    };
    let set_of = |side: usize| {
        let (_, pixels) = bitmaps.iter().rfind(|(other, _)| *other == side)?;
        Some(IconSet { side, pixels: pixels.iter().copied().map(with_alpha).collect() })
    };
    let sets: Vec<IconSet> = SIDES.into_iter().filter_map(set_of).collect();
    Ok((!sets.is_empty()).then(|| Icons { sets, is_grey }.into()))
}

/// Parses the `strings` after the word `XPM` on line `start`. Returns the side of an icon and the
/// pixels, or `None` for another size than Golly's.
fn parse_bitmap(start: u64, strings: &[NumberedLine]) -> Result<Option<(usize, Vec<Rgb>)>, Fault> {
    let mut strings =
        strings.iter().map(|&(number, line)| (number, line.split('"').nth(1).unwrap_or_default()));
    let mut next = || strings.next().ok_or((start, "this XPM has too few strings".to_owned()));
    let (number, header) = next()?;
    let numbers: Vec<usize> =
        header.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let &[side @ (1..), rows @ (1..), colours @ (1..), key_length @ (1 | 2), ..] = &numbers[..]
    else {
        return Err((
            number,
            "expected a width, a height, the number of colours, and 1 or 2".into(),
        ));
    };
    if !SIDES.contains(&side) {
        return Ok(None);
    } else if rows % side != 0 {
        return Err((number, "the height is not a multiple of the width".into()));
    }
    let mut palette = FxHashMap::default();
    for _ in 0..colours {
        let (number, line) = next()?;
        let entry = line
            .split_at_checked(key_length)
            .and_then(|(key, rest)| Some((key.as_bytes(), parse_colour(rest)?)));
        palette.extend([
            entry.ok_or((number, "expected a colour such as \"A c #FF8000\"".to_owned()))?
        ]);
    }
    let mut pixels = Vec::new();
    for _ in 0..rows {
        let (number, row) = next()?;
        if row.len() != side * key_length {
            return Err((number, format!("a row has {} characters", side * key_length)));
        }
        for key in row.as_bytes().chunks(key_length) {
            pixels.push(
                *palette.get(key).ok_or_else(|| (number, "a pixel has no colour".to_owned()))?,
            );
        }
    }
    Ok(Some((side, pixels)))
}

/// Parses `c #RRGGBB`. XPM also allows four digits for each channel, and `None` for transparent.
fn parse_colour(text: &str) -> Option<Rgb> {
    let value = text.split_whitespace().skip_while(|&word| word != "c").nth(1)?;
    if value.eq_ignore_ascii_case("none") {
        return Some([0; 3]);
    }
    let digits = value.strip_prefix('#').filter(|digits| [6, 12].contains(&digits.len()))?;
    let channel = |index: usize| {
        u8::from_str_radix(digits.get(index * digits.len() / 3..)?.get(..2)?, 16).ok()
    };
    Some([channel(0)?, channel(1)?, channel(2)?])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<Option<Arc<Icons>>, Fault> {
        parse_icons(&Vec::from_iter((1..).zip(text.lines())))
    }

    /// Two icons of 7×7: one whose top row has the colour `A`, and one that has it all over.
    fn bitmap(colour: &str) -> String {
        let rows =
            ["\"AAAAAAA\"\n", &"\".......\",\n".repeat(6), &"\"AAAAAAA\"\n".repeat(7)].concat();
        format!(
            "XPM\n/* header */\n\"7 14 2 1\"\n\". c #000000\"\n# colours\n\"A c {colour}\"\n{rows}"
        )
    }

    #[test]
    fn grey_is_a_shape_colour_is_kept_and_the_last_icon_serves_further_states() {
        for (colour, is_grey, pixel) in
            [("#808080", true, [128; 4]), ("#FFFF80800000", false, [255, 128, 0, 255])]
        {
            let icons = parsed(&bitmap(colour)).unwrap().unwrap();
            assert_eq!(icons.is_grey, is_grey);
            assert_eq!(
                [[1, 1], [1, 2], [0, 1]].map(|at| icons.pixel(1, 8, at)),
                [pixel, [0; 4], [0; 4]]
            );
            assert_eq!([[4, 7], [4, 8]].map(|at| icons.pixel(1, 32, at)), [pixel, [0; 4]]);
            assert_eq!(
                [0, 2, 200].map(|state| icons.pixel(state, 16, [9, 9])),
                [[0; 4], pixel, pixel]
            );
        }
    }

    #[test]
    fn names_and_other_sizes_are_understood_and_a_fault_has_its_line() {
        assert_eq!(parsed("# round\n circles "), Ok(Some(NamedIcons::Circles.icons())));
        assert_eq!(parsed("XPM\n\"9 9 1 1\""), Ok(None));
        let good = bitmap("#FFFFFF");
        for (from, to, line) in [
            ("7 14", "7 15", 3),
            ("7 14", "7 7000000000000", 1),
            ("#FFFFFF", "white", 6),
            ("\"AAAAAAA", "\"AAAéAA", 7),
        ] {
            assert_eq!(parsed(&good.replacen(from, to, 1)).unwrap_err().0, line, "{to}");
        }
    }
}
