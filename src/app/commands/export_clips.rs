//! The options of `rigview export` that choose, change, simplify and rename the clips.

use std::collections::BTreeMap;
use std::path::Path;

use crate::app::clip_args::ClipArgs;
use crate::app::clip_changes::ClipChanges;
use crate::app::error::{Result, no_such_clip};
use crate::app::{terminal, value_parsers};
use crate::model::Model;
use crate::motion::simplify;
use crate::skinning::{Deformer, Method};

#[derive(clap::Args, Debug)]
pub struct ExportClipArgs {
    /// Write only this clip; may be repeated [default: all]
    #[arg(long, value_name = "NAME|INDEX")]
    clip: Vec<String>,
    /// Give a clip another name in the file; may be repeated
    #[arg(long, value_name = "OLD=NEW", value_parser = value_parsers::renaming)]
    rename: Vec<String>,
    /// Drop keys while no vertex moves farther than this, and report the error and the keys kept
    #[arg(long, value_name = "METRES", value_parser = value_parsers::distance, allow_negative_numbers = true)]
    simplify: Option<f32>,
    #[command(flatten)]
    tools: ClipArgs,
}

impl ExportClipArgs {
    /// All but `--simplify`. Every option knows a clip by the name that it had in its file.
    pub fn apply(&self, path: &Path, model: &mut Model) -> Result<()> {
        let chosen = self.clip.iter().map(|name| require_clip(model, name)).collect::<Result<Vec<_>>>()?;
        let is_kept = |clip: usize| chosen.is_empty() || chosen.contains(&clip);
        let names = self.new_names(model, is_kept)?;

        let changes = ClipChanges { args: self.tools.clone(), clips: self.clip.clone() };
        changes.apply(&mut [(path, model)])?.iter().for_each(|report| report.print_notes(path));
        // By way of names that no file has, so that two clips can swap theirs.
        names.keys().for_each(|&clip| model.rename_clip(clip, &format!("\0{clip}")));
        names.iter().for_each(|(&clip, name)| model.rename_clip(clip, name));
        let clips = std::mem::take(model.clips_mut()).into_iter().enumerate();
        model.clips_mut().extend(clips.filter(|&(index, _)| is_kept(index)).map(|(_, clip)| clip));
        Ok(())
    }

    /// Applies `--simplify`, and returns what it has to report.
    pub fn simplify(&self, model: &mut Model) -> Option<String> {
        self.simplify.map(|tolerance| simplify_all(model, tolerance))
    }

    /// By the index of the clip.
    fn new_names(&self, model: &Model, is_kept: impl Fn(usize) -> bool) -> Result<BTreeMap<usize, &str>> {
        let mut names = BTreeMap::new();
        for text in &self.rename {
            // Either name may hold an equals sign.
            let mut splits = text.match_indices('=').map(|(sign, _)| (&text[..sign], &text[sign + 1..]));
            let found = splits.clone().find(|(old, new)| model.find_clip(old).is_some() && !new.is_empty());
            let (old, new) = found.or(splits.next()).unwrap_or_default();
            let clip = require_clip(model, old)?;
            if !is_kept(clip) {
                return Err(format!("cannot rename clip {old:?}: --clip leaves it out").into());
            }
            if names.insert(clip, new).is_some() {
                return Err(format!("clip {old:?} is renamed twice").into());
            }
        }
        let name = |clip: usize| names.get(&clip).copied().unwrap_or(&model.clips()[clip].name);
        for (&clip, &new) in &names {
            if (0..model.clips().len()).any(|other| other != clip && is_kept(other) && name(other) == new) {
                return Err(format!("two clips would be named {new:?}").into());
            }
        }
        Ok(names)
    }
}

fn require_clip(model: &Model, name: &str) -> Result<usize> {
    model.find_clip(name).ok_or_else(|| no_such_clip(name, [model]))
}

fn simplify_all(model: &mut Model, tolerance: f32) -> String {
    let (deformer, bar) = (Deformer::new(model.clone(), Method::Auto), terminal::ProgressBar::new());
    let (mut error, mut before, mut kept) = (0f32, 0, 0);
    for (index, clip) in model.clips_mut().iter_mut().enumerate() {
        bar.show("simplifying", index, deformer.model().clips().len());
        let simplified = simplify(&deformer, clip, tolerance);
        (error, before, kept) =
            (error.max(simplified.error), before + simplified.keys_before, kept + simplified.keys_kept);
        *clip = simplified.clip;
    }
    let percent = if before > 0 { 100.0 * kept as f64 / before as f64 } else { 100.0 };
    format!("largest error from dropped keys: {error:.6} m\nkeys kept: {kept} of {before} ({percent:.1}%)")
}
