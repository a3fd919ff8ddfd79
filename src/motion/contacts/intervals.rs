//! The times at which a humanoid's feet are on the ground, for callers of the library.

use std::ops::RangeInclusive;

use super::detection::FootContacts;
use crate::animation::{Clip, Side};
use crate::model::Model;
use crate::motion::humanoid::Humanoid;
use crate::motion::rig::{Rig, Sampler, Similarity};
use crate::motion::stance::{Calibration, Stance};
use crate::motion::tracks::FrameGrid;

/// A stretch of time in which one foot is on the ground.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// Which foot.
    pub side: Side,
    /// In seconds.
    pub times: RangeInclusive<f32>,
}

/// The contacts of both feet in a clip of `model`, earliest first.
///
/// The floor is found from all the model's clips. In a walk in place, a foot that slides back with the ground is in
/// contact.
///
/// ```
/// use rigview::motion::{Humanoid, foot_contacts};
///
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let wave = &model.clips()[model.find_clip("Wave").ok_or("no such clip")?];
/// let contacts = foot_contacts(&model, &Humanoid::find(&model)?, wave);
/// assert!(contacts.len() == 2 && contacts.iter().all(|contact| contact.times == (0.0..=wave.duration)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
///
/// If `humanoid` is of another model, with more nodes.
pub fn foot_contacts(model: &Model, humanoid: &Humanoid, clip: &Clip) -> Vec<Contact> {
    let rig = Rig::new(model);
    let mut stance = Stance::new(&rig, humanoid);
    let Calibration { legs, canonical_from_clips, ankle_level, .. } = Calibration::new(&mut stance);
    let scale = stance.leg_length().recip();
    let in_legs =
        Similarity { rotation: canonical_from_clips, translation: glam::Vec3::NEG_Y * ankle_level * scale, scale };

    let grid = FrameGrid::of(clip);
    let sampler = Sampler::new(&rig.tree, model.skeleton().rest(), clip, legs.iter().flat_map(|leg| leg.joints()));
    let (mut world, mut ankles) = (rig.rest.clone(), [Vec::new(), Vec::new()]);
    for frame in 0..grid.count {
        sampler.sample(grid.time(frame), in_legs, &mut world);
        ankles.iter_mut().zip(&legs).for_each(|(path, leg)| path.push(leg.points(&world)[2]));
    }
    let mut contacts = Vec::new();
    for (side, runs) in Side::BOTH.into_iter().zip(FootContacts::find(&ankles, grid.rate()).contacts) {
        contacts
            .extend(runs.into_iter().map(|run| Contact { side, times: grid.time(run.start)..=grid.time(run.end - 1) }));
    }
    contacts.sort_by(|a, b| a.times.start().total_cmp(b.times.start()));
    contacts
}
