//! Pairs of joints that a user gives, and the TOML file that holds them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::animation::HumanBone;

const VERSION: u32 = 1;

/// Overrules or completes the automatic pairing of a character's joints with a source's.
///
/// A joint is given by its name, found as clips find theirs, or as `#12` by its [`NodeId`](crate::animation::NodeId).
/// An empty name is no joint.
///
/// ```
/// use rigview::motion::JointMap;
///
/// let map = JointMap::from_toml("version = 1\n[character]\nleft_hand = 'claw.L'\n[joints]\ntail = 'Tail_01'")?;
/// assert_eq!(map.joints["tail"], "Tail_01");
/// assert_eq!(JointMap::from_toml(&map.to_toml())?, map);
/// # Ok::<(), rigview::motion::JointMapError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct JointMap {
    /// The character's joint for a human bone.
    pub character: BTreeMap<HumanBone, String>,
    /// The source's joint for a human bone.
    pub source: BTreeMap<HumanBone, String>,
    /// For a joint of the character, the source's joint that it follows. If one of the two is a human bone, the
    /// other becomes that bone; if both are, the character's bone wins.
    pub joints: BTreeMap<String, String>,
}

/// Why a text is no [`JointMap`]. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct JointMapError(String);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u32,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    character: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    source: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    joints: BTreeMap<String, String>,
}

/// Read first, since a later version may have keys that this one does not know.
#[derive(Deserialize)]
struct Header {
    version: Option<u32>,
}

impl JointMap {
    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Reads the text of a joint map file.
    pub fn from_toml(text: &str) -> Result<Self, JointMapError> {
        let located = |error: toml::de::Error| {
            let line =
                error.span().map_or(1, |span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1);
            // A bare key with a dot in it, such as hand.L, is a table to TOML.
            let advice = if error.message().contains("map, expected a string") {
                " (put a name with a dot in quotes)"
            } else {
                ""
            };
            JointMapError(format!("line {line}: {}{advice}", error.message()))
        };
        match toml::from_str::<Header>(text).map_err(located)?.version {
            Some(VERSION) => {}
            Some(other) => {
                return Err(JointMapError(format!("it is of version {other}, and only version {VERSION} is known")));
            }
            None => return Err(JointMapError(format!("its first line must be `version = {VERSION}`"))),
        }
        let file: File = toml::from_str(text).map_err(located)?;
        let bones = |table: BTreeMap<String, String>| {
            let bone = |(key, joint): (String, String)| match key.parse() {
                Ok(bone) => Ok((bone, joint)),
                Err(_) => {
                    Err(JointMapError(format!("{key:?} is no human bone; those are named as `left_upper_arm` is")))
                }
            };
            table.into_iter().map(bone).collect::<Result<_, _>>()
        };
        Ok(Self { character: bones(file.character)?, source: bones(file.source)?, joints: file.joints })
    }

    /// The text of a joint map file.
    pub fn to_toml(&self) -> String {
        let bones = |table: &BTreeMap<HumanBone, String>| {
            table.iter().map(|(bone, joint)| (bone.to_string(), joint.clone())).collect()
        };
        let file = File {
            version: VERSION,
            character: bones(&self.character),
            source: bones(&self.source),
            joints: self.joints.clone(),
        };
        toml::to_string(&file).expect("tables of strings are always valid TOML")
    }
}
