//! Finds the humanoid in a skeleton.
//!
//! Every pair of like branches is scored as legs and as arms, and every pair of those as a body. A score is a
//! cost: a sum of how far each proportion is from a person's. Skin weights count as much as shape, and
//! names only tip the balance.

mod body;
mod detached;
mod fingers;
mod head;
mod hints;
mod limbs;
mod map;
mod roles;
mod search;
mod shape;

pub use map::{Humanoid, NotHumanoid};
pub(super) use search::find_in;
