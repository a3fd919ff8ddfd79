//! Has a joint of the target depart from its reference pose as its partner in the source does.

use crate::motion::rig::Similarity;

/// Both skeletons must stand in one space, at one size, with the two joints' parents turned alike.
#[derive(Clone, Copy)]
pub(super) struct Follower {
    pub source: usize,
    /// The source's node that the departure is measured from; none for the world.
    parent: Option<usize>,
    /// The source's joint relative to that, in its reference pose.
    local: Similarity,
}

impl Follower {
    pub fn new(reference: &[Similarity], source: usize, parent: Option<usize>) -> Self {
        let local = parent.map_or(reference[source], |parent| reference[parent].inverse() * reference[source]);
        Self { source, parent, local }
    }

    /// `target` comes in rigid with its parent.
    #[inline]
    pub fn apply(&self, source_world: &[Similarity], target: &mut Similarity) {
        let rigid = self.parent.map_or(self.local, |parent| source_world[parent] * self.local);
        let actual = source_world[self.source];
        target.rotation = (actual.rotation * rigid.rotation.conjugate() * target.rotation).normalize();
        // Rounding would otherwise give every joint a translation track.
        let shift = actual.translation - rigid.translation;
        if shift.length_squared() > 1e-10 * actual.translation.length_squared() {
            target.translation += shift;
        }
        target.scale *= (actual.scale / rigid.scale).abs();
    }
}
