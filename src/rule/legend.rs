//! The names and the colours that a rule gives its states.

/// Red, green and blue in sRGB.
pub(crate) type Rgb = [u8; 3];

/// Golly's colour for state 0, where a rule gives colours only to other states.
pub(crate) const DEAD_COLOUR: Rgb = [48; 3];

/// A rule's states as they are shown. Each list is empty or has every state. A name may be blank.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Legend {
    pub names: Vec<String>,
    pub colours: Vec<Rgb>,
}

impl Legend {
    /// Makes a legend from each state's name and its colour as `0xrrggbb`.
    pub(super) fn of<S: Into<String>>(states: impl IntoIterator<Item = (S, u32)>) -> Self {
        let part = |(name, rgb): (S, u32)| (name.into(), [16, 8, 0].map(|by| (rgb >> by) as u8));
        let (names, colours) = states.into_iter().map(part).unzip();
        Self { names, colours }
    }

    /// Fills in whichever of the two lists is empty from `other`.
    pub(super) fn or(self, other: Self) -> Self {
        Self {
            names: if self.names.is_empty() { other.names } else { self.names },
            colours: if self.colours.is_empty() { other.colours } else { self.colours },
        }
    }
}
