//! Finds the root motion of a model's clips, takes it out, and puts it back.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec3};

use super::path::smooth_path;
use super::root_motion::RootMotion;
use crate::animation::{Clip, Keyable, NodeId, Pose, Skeleton, Track};
use crate::model::Model;
use crate::motion::humanoid::find_in;
use crate::motion::rig::{Rig, Sampler, Similarity, Tree};
use crate::motion::stance::up_axis;
use crate::motion::tools::size::model_size;
use crate::motion::tracks::{Channel, FrameGrid, TrackTable, duration_of, from_samples, holds_still, linear_key_times};

/// As shares of the model's size: how far a sway reaches, and how far from its rest a clip that goes nowhere may stand.
const SWAY: f32 = 0.05;
const AT_HOME: f32 = 0.2;
/// In radians: how far the hips swing, and the least turn that counts in a clip that goes somewhere and in one that
/// does not.
const SWING: f32 = 0.35;
const MIN_TURN: f32 = 0.17;
const MIN_TURN_ON_THE_SPOT: f32 = 0.75;
/// The body is under the deepest node that carries this share of the skin.
const BODY_SHARE: f32 = 0.7;

/// Separates travel from sway in the clips of one model. It measures the model once, so use one for many clips.
///
/// Travel is the smoothed path of the body along the ground, with its turning. A root joint that is animated along
/// the ground under the body gives its path as it is. Sway, bounce and any climb stay in the clip, as does a spin on
/// the spot that ends as it began.
///
/// ```
/// use rigview::motion::MotionExtractor;
///
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let extractor = MotionExtractor::new(&model);
/// let in_place = extractor.in_place(&model.clips()[0]);
/// assert!(!extractor.root_motion(&in_place).travels());
/// # Ok::<(), rigview::import::ImportError>(())
/// ```
#[derive(Clone, Debug)]
pub struct MotionExtractor {
    skeleton: Skeleton,
    rest: Pose,
    tree: Tree,
    rest_world: Vec<Similarity>,
    /// The nodes that carry most of the skin, from a root down, each with whether it has skin of its own.
    trunk: Vec<(usize, bool)>,
    /// For each node, the topmost joint at or above it.
    root_joints: Vec<Option<usize>>,
    has_skin: Vec<bool>,
    /// The nodes whose translation is an expression's weight, and no place.
    expressions: Vec<usize>,
    up: Vec3,
    size: f32,
}

impl MotionExtractor {
    /// Up is Y, unless the model is a humanoid whose clips stand along another axis. Attached props do not count.
    pub fn new(model: &Model) -> Self {
        let model = &*model.without_prop_meshes();
        let rig = Rig::new(model);
        Self {
            skeleton: model.skeleton().clone(),
            rest: model.rest_pose().clone(),
            trunk: trunk(&rig),
            root_joints: root_joints(&rig),
            has_skin: rig.skin.iter().map(|skin| skin.share > 0.0).collect(),
            expressions: model.expression_nodes().iter().map(|(_, node)| node.index()).collect(),
            up: find_in(&rig).map_or(Vec3::Y, |humanoid| up_axis(&rig, &humanoid)),
            size: model_size(model, |joint| rig.rest[joint].translation, rig.skin.iter().map(|skin| skin.bounds)),
            tree: rig.tree,
            rest_world: rig.rest,
        }
    }

