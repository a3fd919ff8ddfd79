//! Retargets a file's clips again with a corrected joint map. It runs in the background.

use std::sync::Arc;

use super::pairs::{JointPairs, reason};
use crate::animation::Clip;
use crate::app::error::Result;
use crate::app::viewer::changes::{ClipOrigin, ClipOrigins, ClipSource, ImportedClips};
use crate::import::Importer;
use crate::model::Model;
use crate::motion::{ClipEdit, JointMap};

/// All that the job needs.
pub struct Correction {
    pub old: Arc<JointPairs>,
    pub joint_map: JointMap,
    pub character: Arc<Model>,
    pub origins: ClipOrigins,
    /// The clip that plays; none if the file's clips are still to be added.
    pub clip: Option<usize>,
    pub importer: Importer,
}

pub struct Corrected {
    pub pairs: JointPairs,
    pub outcome: Outcome,
}

pub enum Outcome {
    Replaced(Vec<ClipEdit>, ClipOrigins),
    /// The map is now good enough for a file that had none.
    Added(Box<ImportedClips>),
    StillUnpaired,
}

impl Correction {
    pub fn run(self) -> Result<Corrected> {
        let Self { old, joint_map, character, mut origins, clip, importer } = self;
        let source = Arc::new(ClipSource { path: old.source.path.clone(), joint_map: Some(joint_map) });
        let pairs = JointPairs::new(source.clone(), old.source_model.clone(), &character, &importer)?;
        let outcome = match (&pairs.retargeter, clip) {
            (Err(_), None) => Outcome::StillUnpaired,
            (Err(error), Some(_)) => return Err(format!("the map stays as it was: {}", reason(error)).into()),
            (Ok(_), None) => {
                let paths = vec![source.path.clone()];
                Outcome::Added(Box::new(ImportedClips::new(&character, paths, &importer, source.joint_map.clone())?))
            }
            (Ok(retargeter), Some(playing)) => {
                let mut edits = Vec::new();
                for (index, (origin, old_clip)) in origins.0.iter_mut().zip(character.clips()).enumerate() {
                    // The file's other clips follow, unless that would lose keys that the user has set.
                    let follows = |origin: &ClipOrigin| origin.source == old.source && !origin.is_edited;
                    let Some(origin) = origin.as_mut().filter(|origin| index == playing || follows(origin)) else {
                        continue;
                    };
                    let original = pairs.source_model.clips().get(origin.clip);
                    let original = original.ok_or_else(|| format!("{} has lost a clip", source.path.display()))?;
                    let mut clip = Clip { name: old_clip.name.clone(), ..retargeter.retarget(original) };
                    // An edited clip may have been trimmed or retimed, and its length would cut the wrong stretch.
                    if !origin.is_edited {
                        clip.duration = old_clip.duration;
                    }
                    edits.push(ClipEdit::Replace(index, clip));
                    *origin = ClipOrigin { source: source.clone(), clip: origin.clip, is_edited: false };
                }
                Outcome::Replaced(edits, origins)
            }
        };
        Ok(Corrected { pairs, outcome })
    }
}
