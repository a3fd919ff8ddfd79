//! Conservative bounds of an instance with a mix, found without posing it.
//!
//! A mix of poses can reach where none of them does. So a node that any of its clips rotates may point any way here, and
//! only translations, scales and morph weights keep to the ranges that the clips give them.

use glam::{Affine3A, Vec3};

use super::slot_bounds::SlotBounds;
use crate::animation::{Interpolation, Keyable, LayerMode, Mix, Player, Track};
use crate::math::{Bounds, Transform};
use crate::model::Model;

#[derive(Clone, Copy)]
pub(crate) struct MixBounds {
    /// In model space. It holds the joints, and the skin under linear blending, at every time and weight.
    pub bounds: Bounds,
    /// The diagonal of the largest pose of any of its clips.
    pub pose_diagonal: f32,
}

impl MixBounds {
    pub(super) fn new<'a>(
        model: &Model,
        slot_bounds: &SlotBounds,
        ranges_of: impl Fn(Option<usize>) -> &'a ClipRanges,
        player: &Player,
        mix: &Mix,
        pose_diagonal: f32,
    ) -> Self {
        let mut ranges = ranges_of(player.clip).clone();
        let blended = mix.blend.iter().flat_map(|blend| &blend.clips).map(|own| Some(own.clip));
        for clip in blended.chain(player.fade.map(|fade| fade.clip)) {
            ranges.include(ranges_of(clip));
        }
        for layer in &mix.layers {
            match layer.mode {
                LayerMode::Override => ranges.include(ranges_of(Some(layer.clip))),
                LayerMode::Additive => ranges.add(ranges_of(Some(layer.clip))),
            }
        }
        Self { bounds: ranges.bounds(model, slot_bounds), pose_diagonal }
    }
}

/// The values that one clip, or the rest pose, gives to each node and morph.
#[derive(Clone)]
pub(super) struct ClipRanges {
    nodes: Vec<NodeRange>,
    /// How far from zero each morph's weight gets.
    max_weights: Vec<f32>,
}

#[derive(Clone, Copy)]
struct NodeRange {
    translation: Bounds,
    /// How far from zero it gets on each axis.
    max_scale: Vec3,
    /// The scale that an additive layer departs from.
    reference_scale: Vec3,
    /// Whether its rotation and its scale stay at rest.
    only_translates: bool,
}

impl ClipRanges {
    pub fn new(model: &Model, clip: Option<usize>) -> Self {
        let rest = model.rest_pose();
        let at_rest = |local: &Transform| NodeRange {
            translation: local.translation.into(),
            max_scale: local.scale.abs(),
            reference_scale: local.scale,
            only_translates: true,
        };
        let mut nodes: Vec<_> = rest.locals.iter().map(at_rest).collect();
        let mut max_weights: Vec<_> = rest.morph_weights.iter().map(|weight| weight.abs()).collect();
        let Some(clip) = clip.map(|clip| &model.clips()[clip]) else { return Self { nodes, max_weights } };

        let is_still = clip.is_still();
        for tracks in &clip.nodes {
            let Some(node) = nodes.get_mut(tracks.node.index()) else { continue };
            node.translation = node.translation.union(control_points(&tracks.translation).collect());
            node.max_scale = control_points(&tracks.scale).map(Vec3::abs).fold(node.max_scale, Vec3::max);
            node.reference_scale = tracks.scale.sample(0.0).filter(|_| !is_still).unwrap_or(node.reference_scale);
            node.only_translates &= tracks.rotation.is_empty() && tracks.scale.is_empty();
        }
        for track in &clip.morphs {
            let Some(max_weight) = max_weights.get_mut(track.morph) else { continue };
            *max_weight = control_points(&track.weight).map(f32::abs).fold(*max_weight, f32::max);
        }
        Self { nodes, max_weights }
    }

    /// Widens these to hold any blend with `other`.
    fn include(&mut self, other: &Self) {
        for (own, other) in self.nodes.iter_mut().zip(&other.nodes) {
            own.translation = own.translation.union(other.translation);
            own.max_scale = own.max_scale.max(other.max_scale);
            own.only_translates &= other.only_translates;
        }
        for (own, other) in self.max_weights.iter_mut().zip(&other.max_weights) {
            *own = own.max(*other);
        }
    }

    /// Widens these to hold an additive layer of `other`.
    fn add(&mut self, other: &Self) {
        for (own, other) in self.nodes.iter_mut().zip(&other.nodes) {
            let departure = other.translation.size();
            own.translation = Bounds { min: own.translation.min - departure, max: own.translation.max + departure };
            let scale = own.max_scale * other.max_scale / other.reference_scale.abs();
            let scale = Vec3::select(scale.is_finite_mask(), scale, own.max_scale + other.max_scale);
            own.max_scale = own.max_scale.max(scale);
            own.only_translates &= other.only_translates;
        }
        for (own, other) in self.max_weights.iter_mut().zip(&other.max_weights) {
            *own += 2.0 * other;
        }
    }

    fn bounds(&self, model: &Model, slot_bounds: &SlotBounds) -> Bounds {
        let skeleton = model.skeleton();
        let mut regions: Vec<NodeRegion> = Vec::with_capacity(skeleton.len());
        for ((node, range), rest) in skeleton.nodes().zip(&self.nodes).zip(skeleton.rest()) {
            let parent = skeleton.parent(node).map_or(&NodeRegion::MODEL, |parent| &regions[parent.index()]);
            regions.push(parent.of_child(range, rest));
        }
        let skin = model.slots().iter().enumerate().map(|(index, slot)| {
            let in_node = slot_bounds.within_weights(index, &self.max_weights).transformed(&slot.node_from_mesh);
            regions[slot.node.index()].bounds_of(in_node)
        });
        let joints = model.joints().iter().map(|joint| regions[joint.index()].bounds_of(Vec3::ZERO.into()));
        skin.chain(joints).collect()
    }
}

