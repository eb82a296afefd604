//! How far a preview has looked.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Horizon {
    /// The changed pattern settles with this lifespan, so the preview holds for ever.
    Settles(u64),
    /// After this many generations the two futures are the same, and they stay so.
    Fades(u64),
    /// The futures are compared after this many generations.
    After(u64),
}

impl Horizon {
    /// Whether looking further could not change the preview.
    pub fn is_final(self) -> bool {
        !matches!(self, Self::After(_))
    }
}
