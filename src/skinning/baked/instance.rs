//! The input of crowd posing: one instance's player and transform.

use glam::Affine3A;

use crate::animation::Player;

/// One member of a crowd.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Instance {
    /// What it plays.
    pub player: Player,
    /// Its transform.
    pub world_from_model: Affine3A,
}
