//! A pattern on its way from one process to another.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_bytes::ByteBuf;

use crate::cells::{Cells, ChunkPlane, Region};
use crate::geometry::Point;
use crate::pattern::{Format, Pattern};

#[derive(Clone, derive_more::Deref)]
#[deref(forward)]
pub(crate) struct PatternCopy(Arc<Pattern>);

/// A macrocell file carries the rule with its table, the generation, the comments and a quadtree.
/// Chunks travel beside it as they lie in memory, which for a soup is many times quicker.
#[derive(Serialize, Deserialize)]
struct Packed {
    macrocell: ByteBuf,
    /// The corner and the bit planes of each chunk.
    chunks: Vec<(Point, ByteBuf)>,
}

impl PatternCopy {
    pub fn into_pattern(self) -> Pattern {
        Arc::unwrap_or_clone(self.0)
    }
}

impl From<Pattern> for PatternCopy {
    fn from(pattern: Pattern) -> Self {
        Self(pattern.into())
    }
}

/// Two copies are equal only if they share one pattern, so comparing never reads a cell.
impl PartialEq for PatternCopy {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Serialize for PatternCopy {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (tree, chunks) = match &self.cells {
            Region::Chunks(cells) => {
                let bytes = |chunk: &[ChunkPlane]| ByteBuf::from(bytemuck::cast_slice(chunk));
                (Region::default(), cells.chunks().map(|(at, chunk)| (at, bytes(chunk))).collect())
            }
            tree => (tree.clone(), Vec::new()),
        };
        let mut macrocell = Vec::new();
        self.with_cells(tree)
            .write(&mut macrocell, Format::Macrocell)
            .map_err(ser::Error::custom)?;
        Packed { macrocell: macrocell.into(), chunks }.serialize(out)
    }
}

impl<'de> Deserialize<'de> for PatternCopy {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let Packed { macrocell, chunks } = Packed::deserialize(input)?;
        let mut pattern = Pattern::read(&macrocell[..]).map_err(de::Error::custom)?;
        if let Some(&(origin, _)) = chunks.first() {
            let mut cells = Cells::aligned_with(origin);
            for (corner, bytes) in chunks {
                cells.insert_chunk(corner, bytemuck::pod_collect_to_vec(&bytes));
            }
            pattern.cells = cells.into();
        }
        Ok(pattern.into())
    }
}
