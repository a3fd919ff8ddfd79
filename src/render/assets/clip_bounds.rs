//! Conservative bounds for culling, which hold a model at every moment of a clip.

use glam::{Affine3A, Vec3};

use crate::animation::{Clip, PerClip, Player};
use crate::math::Bounds;
use crate::model::Model;
use crate::render::shader_interface::CLIP_INTERVALS;
use crate::skinning::{Deformer, Poser, Technique};

/// A clip is cut into this many intervals, so that bounds follow a root that travels.
const INTERVALS: usize = CLIP_INTERVALS as usize;
/// Samples from one key to the next. A joint turns by less than half a turn in that time.
const SAMPLES_PER_KEY: usize = 4;
/// Nodes posed for one clip, over all its samples.
const BUDGET: usize = 20_000_000;

/// The bounds of each clip of one rig, measured when it is first played.
pub struct RigBounds {
    deformer: Deformer,
    clips: PerClip<ClipBounds>,
}

impl RigBounds {
    pub fn new(deformer: Deformer) -> Self {
        Self { clips: PerClip::new(deformer.posed_model().clips().len()), deformer }
    }

    pub fn is_measured(&self, clip: Option<usize>) -> bool {
        self.clips.get(clip).is_some()
    }

    pub fn of_clip(&self, clip: Option<usize>) -> &ClipBounds {
        self.clips.get_or_init(clip, |clip| ClipBounds::new(&self.deformer, clip))
    }

    /// Of a pose that has these bounds under linear blending.
    pub fn of_pose(&self, linear: Bounds) -> Bounds {
        with_bulge(&self.deformer, linear)
    }
}

pub struct ClipBounds {
    pub intervals: [Bounds; INTERVALS],
    pub duration: f32,
    /// False where there were too many keys to look at each, or the skin can leave the bounds of its bones.
    pub is_conservative: bool,
}

impl ClipBounds {
    fn new(deformer: &Deformer, clip: Option<usize>) -> Self {
        let rig = deformer.posed_model();
        let keys = clip.map(|clip| &rig.clips()[clip]);
        let duration = keys.map_or(0.0, |clip| clip.duration);
        let (times, complete) = sample_times(keys, BUDGET / rig.skeleton().len().max(1));
        let boxes = slot_boxes(rig, keys, &times);

        let mut result = Self {
            intervals: [Bounds::EMPTY; INTERVALS],
            duration,
            is_conservative: complete && deformer.cage().is_none(),
        };
        let mut poser = Poser::default();
        let mut before: Vec<Affine3A> = Vec::new();
        let (mut last_bounds, mut last_time) = (Bounds::EMPTY, 0f32);
        for time in times {
            let player = clip.map_or(Player::REST, |clip| Player::once_at(clip, time.into()));
            let bones = &poser.play(rig, &player, Affine3A::IDENTITY).bones;
            let mut bounds: Bounds = boxes.iter().zip(bones).map(|(own, bone)| own.transformed(bone)).collect();
            let slots = boxes.iter().zip(bones).zip(&before);
            let moved = slots.map(|((own, now), then)| max_displacement(*own, now, then)).fold(0.0, f32::max);
            before.clone_from(bones);
            let joints = rig.joints().iter().map(|joint| Vec3::from(poser.world()[joint.index()].translation));
            bounds = bounds.union(joints.collect());
            bounds = with_bulge(deformer, bounds);

            // Between two samples, a path strays from the straight line by less than half its length. A jump has none.
            let between = bounds.union(last_bounds).grown(if time > last_time.next_up() { moved / 2.0 } else { 0.0 });
            let intervals = result.interval(last_time)..=result.interval(time);
            result.intervals[intervals].iter_mut().for_each(|own| *own = own.union(between));
            (last_bounds, last_time) = (bounds, time);
        }
        result
    }

    /// The bounds in model space for a player of this clip, at its time.
    pub fn at(&self, player: &Player) -> Bounds {
        self.intervals[self.interval(player.wrap.apply(player.time, self.duration))]
    }

    fn interval(&self, time: f32) -> usize {
        ((time / self.duration * INTERVALS as f32) as usize).min(INTERVALS - 1)
    }
}

/// Blended rotations bulge out of the hull of their bones, by half a chord at most.
fn with_bulge(deformer: &Deformer, hull: Bounds) -> Bounds {
    if matches!(deformer.technique(), Technique::Linear) { hull } else { hull.grown(hull.diagonal() / 2.0) }
}

/// Times in order, and whether they take in every key.
fn sample_times(clip: Option<&Clip>, max_samples: usize) -> (Vec<f32>, bool) {
    let Some(clip) = clip.filter(|clip| clip.duration > 0.0) else { return (vec![0.0], true) };
    let mut keys = clip.key_times();
    keys.retain(|time| (0.0..clip.duration).contains(time));
    let complete = keys.len() * SAMPLES_PER_KEY <= max_samples;
    if !complete {
        keys.clear();
    }
    keys.extend((0..=INTERVALS).map(|interval| clip.duration * (interval as f32 / INTERVALS as f32)));
    keys.sort_by(f32::total_cmp);
    // The last sample of a span falls just before the next key, where a step or a jump may come.
    let span = |pair: &[f32]| {
        let (start, length) = (pair[0], pair[1].next_down().max(pair[0]) - pair[0]);
        (0..SAMPLES_PER_KEY).map(move |step| start + length * (step as f32 / (SAMPLES_PER_KEY - 1) as f32))
    };
    let mut times: Vec<f32> = keys.windows(2).flat_map(span).chain([clip.duration]).collect();
    times.sort_by(f32::total_cmp);
    (times, complete)
}

/// For each slot, a box in mesh space round the vertices that it moves, however the clip morphs them.
fn slot_boxes(model: &Model, clip: Option<&Clip>, times: &[f32]) -> Vec<Bounds> {
    let mut max_weights: Vec<f32> = model.rest_pose().morph_weights.iter().map(|weight| weight.abs()).collect();
    for track in clip.iter().flat_map(|clip| &clip.morphs) {
        let Some(max_weight) = max_weights.get_mut(track.morph) else { continue };
        for weight in times.iter().filter_map(|&time| track.weight.sample(time)) {
            *max_weight = max_weight.max(weight.abs() * 1.1);
        }
    }
    model.slot_boxes(&max_weights)
}

/// At least as far as any point of `own` moves from one transform to the other.
fn max_displacement(own: Bounds, now: &Affine3A, then: &Affine3A) -> f32 {
    let change = Affine3A { matrix3: now.matrix3 - then.matrix3, translation: now.translation - then.translation };
    let moves = own.transformed(&change);
    if moves.is_empty() { 0.0 } else { moves.min.abs().max(moves.max.abs()).length() }
}