/// Where a node can be, in model space: within `radius` of `anchor`.
struct NodeRegion {
    anchor: Bounds,
    radius: f32,
    /// The most that it and its ancestors stretch a length.
    max_scale: f32,
    /// Its rotation and scale, if neither it nor an ancestor changes them.
    basis: Option<Affine3A>,
}

impl NodeRegion {
    const MODEL: Self = Self {
        anchor: Bounds { min: Vec3::ZERO, max: Vec3::ZERO },
        radius: 0.0,
        max_scale: 1.0,
        basis: Some(Affine3A::IDENTITY),
    };

    fn of_child(&self, range: &NodeRange, rest: &Transform) -> Self {
        let (anchor, radius) = self.enclose(range.translation);
        let basis = self.basis.filter(|_| range.only_translates);
        let basis = basis.map(|basis| basis * Transform { translation: Vec3::ZERO, ..*rest }.to_affine());
        Self { anchor, radius, max_scale: self.max_scale * range.max_scale.max_element(), basis }
    }

    fn bounds_of(&self, in_node: Bounds) -> Bounds {
        if in_node.is_empty() {
            return Bounds::EMPTY;
        }
        let (anchor, radius) = self.enclose(in_node);
        anchor.grown(radius)
    }

    /// The anchor and the radius of points that lie within these bounds in the node's own space.
    fn enclose(&self, in_node: Bounds) -> (Bounds, f32) {
        match &self.basis {
            Some(basis) => {
                let offset = in_node.transformed(basis);
                (Bounds { min: self.anchor.min + offset.min, max: self.anchor.max + offset.max }, self.radius)
            }
            None => (self.anchor, self.radius + self.max_scale * in_node.max.max(-in_node.min).length()),
        }
    }
}

/// Values whose convex hull holds the track's whole curve.
fn control_points<T: Keyable>(track: &Track<T>) -> impl Iterator<Item = T> {
    let curves = if track.interpolation == Interpolation::Cubic { track.len().saturating_sub(1) } else { 0 };
    let curves = (0..curves).map(|index| track.hermite(index)).filter(|curve| curve.seconds > 0.0);
    track.values().iter().copied().chain(curves.flat_map(|curve| curve.control_points()))
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;
    use crate::animation::{Key, Layer};
    use crate::model::{Material, ModelBuilder, Vertices};
    use crate::scene::Actor;
    use crate::skinning::{Deformer, Method, Poser};

    /// An arm far from the origin, with clips that turn it, stretch it and slide it along a curve that overshoots.
    fn arm() -> Model {
        let mut builder = ModelBuilder::new();
        let base = builder.joint("base", None, Transform::from_translation(Vec3::Z * 100.0));
        let shoulder = builder.joint("shoulder", Some(base), Transform::from_translation(Vec3::Y));
        let elbow = builder.joint("elbow", Some(shoulder), Transform::from_translation(Vec3::X));
        let positions = [Vec3::X * 2.0, Vec3::X * 2.0 + Vec3::Y, Vec3::X].map(|at| at + Vec3::new(0.0, 1.0, 100.0));
        let influences = [[elbow.influence(1.0)]; 3].into_iter().collect();
        let vertices = Vertices { positions: positions.to_vec(), influences, ..Vertices::default() };
        builder.mesh("hand", vertices, vec![[0, 1, 2]], Material::default());
        let turn = [(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_y(3.0))];
        builder.clip("turn", [shoulder.rotation(Track::from_keys(Interpolation::Linear, turn))]);
        let stretch = [(0.0, Vec3::splat(0.5)), (1.0, Vec3::ONE)];
        builder.clip("stretch", [shoulder.scale(Track::from_keys(Interpolation::Linear, stretch))]);
        let slide = [0.0, 1.0].map(|time| Key { time, value: Vec3::X, tangents: Some([Vec3::X * 20.0; 2]) });
        builder.clip("slide", [elbow.translation(Track::from_keys(Interpolation::Cubic, slide))]);
        builder.build().unwrap()
    }

    #[test]
    fn they_hold_every_pose_of_every_pair_of_layers() {
        let mut actor = Actor::new(Deformer::new(arm(), Method::Linear));
        actor.set_players([Player::REST]);
        let layers =
            || (0..3).flat_map(|clip| [LayerMode::Override, LayerMode::Additive].map(|mode| Layer::new(clip, mode)));
        for (first, second) in layers().flat_map(|first| layers().map(move |second| (first, second))) {
            actor.set_mix(0, Mix::of_layers([first, Layer { speed: 0.7, ..second }]));
            for step in 0..200 {
                actor.instances[0].player = Player { time: f64::from(step) * 0.05, ..Player::new(step as usize % 4) };
                let bounds = actor.mix_bounds(0).unwrap().bounds;
                // The curve's control points lie 20/3 to either side. At most, the elbow slides by that, an additive layer
                // adds the whole range, and another doubles the arm. The distance from the origin plays no part.
                let longest_arm = 2.0 * (1.0 + 3.0 * 20.0 / 3.0 + 2f32.sqrt());
                assert!(bounds.size().max_element() < 2.0 * longest_arm + 1e-3, "{bounds:?}");
                for vertex in actor.deformer().deformed(actor.sample(0, &mut Poser::default())) {
                    assert!(bounds.distance_to(vertex.position) < 1e-4, "{first:?} {second:?} at step {step}");
                }
            }
        }
    }
}
