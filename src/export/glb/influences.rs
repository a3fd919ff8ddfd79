//! Keeps a vertex's heaviest weights, and measures what losing the others does.

use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use crate::animation::Player;
use crate::model::{Influence, Mesh, Model};
use crate::skinning::{Palette, Poser, morph};

/// A clip is measured at this many even steps, and at as many of its keys.
const SAMPLES: usize = 256;

/// The first `most` of a list that is sorted by weight, scaled to sum to one.
pub(super) fn heaviest(list: &[Influence], most: usize) -> impl Iterator<Item = Influence> {
    let kept = &list[..list.len().min(most)];
    let sum: f64 = kept.iter().map(|pull| f64::from(pull.weight)).sum();
    kept.iter().map(move |&Influence { joint, weight }| Influence { joint, weight: (f64::from(weight) / sum) as f32 })
}

/// The farthest that a linearly skinned vertex strays when it keeps only `most` influences.
pub(super) fn largest_error(model: &Model, most: usize) -> f32 {
    let meshes: Vec<&Mesh> = model.meshes().iter().filter(|mesh| mesh.vertices.influences.max_len() > most).collect();
    let mut players = vec![Player::REST];
    for (index, clip) in model.clips().iter().enumerate() {
        let keys = clip.key_times();
        let keys = keys.iter().copied().step_by(keys.len().div_ceil(SAMPLES).max(1));
        let steps = (0..=SAMPLES).map(|step| clip.duration * step as f32 / SAMPLES as f32);
        players.extend(keys.chain(steps).map(|time| Player::once_at(index, time.into())));
    }
    let error = |poser: &mut Poser, player| {
        let errors = meshes.iter().map(|mesh| error_in(mesh, poser.play(model, player, Affine3A::IDENTITY), most));
        errors.fold(0.0, f32::max)
    };
    players.par_iter().map_init(Poser::default, error).reduce(|| 0.0, f32::max)
}

fn error_in(mesh: &Mesh, palette: &Palette, most: usize) -> f32 {
    let mut positions = mesh.vertices.positions.clone();
    morph::deltas(mesh, &palette.morph_weights, 0..positions.len()).for_each(|(at, delta, _)| positions[at] += delta);
    let trimmed = positions.into_iter().zip(mesh.vertices.influences.iter()).filter(|(_, list)| list.len() > most);
    let error = |(position, list): (Vec3, &[Influence])| {
        let pulled = |pull: Influence| palette.bones[pull.joint as usize].transform_point3(position) * pull.weight;
        list.iter().copied().map(pulled).sum::<Vec3>().distance(heaviest(list, most).map(pulled).sum())
    };
    trimmed.map(error).fold(0.0, f32::max)
}
