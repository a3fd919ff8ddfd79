//! The front, side and top views, which look along an axis without perspective.

use glam::{Affine3A, Vec3};

use crate::animation::{HumanBone, Player, Side};
use crate::model::Model;
use crate::motion::Humanoid;
use crate::skinning::Poser;

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Front,
    Side,
    Top,
}

#[derive(Clone, Copy)]
pub struct AxisView {
    pub axis: Axis,
    /// Whether it is from the back, the left or below.
    pub is_opposite: bool,
    /// From the target to the eye.
    pub direction: Vec3,
}

impl AxisView {
    pub fn new(axis: Axis, is_opposite: bool, model: &Model) -> Self {
        let direction = match axis {
            Axis::Front => facing(model),
            // From its right, a character walks the way that the timeline runs.
            Axis::Side => facing(model).cross(Vec3::Y),
            Axis::Top => Vec3::Y,
        };
        Self { axis, is_opposite, direction: if is_opposite { -direction } else { direction } }
    }

    pub fn name(self) -> &'static str {
        let names = match self.axis {
            Axis::Front => ["Front", "Back"],
            Axis::Side => ["Right side", "Left side"],
            Axis::Top => ["Top", "Bottom"],
        };
        names[usize::from(self.is_opposite)]
    }
}

/// The level axis nearest to the way that a humanoid faces at rest. Any other model faces +Z.
fn facing(model: &Model) -> Vec3 {
    let Ok(humanoid) = Humanoid::find(model) else { return Vec3::Z };
    let [Some(left), Some(right)] = Side::BOTH.map(|side| humanoid.joint(HumanBone::UpperLeg(side))) else {
        return Vec3::Z;
    };
    let mut poser = Poser::default();
    poser.play(model, &Player::REST, Affine3A::IDENTITY);
    let leftwards = poser.world()[left.index()].translation - poser.world()[right.index()].translation;
    let forwards = Vec3::from(leftwards).cross(Vec3::Y);
    if forwards.x.abs() > forwards.z.abs() {
        Vec3::X * forwards.x.signum()
    } else {
        Vec3::Z * 1f32.copysign(forwards.z)
    }
}