    /// The travel of `clip`.
    pub fn root_motion(&self, clip: &Clip) -> RootMotion {
        let (duration, up) = (duration_of(clip), self.up);
        let (path, heading) = (Track::default(), Track::default());
        let mut motion = RootMotion { duration, up, origin: Vec3::ZERO, path, heading, travels: false };
        let table = TrackTable::new(clip, &self.rest);
        let Some(body) = self.body(&table) else { return motion };

        let grid = FrameGrid::of(clip);
        let times: Vec<f32> = grid.times().collect();
        let body_frames = self.follow(clip, body, &times);
        let root = self.authored_root(clip, &table, body, &times, &body_frames);
        // A root's path is kept to the key.
        let times = match root {
            Some(_) => linear_key_times(clip),
            None => times,
        };
        let (node, frames) = root.map_or((body, body_frames), |root| (root, self.follow(clip, root, &times)));
        let points: Vec<Vec3> = frames.iter().map(|frame| self.on_ground(frame.translation)).collect();
        let (sway, start) = (SWAY * self.size, points[0]);

        let mut headings = self.headings(&frames);
        if root.is_none() {
            let angles: Vec<Vec3> = headings.iter().map(|&angle| Vec3::X * angle).collect();
            headings = smooth_path(&angles, grid.rate(), Vec3::ZERO, SWING).iter().map(|angle| angle.x).collect();
        }
        let turn = headings[headings.len() - 1];
        let faces_elsewhere = wrapped(turn).abs() > MIN_TURN_ON_THE_SPOT;
        let ends_elsewhere = start.distance(points[points.len() - 1]) > 2.0 * sway;
        let goes_somewhere = ends_elsewhere || points.iter().any(|point| point.distance(start) > self.size / 2.0);
        let min_turn = if root.is_some() { 1e-4 } else { MIN_TURN };
        if faces_elsewhere || goes_somewhere && headings.iter().any(|angle| angle.abs() > min_turn) {
            motion.heading = Track::linear(times.clone(), headings);
        }
        motion.travels = ends_elsewhere || faces_elsewhere;

        let home = self.on_ground(self.rest_world[node].translation);
        let near_home = if goes_somewhere { sway } else { AT_HOME * self.size };
        motion.origin = if home.distance(start) > near_home { home } else { start };
        let is_steady = root.is_none() && !goes_somewhere;
        let path = match root {
            Some(_) => points,
            // A lunge that comes back has its feet planted, and would only slide.
            None => smooth_path(&points, grid.rate(), up * motion.turn(), if is_steady { self.size } else { sway }),
        };
        motion.path = Track::linear(times, path);
        motion
    }

    /// The clip without its travel. It keeps its first heading, and is moved to where the rest pose stands.
    pub fn in_place(&self, clip: &Clip) -> Clip {
        self.without(clip, &self.root_motion(clip))
    }

    /// A clip in place, carried along by `root_motion`. That loops if the clip is the longer.
    pub fn with_root_motion(&self, clip: &Clip, root_motion: &RootMotion) -> Clip {
        self.carry(clip, root_motion, |placement| placement)
    }

    pub(in crate::motion::tools) fn without(&self, clip: &Clip, root_motion: &RootMotion) -> Clip {
        self.carry(clip, root_motion, |placement| placement.inverse())
    }

    /// The node whose translation takes the body along in `clip`.
    pub(in crate::motion::tools) fn body_carrier(&self, clip: &Clip) -> Option<NodeId> {
        let table = TrackTable::new(clip, &self.rest);
        let body = self.body(&table)?;
        self.carriers(&table).into_iter().find(|&node| self.tree.is_within(body, node)).map(|node| NodeId(node as u32))
    }

