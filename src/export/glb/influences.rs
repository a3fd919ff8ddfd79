//! Limits a vertex's influences to the heaviest, and measures the error that this causes.

use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use crate::animation::Player;
use crate::model::{Influence, Mesh, Model};
use crate::skinning::{Palette, Poser, morph};

/// A clip is measured at this many even steps, and at as many of its keys.
const SAMPLES: usize = 256;

/// The first `limit` of a list that is sorted by weight, scaled to sum to one.
pub(super) fn heaviest(list: &[Influence], limit: usize) -> impl Iterator<Item = Influence> {
    let kept = &list[..list.len().min(limit)];
    let sum: f64 = kept.iter().map(|influence| f64::from(influence.weight)).sum();
    kept.iter().map(move |&Influence { joint, weight }| Influence { joint, weight: (f64::from(weight) / sum) as f32 })
}

/// The farthest that a linearly skinned vertex moves when it keeps only `limit` influences.
pub(super) fn largest_error(model: &Model, limit: usize) -> f32 {
    let meshes: Vec<&Mesh> = model.meshes().iter().filter(|mesh| mesh.vertices.influences.max_len() > limit).collect();
    let mut players = vec![Player::REST];
    for (index, clip) in model.clips().iter().enumerate() {
        let keys = clip.key_times();
        let keys = keys.iter().copied().step_by(keys.len().div_ceil(SAMPLES).max(1));
        let steps = (0..=SAMPLES).map(|step| clip.duration * step as f32 / SAMPLES as f32);
        players.extend(keys.chain(steps).map(|time| Player::once_at(index, time.into())));
    }
    let error = |poser: &mut Poser, player| {
        let errors = meshes.iter().map(|mesh| error_in(mesh, poser.play(model, player, Affine3A::IDENTITY), limit));
        errors.fold(0.0, f32::max)
    };
    players.par_iter().map_init(Poser::default, error).reduce(|| 0.0, f32::max)
}

fn error_in(mesh: &Mesh, palette: &Palette, limit: usize) -> f32 {
    let mut positions = mesh.vertices.positions.clone();
    morph::deltas(mesh, &palette.morph_weights, 0..positions.len()).for_each(|(at, delta, _)| positions[at] += delta);
    let trimmed = positions.into_iter().zip(mesh.vertices.influences.iter()).filter(|(_, list)| list.len() > limit);
    let error = |(position, list): (Vec3, &[Influence])| {
        let weighted_position = |influence: Influence| {
            palette.bones[influence.joint as usize].transform_point3(position) * influence.weight
        };
        list.iter()
            .copied()
            .map(weighted_position)
            .sum::<Vec3>()
            .distance(heaviest(list, limit).map(weighted_position).sum())
    };
    trimmed.map(error).fold(0.0, f32::max)
}
