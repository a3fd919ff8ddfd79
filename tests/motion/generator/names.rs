//! Names for joints that belong to no known family.

use fastrand::Rng;

use super::body::Body;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Naming {
    /// Each joint's label, such as `left_upper_arm`.
    Descriptive,
    /// The labels, with left and right the wrong way round.
    SwappedSides,
    /// `Bone.017`, in no order.
    Numbered,
    Gibberish,
    Nameless,
}

impl Naming {
    pub fn names(self, body: &Body, rng: &mut Rng) -> Vec<String> {
        let mut numbers: Vec<usize> = (0..body.joints.len()).collect();
        numbers.sort_by_cached_key(|_| rng.u32(..));
        let name = |(label, number): (&String, usize)| match self {
            Self::Descriptive => label.clone(),
            Self::SwappedSides if label.contains("left") => label.replace("left", "right"),
            Self::SwappedSides => label.replace("right", "left"),
            Self::Numbered => format!("Bone.{number:03}"),
            Self::Gibberish => (0..8).map(|_| rng.lowercase()).collect(),
            Self::Nameless => String::new(),
        };
        body.joints.iter().map(|joint| &joint.label).zip(numbers).map(name).collect()
    }
}
