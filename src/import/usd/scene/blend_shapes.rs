//! Reads blend shapes with their in-betweens, and moving points, as morphs.

use std::collections::HashMap;

use glam::Vec3;

use super::prim::Prim;
use super::values::{Numbers, Samples};
use crate::animation::Interpolation;
use crate::import::in_betweens::{self, InBetweens};
use crate::model::raw::{Channel, RawMorph, RawTrack};
use crate::model::{Code, ModelError, MorphTarget};

/// The morphs behind each weight that an animation may key, by its skeleton and its name.
#[derive(Default)]
pub(super) struct BlendShapes(HashMap<(Option<usize>, String), Vec<ShapeMorphs>>);

/// The morphs of the meshes whose shapes are reached at the same weights.
pub(super) struct ShapeMorphs {
    pub first_morph: usize,
    /// Those of the in-betweens, and then 1.
    pub weights: Vec<f32>,
}

impl ShapeMorphs {
    pub fn in_betweens(&self) -> InBetweens {
        InBetweens::new(&self.weights)
    }
}

impl BlendShapes {
    pub fn named(&self, skeleton: usize, name: &str) -> &[ShapeMorphs] {
        self.0.get(&(Some(skeleton), name.into())).map_or(&[], Vec::as_slice)
    }

    /// The targets of a mesh, in terms of its points.
    pub fn targets(&mut self, mesh: &Prim, skeleton: Option<usize>, morphs: &mut Vec<RawMorph>) -> Vec<MorphTarget> {
        let names = mesh.texts("skel:blendShapes").unwrap_or_default();
        let paths = mesh.targets("skel:blendShapeTargets").unwrap_or_default();
        let mut targets = Vec::new();
        for (index, name) in names.iter().enumerate() {
            let Some(shape) = paths.get(index).and_then(|path| mesh.stage.prim(path)) else {
                mesh.warn(Code::InconsistentData, "a mesh names a blend shape that does not exist");
                continue;
            };
            let mut shapes = in_between_attributes(&shape);
            shapes.push((1.0, "offsets".into(), "normalOffsets".into()));
            let first_morph = self.add(skeleton, name, shapes.iter().map(|shape| shape.0).collect(), morphs);
            for ((_, positions, normals), morph) in shapes.iter().zip(first_morph..) {
                let [positions, normals] =
                    [positions, normals].map(|name| shape.numbers(name).unwrap_or_default().vectors());
                let listed = shape.numbers("pointIndices").unwrap_or_default().indices();
                let vertices = if listed.is_empty() { (0..positions.len()).collect() } else { listed };
                let vertices: Vec<u32> =
                    vertices.into_iter().map(|point| point.try_into().unwrap_or(u32::MAX)).collect();
                if vertices.len() == positions.len() {
                    let normals = if normals.len() == positions.len() { normals } else { Vec::new() };
                    targets.push(MorphTarget { morph, vertices, positions, normals });
                } else if !positions.is_empty() {
                    shape.warn(Code::InconsistentData, "a blend shape has more or fewer offsets than points");
                }
            }
        }
        targets
    }

    /// The first of the morphs for a blend shape whose shapes are reached at `weights`.
    pub fn add(&mut self, skeleton: Option<usize>, name: &str, weights: Vec<f32>, morphs: &mut Vec<RawMorph>) -> usize {
        let known = self.0.entry((skeleton, name.into())).or_default();
        if let Some(same) = known.iter().find(|known| known.weights == weights) {
            return same.first_morph;
        }
        let first_morph = morphs.len();
        let names = weights[..weights.len() - 1].iter().map(|&weight| in_betweens::morph_name(name, weight.into()));
        morphs.extend(names.chain([name.into()]).map(|name| RawMorph { name, default_weight: 0.0 }));
        known.push(ShapeMorphs { first_morph, weights });
        first_morph
    }
}

/// The weight of each in-between, and the attributes of its offsets and its normal offsets.
fn in_between_attributes(shape: &Prim) -> Vec<(f32, String, String)> {
    let names =
        shape.properties().filter(|name| name.strip_prefix("inbetweens:").is_some_and(|own| !own.contains(':')));
    let in_between = |name: &str| {
        let weight =
            shape.metadata(name, "weight").as_ref().and_then(Numbers::new).map(|weight| weight.scalar(0) as f32);
        let weight = weight.filter(|&weight| weight.is_finite() && weight != 0.0 && weight != 1.0);
        if weight.is_none() {
            shape.warn(Code::SkippedData, "an in-between shape has no usable weight, and is left out");
        }
        Some((weight?, name.into(), format!("{name}:normalOffsets")))
    };
    let mut all: Vec<(f32, String, String)> = names.filter_map(in_between).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all
}

/// A target for each sample of a mesh's points, and the tracks that play them in turn.
pub(super) fn moving_points(
    mesh: &Prim,
    samples: &Samples,
    rest: &[Vec3],
    morphs: &mut Vec<RawMorph>,
    channels: &mut Vec<Channel>,
) -> Result<Vec<MorphTarget>, ModelError> {
    let timeline = mesh.stage.timeline;
    let times = timeline.key_times(samples.times());
    let mut targets = Vec::new();
    // The first key is the rest shape.
    for index in 1..times.len() {
        let points = samples.at(times[index]).vectors();
        if points.len() != rest.len() {
            mesh.warn(Code::InconsistentData, "a sample of a mesh's points has more or fewer than the first");
            continue;
        }
        mesh.stage.reserve(points.len(), size_of::<(u32, [Vec3; 2])>())?;
        let offsets: Vec<Vec3> = points.iter().zip(rest).map(|(point, rest)| point - rest).collect();
        let target = MorphTarget::from_dense(morphs.len(), &offsets, &[]);
        let keys =
            times[index - 1..].iter().zip([0.0, 1.0, 0.0]).map(|(&time, weight)| (timeline.seconds(time), weight));
        channels.push(Channel::Weight(target.morph, RawTrack::new(Interpolation::Linear, keys)));
        morphs.push(RawMorph { name: format!("{} at time {}", mesh.name(), times[index]), default_weight: 0.0 });
        targets.push(target);
    }
    Ok(targets)
}
