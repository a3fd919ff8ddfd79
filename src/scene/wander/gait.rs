//! Measures how a clip carries its model over the floor, and how much of the floor it needs.
//!
//! A point on the floor is its X and Z, and a turn about the vertical is a unit complex number.

use std::f64::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::planted_feet::{Moment, walking_velocity};
use super::skin_probe::SkinProbe;
use crate::animation::{Clip, Mix, Player, Wrap};
use crate::math::{Bounds, golden_ratio_sequence};
use crate::motion::MotionExtractor;
use crate::scene::actor::Actor;

/// A clip is looked at this often in a second, within these limits.
const RATE: f32 = 60.0;
const MOMENTS: [usize; 2] = [48, 600];
/// For what happens between two of those moments, and for skin that the probe lacks.
const MARGIN: f32 = 1.04;
/// In body sizes. A clip that turns about a point nearer than this goes round that point.
const MAX_CIRCLE: f32 = 1.5;
/// In body sizes a second. A clip that travels more slowly only drifts.
const MIN_TRAVEL_SPEED: f32 = 0.02;

/// All is in the model's units, and in the clip's seconds.
#[derive(Clone, Debug)]
pub(super) struct Gait {
    /// Zero for one who stands.
    pub velocity: Vec2,
    /// The disc that holds the body, once its travel is taken out.
    pub centre: Vec2,
    pub radius: f32,
    pub heights: [f32; 2],
    pub travel: Option<Travel>,
}

/// The steady part of a clip's own travel: an arc at one speed. What it does besides stays in the clip, as sway.
#[derive(Clone, Copy, Debug)]
pub(super) struct Travel {
    duration: f32,
    start: Vec2,
    /// At the start.
    velocity: Vec2,
    /// In one pass, in radians.
    turn: f32,
}

impl Travel {
    /// Where the arc is at this time of a player, and how it has turned.
    #[inline]
    pub fn at(&self, time: f64) -> (Vec2, Vec2) {
        let time = Wrap::Loop.apply(time, self.duration);
        if self.turn == 0.0 {
            return (self.start + self.velocity * time, Vec2::X);
        }
        let half_angle = 0.5 * self.turn * time / self.duration;
        let half_turn = Vec2::from_angle(half_angle);
        (self.start + half_turn.rotate(self.velocity) * time * sinc(half_angle), half_turn.rotate(half_turn))
    }

    /// How far a clip that circles a point has turned in all its passes.
    pub fn whole_turn(&self, time: f64) -> Vec2 {
        Vec2::from_angle((f64::from(self.turn) * time / f64::from(self.duration) % TAU) as f32)
    }

    fn of(extractor: &MotionExtractor, clip: &Clip, body: Bounds) -> Option<Self> {
        let (motion, duration, size) = (extractor.root_motion(clip), clip.duration, body.size().max_element());
        if !motion.travels() {
            return None;
        }
        let pass = motion.at(duration.into()) * motion.at(0.0).inverse();
        let start = body.centre().xz();
        let chord = pass.transform_point3(body.centre()).xz() - start;
        let turn =
            Some(pass.transform_vector3(Vec3::X).xz().to_angle()).filter(|turn| turn.abs() > 1e-3).unwrap_or(0.0);
        let velocity = Vec2::from_angle(-0.5 * turn).rotate(chord) / (duration * sinc(0.5 * turn));
        let to_axis = velocity.perp() * duration / turn;
        if to_axis.length() < MAX_CIRCLE * size {
            return Some(Self { duration, start: start + to_axis, velocity: Vec2::ZERO, turn });
        }
        (velocity.length() > MIN_TRAVEL_SPEED * size).then_some(Self { duration, start, velocity, turn })
    }
}

/// Measures the gaits of one actor.
pub(super) struct GaitFinder<'a> {
    actor: &'a Actor,
    probe: SkinProbe<'a>,
    extractor: MotionExtractor,
}

