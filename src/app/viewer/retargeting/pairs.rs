//! The pairs of joints that a file's clips are retargeted by, and the joint map that changes one of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::animation::{HumanBone, NodeId};
use crate::app::error::Result;
use crate::app::viewer::changes::{ClipSource, retarget_options};
use crate::import::Importer;
use crate::model::Model;
use crate::motion::{Humanoid, JointMap, RetargetError, RetargetOptions, Retargeter, first_joint, joint_label};

/// One of the two skeletons.
#[derive(Clone, Copy, PartialEq)]
pub enum Rig {
    Character,
    Source,
}

/// An entry of the map, whose joint can be chosen.
#[derive(Clone, Copy)]
pub enum Pair {
    /// The joint of one skeleton that is this bone.
    Bone(Rig, HumanBone),
    /// The source's joint that this joint of the character follows.
    Joint(NodeId),
}

type Bones = BTreeMap<HumanBone, NodeId>;

pub struct JointPairs {
    pub source: Arc<ClipSource>,
    pub source_model: Arc<Model>,
    pub retargeter: std::result::Result<Retargeter, RetargetError>,
    options: RetargetOptions,
    /// By [`Rig`]. Where there is no map yet, as far as they are known.
    bones: [Bones; 2],
}

impl JointPairs {
    pub fn new(
        source: Arc<ClipSource>,
        source_model: Arc<Model>,
        character: &Model,
        importer: &Importer,
    ) -> Result<Self> {
        let options = retarget_options(importer, source.joint_map.as_ref())?;
        let retargeter = Retargeter::new(&source_model, character, &options);
        let map = &options.joint_map;
        let bones = match retargeter.as_ref().map(Retargeter::humanoids) {
            Ok(Some([source, character])) => [character.bones().collect(), source.bones().collect()],
            Ok(None) => Default::default(),
            Err(_) => [known_bones(character, &map.character), known_bones(&source_model, &map.source)],
        };
        Ok(Self { source, source_model, retargeter, options, bones })
    }

    pub fn is_humanoid(&self) -> bool {
        self.retargeter.as_ref().is_ok_and(|retargeter| retargeter.humanoids().is_some())
    }

    pub fn has_bones(&self) -> bool {
        self.bones.iter().any(|bones| !bones.is_empty())
    }

    pub fn joint(&self, pair: Pair) -> Option<NodeId> {
        match pair {
            Pair::Bone(rig, bone) => self.bones[rig as usize].get(&bone).copied(),
            Pair::Joint(joint) => self.retargeter.as_ref().ok()?.source_joint(joint),
        }
    }

    /// The joint map that gives `pair` this joint. A bone that had the joint gets the one that `pair` had.
    pub fn map_with(&self, pair: Pair, joint: Option<NodeId>, character: &Model) -> JointMap {
        let mut map = self.options.joint_map.clone();
        // A map that does not work may be of the other kind, or name joints of another file.
        if self.retargeter.is_err() {
            map.joints.clear();
            map.character.retain(|_, name| matches!(pair, Pair::Bone(..)) && is_known(character, name));
            map.source.retain(|_, name| matches!(pair, Pair::Bone(..)) && is_known(&self.source_model, name));
        }
        match pair {
            Pair::Joint(own) => {
                map.joints.retain(|name, _| first_joint(character, name) != Some(own));
                map.joints.insert(joint_label(character, own), label(&self.source_model, joint));
            }
            Pair::Bone(rig, bone) => {
                // Pairs of joints can decide bones, and would overrule this one.
                if !map.joints.is_empty() {
                    map = self.map_of_bones(character);
                }
                let (table, model) = match rig {
                    Rig::Character => (&mut map.character, character),
                    Rig::Source => (&mut map.source, &*self.source_model),
                };
                if let Some((&other, _)) = self.bones[rig as usize].iter().find(|(_, own)| Some(**own) == joint) {
                    table.insert(other, label(model, self.joint(pair)));
                }
                table.insert(bone, label(model, joint));
            }
        }
        map
    }

    /// The map with every pair written out; or only the corrections, where the whole would pair joints otherwise.
    pub fn map_to_save(&self, character: &Model) -> JointMap {
        let Ok(retargeter) = &self.retargeter else { return self.options.joint_map.clone() };
        let mut whole = self.options.clone();
        if self.is_humanoid() {
            whole.joint_map = self.map_of_bones(character);
        } else {
            let partner = |joint| label(&self.source_model, retargeter.source_joint(joint));
            let pairs = character.joints().iter().map(|&joint| (joint_label(character, joint), partner(joint)));
            whole.joint_map.joints.extend(pairs);
        }
        let pairs_alike = |other: Retargeter| {
            (other.pairing() == retargeter.pairing() && other.humanoids() == retargeter.humanoids())
                && character.skeleton().nodes().all(|node| other.source_joint(node) == retargeter.source_joint(node))
        };
        let is_faithful = Retargeter::new(&self.source_model, character, &whole).is_ok_and(pairs_alike);
        if is_faithful { whole.joint_map } else { self.options.joint_map.clone() }
    }

    /// Names every bone of both humanoids, and keeps the pairs of joints that are no bones.
    fn map_of_bones(&self, character: &Model) -> JointMap {
        let table = |rig: Rig, model: &Model| {
            HumanBone::all().map(|bone| (bone, label(model, self.joint(Pair::Bone(rig, bone))))).collect()
        };
        let is_bone = |rig: Rig, model: &Model, name: &str| {
            first_joint(model, name).is_some_and(|joint| self.bones[rig as usize].values().any(|&own| own == joint))
        };
        let mut map = self.options.joint_map.clone();
        map.character = table(Rig::Character, character);
        map.source = table(Rig::Source, &self.source_model);
        map.joints.retain(|own, partner| {
            let are_bones =
                [is_bone(Rig::Character, character, own), is_bone(Rig::Source, &self.source_model, partner)];
            partner.is_empty() || are_bones == [false; 2]
        });
        map
    }
}

/// Those that are found in `model`, overruled by a table of a joint map.
fn known_bones(model: &Model, given: &BTreeMap<HumanBone, String>) -> Bones {
    let mut bones: Bones = Humanoid::find(model).iter().flat_map(Humanoid::bones).collect();
    for (&bone, name) in given {
        let joint = first_joint(model, name);
        bones.retain(|&other, &mut own| other != bone && Some(own) != joint);
        bones.extend(joint.map(|joint| (bone, joint)));
    }
    bones
}

fn label(model: &Model, joint: Option<NodeId>) -> String {
    joint.map_or_else(String::new, |joint| joint_label(model, joint))
}

fn is_known(model: &Model, name: &str) -> bool {
    name.is_empty() || first_joint(model, name).is_some()
}

/// Why there is no map, without the advice that is meant for the command line.
pub fn reason(error: &RetargetError) -> String {
    let RetargetError::NoMap(tried) = error else { return error.to_string() };
    let faults = [("the character", &tried.character), ("the source", &tried.source)];
    let faults = faults.iter().filter_map(|(who, why)| Some(format!("{who} is no humanoid ({})", why.as_ref()?)));
    let reasons: Vec<String> = faults.collect();
    if reasons.is_empty() { "no joint is paired".into() } else { reasons.join(", and ") }
}
