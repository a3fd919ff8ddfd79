//! Which joints move each vertex, with no cap on how many.

use serde::{Deserialize, Serialize};

/// One joint's weight on one vertex.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Influence {
    /// In a [`Model`](super::Model), an index into its slots. In a
    /// [`RawMesh`](super::raw::RawMesh), an index into its bindings.
    pub joint: u32,
    /// The share of the vertex that follows that joint.
    pub weight: f32,
}

/// A list of influences for each vertex, packed end to end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Influences {
    /// Where each vertex's list ends.
    ends: Vec<u32>,
    entries: Vec<Influence>,
}

impl Influences {
    /// Adds the list of the next vertex.
    pub fn push(&mut self, list: impl IntoIterator<Item = Influence>) {
        self.entries.extend(list);
        self.ends.push(self.entries.len() as u32);
    }

    /// The number of vertices.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no vertices.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The list of one vertex; empty if there is no such vertex.
    #[inline]
    pub fn of(&self, vertex: usize) -> &[Influence] {
        let Some(&end) = self.ends.get(vertex) else { return &[] };
        let start = if vertex == 0 { 0 } else { self.ends[vertex - 1] };
        self.entries.get(start as usize..end as usize).unwrap_or_default()
    }

    /// The list of each vertex.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Influence]> {
        (0..self.len()).map(|vertex| self.of(vertex))
    }

    /// The length of the longest list.
    pub fn max_len(&self) -> usize {
        self.iter().map(<[_]>::len).max().unwrap_or(0)
    }
}

impl<List: IntoIterator<Item = Influence>> FromIterator<List> for Influences {
    fn from_iter<I: IntoIterator<Item = List>>(lists: I) -> Self {
        let mut all = Self::default();
        lists.into_iter().for_each(|list| all.push(list));
        all
    }
}
