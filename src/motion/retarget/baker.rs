//! Turns world transforms that are solved frame by frame into the target's own tracks.

use glam::{Quat, Vec3};
use rayon::prelude::*;

use crate::animation::{NodeId, NodeTracks, Track};
use crate::math::Transform;
use crate::motion::rig::{Rig, Similarity, Tree};
use crate::motion::tracks::{Channel, FrameGrid};

/// Frames that one core solves at a time.
const CHUNK: usize = 256;
/// Values that differ by less than this share of their size are the same.
const ROUNDING: f32 = 2e-5;

/// What a solver changes of a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) enum Freedom {
    /// It is rigid with its parent.
    #[default]
    None,
    Rotation,
    /// Its translation and scale too.
    All,
}

/// Poses the target in a hierarchy that may differ from its file's, and writes tracks for the file's.
pub(super) struct Baker {
    /// Parents first.
    steps: Vec<Step>,
    outputs: Vec<Output>,
    /// Nodes that no step moves stay here.
    rest: Vec<Similarity>,
}

struct Step {
    node: usize,
    parent: Option<usize>,
    /// Relative to that parent, in the reference pose.
    local: Similarity,
}

struct Output {
    node: usize,
    /// In the file.
    parent: Option<usize>,
    rest: Transform,
    freedom: Freedom,
}

/// The keys of one output over some frames.
#[derive(Default)]
struct Keys {
    translations: Vec<Vec3>,
    rotations: Vec<Quat>,
    scales: Vec<Vec3>,
}

impl Baker {
    /// Nodes at or below one with some freedom take their pose in `reference`, relative to their parent in `tree`.
    pub fn new(rig: &Rig, tree: &Tree, reference: &[Similarity], freedoms: &[Freedom]) -> Self {
        let mut moves = vec![false; tree.len()];
        let mut outputs = Vec::new();
        let local = |node: usize| {
            tree.parent(node).map_or(reference[node], |parent| reference[parent].inverse() * reference[node])
        };
        for &node in tree.order() {
            moves[node] = freedoms[node] != Freedom::None || tree.parent(node).is_some_and(|parent| moves[parent]);
            let (parent, rest) = (rig.tree.parent(node), rig.model.skeleton().rest()[node]);
            let is_at_rest = local(node).rotation.dot(Similarity::from_transform(rest).rotation).abs() > 1.0 - 1e-6;
            let freedom = match freedoms[node] {
                _ if !moves[node] => continue,
                _ if parent != tree.parent(node) => Freedom::All,
                Freedom::None if is_at_rest => continue,
                Freedom::None => Freedom::Rotation,
                freedom => freedom,
            };
            outputs.push(Output { node, parent, rest, freedom });
        }
        outputs.sort_by_key(|output| output.node);

        let needed =
            tree.with_ancestors(outputs.iter().flat_map(|output| [Some(output.node), output.parent]).flatten());
        let stepped = tree.order().iter().filter(|&&node| moves[node] && needed[node]);
        let steps = stepped.map(|&node| Step { node, parent: tree.parent(node), local: local(node) }).collect();
        Self { steps, outputs, rest: rig.rest.clone() }
    }

    /// `solver` makes each core's own function, which is given a frame and the [`FramePose`] to solve.
    pub fn bake<Solve>(&self, grid: FrameGrid, solver: impl Fn() -> Solve + Sync) -> Vec<NodeTracks>
    where
        Solve: FnMut(usize, FramePose),
    {
        let bake_chunk = |first: usize| {
            let (mut solve, mut world) = (solver(), self.rest.clone());
            let mut keys: Vec<Keys> = self.outputs.iter().map(|_| Keys::default()).collect();
            for frame in first..grid.count.min(first + CHUNK) {
                solve(frame, FramePose { steps: &self.steps, world: &mut world });
                self.outputs.iter().zip(&mut keys).for_each(|(output, keys)| output.push_key(&world, keys));
            }
            keys
        };
        let chunks: Vec<Vec<Keys>> =
            (0..grid.count.div_ceil(CHUNK)).into_par_iter().map(|chunk| bake_chunk(chunk * CHUNK)).collect();

        let times: Vec<f32> = grid.times().collect();
        let tracks = self.outputs.par_iter().enumerate().map(|(index, Output { node, rest, .. })| {
            let keys = || chunks.iter().map(|chunk| &chunk[index]);
            NodeTracks {
                node: NodeId(*node as u32),
                translation: track(&times, keys().map(|keys| &keys.translations[..]), rest.translation),
                rotation: track(&times, keys().map(|keys| &keys.rotations[..]), rest.rotation),
                scale: track(&times, keys().map(|keys| &keys.scales[..]), rest.scale),
            }
        });
        tracks.filter(|tracks| *tracks != NodeTracks::new(tracks.node)).collect()
    }
}

/// The target's world transforms in one frame.
pub(super) struct FramePose<'a> {
    steps: &'a [Step],
    world: &'a mut [Similarity],
}

impl FramePose<'_> {
    /// Visits the nodes, parents first. `drive` gets each one's world transform as if it were rigid with its parent.
    #[inline]
    pub fn solve(self, mut drive: impl FnMut(usize, &mut Similarity)) {
        for &Step { node, parent, local } in self.steps {
            let mut own = parent.map_or(local, |parent| self.world[parent] * local);
            drive(node, &mut own);
            self.world[node] = own;
        }
    }
}

impl Output {
    #[inline]
    fn push_key(&self, world: &[Similarity], keys: &mut Keys) {
        let (parent, own) = (self.parent.map_or(Similarity::IDENTITY, |parent| world[parent]), world[self.node]);
        if self.freedom == Freedom::Rotation {
            return keys
                .rotations
                .push(Similarity::unmirrored(parent.rotation.conjugate() * own.rotation, self.rest.scale));
        }
        let local = (parent.inverse() * own).to_transform(&self.rest);
        keys.translations.push(local.translation);
        keys.rotations.push(local.rotation);
        keys.scales.push(local.scale);
    }
}

/// A value that holds still gets one key, or none if it is the rest value. One that is not finite repeats the last.
fn track<'a, T: Channel + 'a>(times: &[f32], chunks: impl Iterator<Item = &'a [T]>, rest: T) -> Track<T> {
    let mut values = Vec::with_capacity(times.len());
    let mut last = rest;
    for &value in chunks.flatten() {
        if value.to_vec4().is_finite() {
            last = value.aligned_with(last);
        }
        values.push(last);
    }
    let holds = |value: T| {
        let tolerance = ROUNDING * value.to_vec4().length();
        values.iter().all(|&own| own.to_vec4().abs_diff_eq(value.to_vec4(), tolerance))
    };
    if holds(rest) {
        Track::default()
    } else if holds(values[0]) {
        Track::linear(vec![0.0], vec![values[0]])
    } else {
        Track::linear(times.to_vec(), values)
    }
}
