//! Measures how well a character's motion follows its source's.
//!
//! Angles are in degrees, and lengths in hundredths of the leg.

use std::ops::Range;

use rigview::animation::{Finger, HumanBone, Phalanx, Side};
use rigview::glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use crate::generator::body::{arm, leg, on_side};
use crate::generator::motions::{FRAMES, RATE};
use crate::recording::Recording;

const ALL_FRAMES: Range<usize> = 0..FRAMES;

struct Measure {
    name: &'static str,
    limit: f32,
    /// A value for each limb, plant or frame. The worst counts.
    values: fn(&Comparison) -> Vec<f32>,
}

const MEASURES: [Measure; 15] = [
    Measure { name: "arms", limit: 8.0, values: |pair| pair.segment_angles(arm) },
    Measure { name: "legs", limit: 10.0, values: |pair| pair.segment_angles(leg) },
    Measure { name: "trunk", limit: 20.0, values: |pair| pair.trunk_angles() },
    Measure { name: "roll", limit: 55.0, values: |pair| pair.rolls() },
    Measure { name: "head", limit: 60.0, values: |pair| pair.head_angle() },
    Measure { name: "sole", limit: 15.0, values: |pair| pair.sole_tilts() },
    Measure { name: "stretch", limit: 2.0, values: |pair| pair.stretches() },
    Measure { name: "slide", limit: 1.5, values: |pair| pair.slides() },
    Measure { name: "floor", limit: 4.0, values: |pair| pair.floor_gaps() },
    Measure { name: "sink", limit: 6.0, values: |pair| pair.ankle_heights().map(|height| -height).collect() },
    Measure { name: "travel", limit: 15.0, values: |pair| pair.travel_errors() },
    Measure { name: "pop", limit: 12.0, values: |pair| pair.pops() },
    Measure { name: "hands", limit: 15.0, values: |pair| pair.hand_angles() },
    Measure { name: "palms", limit: 30.0, values: |pair| pair.palm_angles() },
    Measure { name: "fingers", limit: 15.0, values: |pair| pair.finger_angles() },
];

pub struct Comparison<'a> {
    character: Recording<'a>,
    source: Recording<'a>,
}

impl<'a> Comparison<'a> {
    /// A clip may face any way, so the source is first turned about Y to fit.
    pub fn new(character: Recording<'a>, mut source: Recording<'a>) -> Self {
        let limbs = [segments(&character, arm), segments(&character, leg)].concat();
        let mut fit = Vec2::ZERO;
        for frame in ALL_FRAMES {
            let directions = |recording: &Recording| {
                let bones = limbs.iter().map(|&bone| recording.bone(bone, frame));
                bones.chain(trunk(recording, frame)).map(|vector| vector.normalize().zx()).collect::<Vec<_>>()
            };
            for (from, to) in directions(&source).into_iter().zip(directions(&character)) {
                fit += Vec2::new(from.dot(to), from.perp_dot(to));
            }
        }
        source.turn(Quat::from_rotation_y(fit.to_angle()));
        Self { character, source }
    }

    /// Each measure that is over its limit, or is not a number, with its value.
    pub fn faults(&self) -> Vec<(&'static str, f32)> {
        let fault = |measure: &Measure| {
            let over = (measure.values)(self).into_iter().filter(|value| value.is_nan() || *value > measure.limit);
            Some((measure.name, over.max_by(f32::total_cmp)?))
        };
        MEASURES.iter().filter_map(fault).collect()
    }

    /// The mean angle between a vector of the character and the same one of the source.
    fn mean_angle(&self, vector: impl Fn(&Recording, usize) -> Vec3) -> f32 {
        mean(ALL_FRAMES.map(|frame| angle(vector(&self.character, frame), vector(&self.source, frame))))
    }

    fn segment_angles(&self, limb: fn(Side) -> [HumanBone; 3]) -> Vec<f32> {
        let bones = segments(&self.character, limb).into_iter();
        bones.map(|bone| self.mean_angle(|recording, frame| recording.bone(bone, frame))).collect()
    }

    fn trunk_angles(&self) -> Vec<f32> {
        (0..3).map(|axis| self.mean_angle(|recording, frame| trunk(recording, frame)[axis])).collect()
    }