impl<'a> GaitFinder<'a> {
    pub fn new(actor: &'a Actor) -> Self {
        let model = actor.deformer().posed_model();
        Self { actor, probe: SkinProbe::new(model), extractor: MotionExtractor::new(model) }
    }

    /// Only a clip that loops can go on for ever, so any other stands, as does a blend.
    pub fn measure(&mut self, clip: Option<usize>, loops: bool, mix: &Mix) -> Gait {
        let clips = self.probe.model.clips();
        let own = clip.and_then(|clip| clips.get(clip)).filter(|clip| clip.duration.is_normal());
        let duration = own.map_or(0.0, |clip| clip.duration);
        let longest = mix.clips().filter_map(|clip| clips.get(clip)).map(|clip| clip.duration).fold(duration, f32::max);
        let count = if longest > 0.0 { ((longest * RATE) as usize).clamp(MOMENTS[0], MOMENTS[1]) } else { 1 };
        let interval = (duration / count as f32).clamp(1e-4, RATE.recip());
        let time = |index: usize| {
            let within = (duration - interval).max(0.0) * (index as f32 + 0.5) / count as f32;
            // A layer meets the clip in another phase in each pass.
            let passes = if mix.is_empty() { 0.0 } else { (golden_ratio_sequence(index) * 64.0).floor() };
            f64::from(within) + f64::from(passes) * f64::from(if duration > 0.0 { duration } else { longest / 64.0 })
        };
        let mut points = |time: f64| self.probe.points(&Player { clip, time, ..Player::REST }, mix);
        let first: Bounds = points(0.0).into_iter().collect();
        let moment = |index: usize| {
            let (positions, later) = (points(time(index)), points(time(index) + f64::from(interval)));
            let velocities = later.iter().zip(&positions).map(|(later, now)| (later - now) / interval).collect();
            Moment { positions, velocities }
        };
        let moments: Vec<Moment> = (0..count).map(moment).collect();

        let walked = own.filter(|_| loops && mix.blend.is_none() && !first.is_empty());
        let travel = walked.and_then(|clip| Travel::of(&self.extractor, clip, first));
        let floor = self.actor.extent(None).floor.max(0.0);
        let from_feet = || walked.and_then(|_| walking_velocity(&moments, first.size().max_element(), floor));
        let velocity = travel.map(|travel| travel.velocity).or_else(from_feet).unwrap_or_default();

        let mut body = Vec::new();
        for (index, moment) in moments.iter().enumerate() {
            let (origin, turn) = travel.map_or((Vec2::ZERO, Vec2::X), |travel| travel.at(time(index)));
            body.extend(moment.positions.iter().map(|point| conjugate(turn).rotate(point.xz() - origin)));
        }
        let extent = self.actor.extent(clip);
        if travel.is_none() {
            // These have the morphs, and the skinning method.
            body.extend(extent.hull.iter().map(|point| point.xz()));
        }
        body.retain(|point| point.length_squared().is_finite());
        let [min, max] =
            body.iter().fold([Vec2::MAX, Vec2::MIN], |[min, max], &point| [min.min(point), max.max(point)]);
        let circles = travel.is_some() && velocity == Vec2::ZERO;
        let centre = if circles || body.is_empty() { Vec2::ZERO } else { min.midpoint(max) };
        let radius = MARGIN * body.iter().map(|point| point.distance(centre)).fold(0.0, f32::max);
        let whole = mix.clips().map(|clip| self.actor.extent(Some(clip)).whole).fold(extent.whole, Bounds::union);
        let heights = if whole.is_empty() { [0.0; 2] } else { [whole.min.y, whole.max.y] };
        Gait { velocity, centre, radius, heights, travel }
    }
}

/// The opposite turn.
#[inline]
pub(super) fn conjugate(turn: Vec2) -> Vec2 {
    Vec2::new(turn.x, -turn.y)
}

fn sinc(angle: f32) -> f32 {
    if angle.abs() < 1e-4 { 1.0 } else { angle.sin() / angle }
}