    /// Moves the whole character by `change` of each time's placement.
    fn carry(&self, clip: &Clip, motion: &RootMotion, change: fn(Affine3A) -> Affine3A) -> Clip {
        let turns = !motion.heading.is_empty();
        if !turns && motion.path.values().iter().all(|point| point.distance(motion.origin) < 1e-5 * self.size) {
            return clip.clone();
        }
        let mut table = TrackTable::new(clip, &self.rest);
        let times = linear_key_times(clip);
        let carriers = self.carriers(&table);
        let mut keys = vec![(Vec::new(), Vec::new()); carriers.len()];
        let (mut pose, mut world) = (Pose::default(), Vec::new());
        for &time in &times {
            let moved = change(motion.at(time.into()));
            let turn = Quat::from_mat3a(&moved.matrix3).to_scaled_axis();
            clip.sample(time, &self.rest, &mut pose);
            // Parents come first, so the nodes after the last carrier are not needed.
            let needed = carriers.last().map_or(0, |last| last + 1);
            self.skeleton.to_world(&pose.locals[..needed], Affine3A::IDENTITY, &mut world);
            for (&node, (translations, rotations)) in carriers.iter().zip(&mut keys) {
                let parent = self.tree.parent(node).map_or(Affine3A::IDENTITY, |parent| world[parent]);
                let local = pose.locals[node];
                let translation = (parent.inverse() * moved).transform_point3(world[node].translation.into());
                // A parent that mirrors also reverses the sense of a turn.
                let axis = parent.inverse().transform_vector3(turn) * parent.matrix3.determinant().signum();
                translations.push(if translation.is_finite() { translation } else { local.translation });
                rotations.push(
                    (Quat::from_scaled_axis(axis.normalize_or_zero() * turn.length()) * local.rotation).normalized(),
                );
            }
        }
        for (node, (translations, rotations)) in carriers.into_iter().zip(keys) {
            let (tracks, rest) = (&mut table.nodes[node], self.rest.locals[node]);
            // Even at rest the track stays, so that the same node takes the travel back.
            tracks.translation = Track::linear(times.clone(), translations);
            if turns {
                tracks.rotation = from_samples(&times, rotations, rest.rotation);
            }
        }
        table.into_clip(&clip.name, clip.duration)
    }

    fn on_ground(&self, point: Vec3) -> Vec3 {
        if point.is_finite() { point.reject_from_normalized(self.up) } else { Vec3::ZERO }
    }

    /// The node whose path is the body's: the first of the trunk with skin, or a lower one that the clip translates.
    fn body(&self, table: &TrackTable) -> Option<usize> {
        let first_skinned = self.trunk.iter().position(|&(_, has_skin)| has_skin);
        let translated = self.trunk.iter().rposition(|&(node, _)| !holds_still(&table.nodes[node].translation));
        Some(self.trunk[translated.max(first_skinned.or(self.trunk.len().checked_sub(1)))?].0)
    }

    fn follow(&self, clip: &Clip, node: usize, times: &[f32]) -> Vec<Similarity> {
        let (sampler, mut world) = (Sampler::new(&self.tree, &self.rest.locals, clip, [node]), self.rest_world.clone());
        let frame = |&time: &f32| {
            sampler.sample(time, Similarity::IDENTITY, &mut world);
            world[node]
        };
        times.iter().map(frame).collect()
    }

    /// A node above the body that the clip moves on the level, and that the body stays near.
    fn authored_root(
        &self,
        clip: &Clip,
        table: &TrackTable,
        body: usize,
        times: &[f32],
        body_frames: &[Similarity],
    ) -> Option<usize> {
        let mut above = self.trunk.iter().map(|&(node, _)| node).take_while(|&node| node != body);
        let root = above.find(|&node| !holds_still(&table.nodes[node].translation))?;
        let frames = self.follow(clip, root, times);
        let is_root_like = |(own, body): (&Similarity, &Similarity)| {
            let (shift, body_shift) =
                (own.translation - frames[0].translation, body.translation - body_frames[0].translation);
            shift.dot(self.up).abs() < 1e-3 * self.size && self.on_ground(body_shift - shift).length() < self.size / 2.0
        };
        let moves = frames.iter().any(|own| own.translation.distance(frames[0].translation) > SWAY * self.size);
        (moves && frames.iter().zip(body_frames).all(is_root_like)).then_some(root)
    }

    /// The turn about the vertical since the first frame, not wrapped.
    fn headings(&self, frames: &[Similarity]) -> Vec<f32> {
        let mut heading = 0.0;
        let next = |frame: &Similarity| {
            let rotation = frame.rotation * frames[0].rotation.conjugate();
            let (sine, cosine) = (rotation.xyz().dot(self.up), rotation.w);
            // Upside down, as in a somersault, a body has no heading.
            if sine.hypot(cosine) > 0.5 {
                heading += wrapped(2.0 * sine.atan2(cosine) - heading);
            }
            heading
        };
        frames.iter().map(next).collect()
    }