    /// Between the face and the chest's front.
    fn head_angle(&self) -> Vec<f32> {
        let in_frame = |frame| {
            let [_, shoulders, back] = trunk(&self.character, frame);
            angle(self.character.direction(HumanBone::Head, Vec3::Z, frame), shoulders.cross(back))
        };
        vec![mean(ALL_FRAMES.map(in_frame))]
    }

    /// The limbs that have all three joints, each with the way that it folds in the T pose.
    fn whole_limbs(&self) -> impl Iterator<Item = ([HumanBone; 3], Vec3)> {
        let limbs = Side::BOTH.into_iter().flat_map(|side| [(arm(side), Vec3::Z), (leg(side), Vec3::NEG_Z)]);
        limbs.filter(|([.., end], _)| self.character.has(*end))
    }

    /// Between the way that a clearly bent limb folds and the way that its skin was made to.
    fn rolls(&self) -> Vec<f32> {
        let roll = |([root, middle, end], fold): ([HumanBone; 3], Vec3)| {
            let bent = ALL_FRAMES.filter(|&frame| bend(&self.character, [root, middle, end], frame) > 35.0);
            mean(bent.map(|frame| {
                let [upper, lower] = [[root, middle], [middle, end]].map(|bone| self.character.bone(bone, frame));
                angle(lower.reject_from(upper), self.character.direction(root, fold, frame).reject_from(upper))
            }))
        };
        self.whole_limbs().map(roll).collect()
    }

