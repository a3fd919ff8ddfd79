//! Faults found in a model, each with a stable code and the place where it is.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How bad a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// The model is usable, and most likely looks as meant.
    Warning,
    /// The data is wrong. What is shown is a guess.
    Error,
}

/// The kind of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Code {
    /// A vertex of a skinned mesh has no weight. It follows the mesh's node.
    UnweightedVertex,
    /// A weight is below zero. It is left out.
    NegativeWeight,
    /// A vertex's weights do not sum to one. They are scaled so that they do.
    WeightSum,
    /// A number is infinite or NaN. It is replaced or left out.
    NotFinite,
    /// An inverse bind matrix flattens what it moves.
    SingularBindMatrix,
    /// Two joints have one name.
    DuplicateJointName,
    /// A skin names a joint that has no node.
    MissingJoint,
    /// A track moves a node or morph that does not exist. It is left out.
    TrackWithoutTarget,
    /// A track's keys are not in order of time. They are sorted.
    UnsortedKeys,
    /// An image cannot be found. Materials do without it.
    MissingTexture,
    /// An image cannot be decoded. Materials do without it.
    UnreadableTexture,
    /// An index is out of range, or arrays differ in length. That part is left out.
    InconsistentData,
    /// The file uses a part of its format that is not read.
    UnsupportedFeature,
    /// A skin has more joints than a budget allows.
    TooManyJoints,
    /// A vertex has more influences than a budget allows.
    TooManyInfluences,
    /// The file does not load at all.
    UnreadableFile,
    /// A clip's stated length, rate or start does not fit its frames or keys. Those that are there are played.
    InvalidTiming,
    /// Large textures are decoded at a smaller size, to fit the memory budget.
    ShrunkTextures,
    /// A file that goes with the model, such as its material library, is missing or cannot be used.
    MissingFile,
    /// A part of the file is faulty, and its reader left it out or guessed what was meant.
    SkippedData,
    /// A clip from another skeleton was retargeted. The finding says what was left out.
    Retargeted,
    /// A joint jumps within a frame, out of keeping with its motion before and after.
    Pop,
    /// A clip that is meant to loop ends in another pose than it starts in.
    OpenLoop,
    /// A planted foot moves along the ground.
    FootSlide,
    /// A sole or a joint is below the floor.
    FloorPenetration,
    /// A distant joint moves a few vertices, cut off from the rest of its skin.
    StrayWeight,
    /// A file is missing, and another is used in its place, such as `skin.png` for `skin.psd`.
    SubstitutedFile,
}

impl Code {
    /// The code as it is printed.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::UnweightedVertex => "unweighted-vertex",
            Self::NegativeWeight => "negative-weight",
            Self::WeightSum => "weight-sum",
            Self::NotFinite => "not-finite",
            Self::SingularBindMatrix => "singular-bind-matrix",
            Self::DuplicateJointName => "duplicate-joint-name",
            Self::MissingJoint => "missing-joint",
            Self::TrackWithoutTarget => "track-without-target",
            Self::UnsortedKeys => "unsorted-keys",
            Self::MissingTexture => "missing-texture",
            Self::UnreadableTexture => "unreadable-texture",
            Self::InconsistentData => "inconsistent-data",
            Self::UnsupportedFeature => "unsupported-feature",
            Self::TooManyJoints => "too-many-joints",
            Self::TooManyInfluences => "too-many-influences",
            Self::UnreadableFile => "unreadable-file",
            Self::Retargeted => "retargeted",
            Self::InvalidTiming => "invalid-timing",
            Self::ShrunkTextures => "shrunk-textures",
            Self::MissingFile => "missing-file",
            Self::SkippedData => "skipped-data",
            Self::Pop => "pop",
            Self::OpenLoop => "open-loop",
            Self::FootSlide => "foot-slide",
            Self::FloorPenetration => "floor-penetration",
            Self::StrayWeight => "stray-weight",
            Self::SubstitutedFile => "substituted-file",
        }
    }

    /// How bad this kind of finding is.
    pub fn severity(self) -> Severity {
        match self {
            Self::NegativeWeight
            | Self::NotFinite
            | Self::SingularBindMatrix
            | Self::UnsortedKeys
            | Self::InconsistentData
            | Self::TooManyJoints
            | Self::TooManyInfluences
            | Self::UnreadableFile => Severity::Error,
            _ => Severity::Warning,
        }
    }
}

/// Where in a model a finding is. Of a fault that occurs many times, the first place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The mesh's name.
    pub mesh: Option<String>,
    /// The vertex's index in that mesh.
    pub vertex: Option<usize>,
    /// The clip's name.
    pub clip: Option<String>,
    /// The joint's name.
    pub joint: Option<String>,
    /// Seconds into the clip.
    pub time: Option<f32>,
}

impl Place {
    /// In a mesh.
    pub fn mesh(name: &str) -> Self {
        Self { mesh: Some(name.into()), ..Self::default() }
    }

    /// In a clip.
    pub fn clip(name: &str) -> Self {
        Self { clip: Some(name.into()), ..Self::default() }
    }

    /// The same place, at a vertex.
    pub fn at_vertex(&self, vertex: usize) -> Self {
        Self { vertex: Some(vertex), ..self.clone() }
    }

    /// The same place, at a joint.
    pub fn at_joint(&self, name: &str) -> Self {
        Self { joint: Some(name.into()), ..self.clone() }
    }
}

/// One fault in a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// Its kind.
    pub code: Code,
    /// Where it is.
    pub place: Place,
    /// What is wrong, for a person.
    pub message: String,
}

impl Finding {
    /// A finding of this kind at this place.
    pub fn new(code: Code, place: Place, message: impl Into<String>) -> Self {
        Self { code, place, message: message.into() }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { mesh, vertex, clip, joint, time } = &self.place;
        let parts = [
            mesh.as_ref().map(|name| format!("mesh {name:?}")),
            vertex.map(|index| format!("vertex {index}")),
            clip.as_ref().map(|name| format!("clip {name:?}")),
            joint.as_ref().map(|name| format!("joint {name:?}")),
            time.map(|time| format!("at {time} s")),
        ];
        let place: Vec<_> = parts.into_iter().flatten().collect();
        if !place.is_empty() {
            write!(f, "{}: ", place.join(", "))?;
        }
        write!(f, "{} [{}]", self.message, self.code.as_str())
    }
}
