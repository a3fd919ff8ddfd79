//! A fault of motion or of weights, with its size and its place by index.

use std::fmt;

use super::body::Body;
use crate::animation::NodeId;
use crate::model::{Code, Finding, Place};
use crate::motion::joint_label;

/// In metres. A taller person is most likely from a file that does not say its unit, as a BVH does not.
const MAX_LIKELY_HEIGHT: f32 = 10.0;

/// How large a fault of motion is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Size {
    /// An angle.
    Degrees(f32),
    /// A distance.
    Centimetres(f32),
}

impl Size {
    pub(super) fn from_metres(metres: f32) -> Self {
        Self::Centimetres(metres * 100.0)
    }

    /// The number, in its unit.
    pub fn value(self) -> f32 {
        let (Self::Degrees(value) | Self::Centimetres(value)) = self;
        value
    }

    /// `degrees` or `centimetres`.
    pub(crate) fn unit(self) -> &'static str {
        match self {
            Self::Degrees(_) => "degrees",
            Self::Centimetres(_) => "centimetres",
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Degrees(angle) => write!(f, "{angle:.0} degrees"),
            Self::Centimetres(distance) if *distance < 1.0 => write!(f, "{distance:.2} cm"),
            Self::Centimetres(distance) => write!(f, "{distance:.1} cm"),
        }
    }
}

/// A fault that shows when a model moves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MotionFinding {
    /// Its code, its message, and its place by name, with the time.
    pub finding: Finding,
    /// An index into the model's clips. None for a stray weight that no clip shows.
    pub clip: Option<usize>,
    /// Seconds into that clip. The finding has it rounded to a millisecond.
    pub time: f32,
    /// The joint that jumps, slides, sinks or pulls.
    pub joint: NodeId,
    /// How large it is.
    pub size: Size,
}

/// A finding before its clip and its names are filled in.
pub(super) struct Fault {
    pub code: Code,
    pub joint: NodeId,
    pub time: f32,
    pub size: Size,
    /// Orders the faults of one kind, whatever their units.
    pub severity: f32,
    pub message: String,
}

impl Fault {
    pub fn in_clip(mut self, body: &Body, clip: usize) -> MotionFinding {
        let model = body.model;
        if matches!(self.size, Size::Centimetres(_)) && body.humanoid.is_some() && body.size > MAX_LIKELY_HEIGHT {
            self.message += &format!("; the figure is about {:.0} m tall as it was read", body.size);
        }
        let place = Place::clip(&model.clips()[clip].name).at_joint(&joint_label(model, self.joint));
        let place = Place { time: Some(to_milliseconds(self.time)), ..place };
        let finding = Finding::new(self.code, place, self.message);
        MotionFinding { finding, clip: Some(clip), time: self.time, joint: self.joint, size: self.size }
    }
}

/// Rounds a time in seconds, so that it prints short.
pub(super) fn to_milliseconds(time: f32) -> f32 {
    (f64::from(time) * 1e3).round() as f32 / 1e3
}