    /// How much more sharply a knee or an elbow changes speed than 1.5 times the source's.
    fn pops(&self) -> Vec<f32> {
        let sharpest = |recording: &Recording, limb| {
            let bends: Vec<f32> = ALL_FRAMES.map(|frame| bend(recording, limb, frame)).collect();
            max(bends.windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).abs()))
        };
        self.whole_limbs()
            .map(|(limb, _)| sharpest(&self.character, limb) - 1.5 * sharpest(&self.source, limb))
            .collect()
    }

    fn stretches(&self) -> Vec<f32> {
        let body = self.character.body;
        let stretch = |bone: [HumanBone; 2]| {
            let at_rest = body.at(bone[0]).distance(body.at(bone[1])) / body.leg_length();
            100.0 * max(ALL_FRAMES.map(|frame| (self.character.bone(bone, frame).length() - at_rest).abs()))
        };
        [arm, leg].into_iter().flat_map(|limb| segments(&self.character, limb)).map(stretch).collect()
    }

    /// The error of the hips' path, in percent of that path or of one leg.
    fn travel_errors(&self) -> Vec<f32> {
        let path = |recording: &Recording, frame| {
            let middle = |frame| Side::BOTH.map(|side| recording.point(HumanBone::UpperLeg(side), frame));
            let ([a, b], [c, d]) = (middle(frame), middle(0));
            (a.midpoint(b) - c.midpoint(d)).xz()
        };
        let farthest = max(ALL_FRAMES.map(|frame| path(&self.source, frame).length())).max(1.0);
        ALL_FRAMES
            .map(|frame| 100.0 * path(&self.character, frame).distance(path(&self.source, frame)) / farthest)
            .collect()
    }

    /// The runs of four frames or more in which an ankle of the source is low and still.
    pub fn plants(&self) -> Vec<(HumanBone, Range<usize>)> {
        let mut plants = Vec::new();
        for foot in Side::BOTH.map(HumanBone::Foot) {
            let ankle = |frame| self.source.point(foot, frame);
            let mut heights: Vec<f32> = ALL_FRAMES.map(|frame| ankle(frame).y).collect();
            heights.sort_by(f32::total_cmp);
            let is_planted = |frame: usize| {
                let (before, after) = (frame.saturating_sub(1), (frame + 1).min(FRAMES - 1));
                let speed = ankle(before).distance(ankle(after)) * RATE / (after - before) as f32;
                speed < 0.12 && ankle(frame).y < heights[FRAMES / 20] + 0.03
            };
            let planted: Vec<usize> = ALL_FRAMES.filter(|&frame| is_planted(frame)).collect();
            let runs = planted.chunk_by(|a, b| a + 1 == *b).filter(|run| run.len() >= 4);
            plants.extend(runs.map(|run| (foot, run[0]..run[0] + run.len())));
        }
        plants
    }

    fn slides(&self) -> Vec<f32> {
        let slide = |(foot, run): (HumanBone, Range<usize>)| {
            let drift = |recording: &Recording| {
                let start = recording.point(foot, run.start);
                max(run.clone().map(|frame| (recording.point(foot, frame) - start).xz().length()))
            };
            100.0 * (drift(&self.character) - drift(&self.source))
        };
        self.plants().into_iter().map(slide).collect()
    }

    fn sole_tilts(&self) -> Vec<f32> {
        let tilt = |foot, frame| angle(self.character.direction(foot, Vec3::Y, frame), Vec3::Y);
        self.plants().into_iter().map(|(foot, run)| mean(run.map(|frame| tilt(foot, frame)))).collect()
    }

    fn ankle_heights(&self) -> impl Iterator<Item = f32> {
        let feet =
            ALL_FRAMES.flat_map(|frame| Side::BOTH.map(|side| self.character.point(HumanBone::Foot(side), frame)));
        feet.map(|ankle| 100.0 * ankle.y)
    }

    /// A planted ankle's height. Even in a clip without plants, some ankle must come within 8 of the floor.
    fn floor_gaps(&self) -> Vec<f32> {
        let gap = |(foot, run): (HumanBone, Range<usize>)| {
            100.0 * mean(run.map(|frame| self.character.point(foot, frame).y)).abs()
        };
        let lowest = self.ankle_heights().fold(f32::INFINITY, f32::min);
        self.plants().into_iter().map(gap).chain([lowest - 8.0]).collect()
    }

    fn both_have(&self, role: HumanBone) -> bool {
        self.character.has(role) && self.source.has(role)
    }

    fn hand_angles(&self) -> Vec<f32> {
        let hand_angle = |side| {
            let outward = on_side(side, 1.0, 0.0, 0.0);
            self.mean_angle(|recording, frame| recording.direction(HumanBone::Hand(side), outward, frame))
        };
        Side::BOTH.into_iter().filter(|&side| self.both_have(HumanBone::Hand(side))).map(hand_angle).collect()
    }

    /// Only fingers show which way a palm faces.
    fn palm_angles(&self) -> Vec<f32> {
        let has_fingers = |&side: &Side| self.both_have(HumanBone::Finger(side, Finger::Thumb, Phalanx::Proximal));
        let palm_angle =
            |side| self.mean_angle(|recording, frame| recording.direction(HumanBone::Hand(side), Vec3::NEG_Y, frame));
        Side::BOTH.into_iter().filter(has_fingers).map(palm_angle).collect()
    }

    fn finger_angles(&self) -> Vec<f32> {
        let phalanx_angle = |role| {
            self.mean_angle(|recording, frame| {
                let capsule = recording.body.joints[recording.body.joint(role)].capsules[0];
                recording.direction(role, capsule.end - capsule.start, frame)
            })
        };
        let phalanges = HumanBone::all().filter(|role| matches!(role, HumanBone::Finger(..)));
        phalanges.filter(|&role| self.both_have(role)).map(phalanx_angle).collect()
    }
}

/// The segments of both such limbs, as far as the rig has their joints.
fn segments(recording: &Recording, limb: fn(Side) -> [HumanBone; 3]) -> Vec<[HumanBone; 2]> {
    let all = Side::BOTH.map(limb).into_iter().flat_map(|[root, middle, end]| [[root, middle], [middle, end]]);
    all.filter(|&[_, end]| recording.has(end)).collect()
}

/// Across the hips, across the shoulders, and up the back.
fn trunk(recording: &Recording, frame: usize) -> [Vec3; 3] {
    let [left_leg, right_leg] = Side::BOTH.map(|side| recording.point(HumanBone::UpperLeg(side), frame));
    let [left_arm, right_arm] = Side::BOTH.map(|side| recording.point(HumanBone::UpperArm(side), frame));
    [left_leg - right_leg, left_arm - right_arm, left_arm + right_arm - left_leg - right_leg]
}

fn bend(recording: &Recording, [root, middle, end]: [HumanBone; 3], frame: usize) -> f32 {
    angle(recording.bone([root, middle], frame), recording.bone([middle, end], frame))
}

fn angle(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

/// 0 for no values.
fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    sum / count.max(1) as f32
}

fn max(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, f32::max)
}
