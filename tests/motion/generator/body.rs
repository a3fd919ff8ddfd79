//! A skeleton and the shapes round its bones, in metres, facing +Z on the floor at y = 0.

use rigview::animation::{Finger, HumanBone, Side};
use rigview::glam::Vec3;

/// The run of joints that a joint is named with in a family's scheme.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chain {
    Trunk,
    Arm(Side),
    Leg(Side),
    Finger(Side, Finger),
    Other,
}

/// The part of the skin that one joint moves.
#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    pub start: Vec3,
    pub end: Vec3,
    pub radius: f32,
}

#[derive(Clone, Debug)]
pub struct Joint {
    /// Says what the joint is, whatever a rig calls it.
    pub label: String,
    pub parent: Option<usize>,
    pub position: Vec3,
    /// Every joint of the back is a `Spine`, and every joint of the neck a `Neck`.
    pub role: Option<HumanBone>,
    pub chain: Chain,
    pub capsules: Vec<Capsule>,
}

impl Joint {
    pub fn chain(&mut self, chain: Chain) -> &mut Self {
        self.chain = chain;
        self
    }

    pub fn capsule(&mut self, start: Vec3, end: Vec3, radius: f32) -> &mut Self {
        self.capsules.push(Capsule { start, end, radius });
        self
    }

    pub fn capsule_to(&mut self, end: Vec3, radius: f32) -> &mut Self {
        self.capsule(self.position, end, radius)
    }
}

/// Joints, parents first. A humanoid is in a T pose, with its palms down.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub joints: Vec<Joint>,
}

impl Body {
    /// Adds a joint that has no role.
    pub fn add(&mut self, label: impl Into<String>, parent: impl Into<Option<usize>>, position: Vec3) -> &mut Joint {
        let (label, parent) = (label.into(), parent.into());
        self.joints.push_mut(Joint { label, parent, position, role: None, chain: Chain::Other, capsules: Vec::new() })
    }

    pub fn add_bone(&mut self, role: HumanBone, parent: impl Into<Option<usize>>, position: Vec3) -> &mut Joint {
        let number = self.all(role).count();
        let label = if number == 0 { role.to_string() } else { format!("{role}_{number}") };
        let joint = self.add(label, parent, position);
        joint.role = Some(role);
        joint
    }

    /// Adds a skinned joint at each point but the last, each under the one before.
    pub fn add_strand(&mut self, label: &str, mut parent: usize, points: &[Vec3], radius: f32) {
        for (number, pair) in points.windows(2).enumerate() {
            self.add(format!("{label}_{number}"), parent, pair[0]).capsule_to(pair[1], radius);
            parent = self.last();
        }
    }

    pub fn last(&self) -> usize {
        self.joints.len() - 1
    }

    pub fn all(&self, role: HumanBone) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.joints.len()).filter(move |&joint| self.joints[joint].role == Some(role))
    }

    pub fn find(&self, role: HumanBone) -> Option<usize> {
        self.all(role).next()
    }

    /// The first joint of a role that every body has.
    pub fn joint(&self, role: HumanBone) -> usize {
        self.find(role).unwrap_or_else(|| panic!("the body has no {role}"))
    }

    pub fn at(&self, role: HumanBone) -> Vec3 {
        self.joints[self.joint(role)].position
    }

    /// The top joint of the back.
    pub fn chest(&self) -> usize {
        self.all(HumanBone::Spine).next_back().unwrap()
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        (0..self.joints.len()).filter(move |&joint| self.joints[joint].parent == Some(parent))
    }

    pub fn leg_length(&self) -> f32 {
        let [hip, knee, ankle] = leg(Side::Left).map(|role| self.at(role));
        hip.distance(knee) + knee.distance(ankle)
    }
}

pub fn arm(side: Side) -> [HumanBone; 3] {
    [HumanBone::UpperArm(side), HumanBone::LowerArm(side), HumanBone::Hand(side)]
}

pub fn leg(side: Side) -> [HumanBone; 3] {
    [HumanBone::UpperLeg(side), HumanBone::LowerLeg(side), HumanBone::Foot(side)]
}

/// A vector that is given for the left side, on this one.
pub fn on_side(side: Side, x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(if side == Side::Left { x } else { -x }, y, z)
}