    /// The topmost nodes that the clip translates, and the topmost joints with skin beside the body in its armature,
    /// such as loose feet; parents first. What else the clip leaves where it stands, such as a floor, is not among them.
    fn carriers(&self, table: &TrackTable) -> Vec<usize> {
        let body = self.body(table);
        let moves = |node: usize| Some(node) == body || !holds_still(&table.nodes[node].translation);
        let leads_to_moving = self.tree.with_ancestors((0..self.tree.len()).filter(|&node| moves(node)));
        let is_displaced = |node: usize| {
            let first_key = table.nodes[node].translation.values().first();
            !leads_to_moving[node] && first_key.is_some_and(|key| !key.is_near(self.rest.locals[node].translation))
        };
        let armature = |node: usize| self.root_joints[node].map(|root| self.tree.parent(root));
        let leads_to_body = self.tree.with_ancestors(body);
        let is_loose_part = |node: usize| {
            let shares_armature = armature(node).is_some_and(|own| Some(own) == body.and_then(armature));
            self.has_skin[node] && shares_armature && !leads_to_body[node]
        };
        let (mut carriers, mut is_carried) = (Vec::new(), vec![false; self.tree.len()]);
        for node in 0..self.tree.len() {
            is_carried[node] = self.tree.parent(node).is_some_and(|parent| is_carried[parent]);
            let is_free = !is_carried[node] && !self.expressions.contains(&node);
            if is_free && (moves(node) || is_displaced(node) || is_loose_part(node)) {
                is_carried[node] = true;
                carriers.push(node);
            }
        }
        carriers
    }
}

fn root_joints(rig: &Rig) -> Vec<Option<usize>> {
    let mut roots: Vec<Option<usize>> = Vec::with_capacity(rig.tree.len());
    for node in 0..rig.tree.len() {
        roots.push(rig.tree.parent(node).and_then(|parent| roots[parent]).or(rig.is_bound(node).then_some(node)));
    }
    roots
}

fn trunk(rig: &Rig) -> Vec<(usize, bool)> {
    let mut own: Vec<f32> = rig.skin.iter().map(|skin| skin.share).collect();
    if !rig.is_skinned() {
        rig.model.joints().iter().for_each(|joint| own[joint.index()] = 1.0);
    }
    let mut carried = own.clone();
    for node in (0..rig.tree.len()).rev() {
        rig.tree.parent(node).into_iter().for_each(|parent| carried[parent] += carried[node]);
    }
    // Scenery may outweigh the character, so a root that some clip moves comes first.
    let leads_to_motion = rig.tree.with_ancestors((0..rig.tree.len()).filter(|&node| rig.animated[node]));
    let rank = |node: usize| (leads_to_motion[node] && carried[node] > 0.0, carried[node]);
    let by_rank = |a: &usize, b: &usize| rank(*a).partial_cmp(&rank(*b)).unwrap_or(std::cmp::Ordering::Equal);
    let mut next = (0..rig.tree.len()).filter(|&node| rig.tree.parent(node).is_none()).max_by(by_rank);
    let (mut trunk, mut whole) = (Vec::new(), None);
    while let Some(node) = next {
        if rig.animated[node] {
            whole.get_or_insert(carried[node]);
        }
        trunk.push((node, whole.is_some() && rig.has_skin(node)));
        let heaviest = rig.tree.children(node).iter().copied().max_by(by_rank);
        let least = whole.unwrap_or(if rank(node).0 { 0.0 } else { carried[node] }) * BODY_SHARE;
        next = heaviest.filter(|&child| carried[child] > least);
    }
    trunk
}

/// The same direction, from -π to π.
fn wrapped(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}
