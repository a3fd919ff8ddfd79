//! Why one model's clips cannot be put on another.

use std::fmt;

use crate::motion::humanoid::NotHumanoid;

/// Why a source's clips cannot be put on a character. Its text speaks of the source as "it".
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RetargetError {
    /// The source has no clips.
    #[error("it has no clips")]
    NoClips,
    /// The two skeletons cannot be paired with any confidence.
    #[error("{0}")]
    NoMap(Box<NoMap>),
    /// A joint map names a joint that does not exist.
    #[error("the joint map names {name:?}, which is no joint of the {}", if *.in_source { "clip's skeleton" } else { "character" })]
    #[non_exhaustive]
    UnknownJoint {
        /// As the map has it.
        name: String,
        /// Whether it was looked for in the source, or else in the character.
        in_source: bool,
    },
}

/// What was tried in pairing two skeletons.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NoMap {
    /// The source's tracks.
    pub tracks: usize,
    /// Those of them that name a joint of the character.
    pub named_tracks: usize,
    /// Why the source is no humanoid, unless it is one.
    pub source: Option<NotHumanoid>,
    /// Why the character is no humanoid, unless it is one.
    pub character: Option<NotHumanoid>,
    /// A joint of the character and one of the source, to show a joint map by.
    pub(super) example: [String; 2],
}

impl NoMap {
    /// What else was not found besides names, and how to write a joint map.
    pub(crate) fn advice(&self) -> String {
        let reasons = [("the character", &self.character), ("the clip's skeleton", &self.source)];
        let reasons = reasons.map(|(who, why)| why.as_ref().map(|why| format!("{who} is no humanoid ({why}), ")));
        for (table, fault) in [("character", &self.character), ("source", &self.source)] {
            if let Some(NotHumanoid::Missing(bone) | NotHumanoid::OutOfOrder(bone, _)) = fault {
                let reasons: String = reasons.into_iter().flatten().collect();
                return format!("{reasons}so give the right joint in the joint map: [{table}] / {bone} = \"NAME\"");
            }
        }
        let [character, source] = &self.example;
        format!(
            "{}and the two differ in shape; pair the joints in a file for --joint-map, of these lines: \
             version = 1 / [joints] / {character:?} = {source:?} (the character's joint = the clip's)",
            reasons.into_iter().flatten().collect::<String>()
        )
    }
}

impl fmt::Display for NoMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.named_tracks {
            0 => write!(f, "none of its {} tracks names a joint of the model, ", self.tracks)?,
            named => write!(f, "{named} of its {} tracks name a joint of the model, ", self.tracks)?,
        }
        f.write_str(&self.advice())
    }
}
