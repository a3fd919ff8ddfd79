//! Applies the clip tools of the command line or of a scene file to the models that have been loaded.

use std::path::Path;

use super::clip_args::ClipArgs;
use super::error::{Result, no_such_clip};
use super::terminal;
use crate::animation::{Clip, Layer, LayerMode, Mix};
use crate::model::Model;
use crate::motion::{MotionExtractor, Symmetry, bake_mix, close_loop, find_joint, is_loop, trim};

/// In seconds. A time that was read off the timeline may be this far past a clip's end.
const ROUNDED: f32 = 0.01;

/// The options, with the clips that they are for.
#[derive(Clone, Debug, Default)]
pub struct ClipChanges {
    pub args: ClipArgs,
    /// Names or indices; none for all.
    pub clips: Vec<String>,
}

/// What the options did to one model.
#[derive(Clone, Debug, Default)]
pub struct ChangeReport {
    /// The indices of the clips that differ from those of its files.
    pub changed: Vec<usize>,
    /// What was guessed or left out.
    pub notes: Vec<String>,
}

impl ClipChanges {
    /// It is enough that one of the models has a layer's clip, or lasts as long as the trim needs.
    pub fn apply(&self, models: &mut [(&Path, &mut Model)]) -> Result<Vec<ChangeReport>> {
        let all = || models.iter().map(|(_, model)| &**model);
        for (text, _) in self.args.layers() {
            if all().all(|model| split_layer(model, text).is_none()) {
                return Err(no_such_clip(text.split(':').next().unwrap_or(text), all()));
            }
        }
        let chosen = || all().flat_map(|model| self.chosen(model).into_iter().map(|clip| &model.clips()[clip]));
        if let Some(seconds) = &self.args.trim
            && let Some(longest) = chosen().max_by(|a, b| a.duration.total_cmp(&b.duration))
        {
            trim(longest, seconds.clone()).map_err(|error| format!("cannot trim clip {:?}: {error}", longest.name))?;
        }
        let change = |(path, model): &mut (&Path, &mut Model)| {
            self.apply_to(model)
                .map_err(|error| format!("cannot change the clips of {}: {error}", path.display()).into())
        };
        models.iter_mut().map(change).collect()
    }

    fn chosen(&self, model: &Model) -> Vec<usize> {
        let named: Vec<usize> = self.clips.iter().filter_map(|name| model.find_clip(name)).collect();
        (0..model.clips().len()).filter(|clip| self.clips.is_empty() || named.contains(clip)).collect()
    }

    fn apply_to(&self, model: &mut Model) -> Result<ChangeReport> {
        let (args, mut report) = (&self.args, ChangeReport::default());
        let changes_clips = args.trim.is_some() || args.mirror || args.in_place || args.close_loop;
        if model.clips().is_empty() && changes_clips {
            report.notes.push("it has no clips to change".into());
        }
        let (chosen, mut mix) = (self.chosen(model), args.mix(model)?);
        // The tools may change a layer's own clip too, but the layer plays it as it was loaded.
        let layer_clips: Vec<Clip> = mix.layers.iter().map(|layer| model.clips()[layer.clip].clone()).collect();
        let extractor = (args.in_place || args.close_loop).then(|| MotionExtractor::new(model));
        if changes_clips && !chosen.is_empty() {
            let symmetry = args.mirror.then(|| Symmetry::new(model));
            for &index in &chosen {
                let mut clip = args.trimmed(&model.clips()[index], &mut report.notes);
                if let Some(symmetry) = &symmetry {
                    report.notes.extend(symmetry.warnings(model, &clip).iter().map(|own| format!("mirroring: {own}")));
                    clip = symmetry.mirror(&clip);
                }
                if let Some(extractor) = &extractor {
                    clip = if args.in_place { extractor.in_place(&clip) } else { clip };
                    clip = if args.close_loop { close_loop(extractor, &clip) } else { clip };
                }
                report.replace(model, index, clip);
            }
        }

        // A layer is not laid over itself, unless its clip was asked for.
        let under: Vec<usize> =
            chosen.into_iter().filter(|&clip| !self.clips.is_empty() || mix.clips().all(|own| own != clip)).collect();
        if !mix.is_empty() {
            if under.is_empty() && self.clips.is_empty() {
                return Err("it has no other clip to lay the layer over".into());
            }
            let count = model.clips().len();
            mix.layers.iter_mut().zip(count..).for_each(|(layer, copy)| layer.clip = copy);
            model.clips_mut().extend(layer_clips);
            for index in under {
                let mut clip = bake_mix(model, Some(index), &mix);
                // A layer that stops in mid-motion opens the loop again.
                if let Some(extractor) = extractor.as_ref().filter(|_| args.close_loop) {
                    clip = close_loop(extractor, &clip);
                }
                report.notes.extend(layer_notes(model, &mix, model.clips()[index].duration, &clip));
                report.replace(model, index, clip);
            }
            model.clips_mut().truncate(count);
        }
        let mut seen = std::collections::HashSet::new();
        report.notes.retain(|note| seen.insert(note.clone()));
        Ok(report)
    }
}

impl ChangeReport {
    pub fn print_notes(&self, path: &Path) {
        self.notes.iter().for_each(|note| terminal::note(format_args!("{}: {note}", path.display())));
    }

    fn replace(&mut self, model: &mut Model, index: usize, clip: Clip) {
        if model.clips()[index] != clip && !self.changed.contains(&index) {
            self.changed.push(index);
        }
        model.clips_mut()[index] = clip;
    }
}

impl ClipArgs {
    fn layers(&self) -> impl Iterator<Item = (&str, LayerMode)> {
        let overrides = self.layer.iter().map(|text| (text.as_str(), LayerMode::Override));
        overrides.chain(self.additive.iter().map(|text| (text.as_str(), LayerMode::Additive)))
    }

    /// Of the layers whose clips the model has.
    fn mix(&self, model: &Model) -> Result<Mix> {
        let mut mix = Mix::default();
        for (text, mode) in self.layers() {
            let Some((clip, joint)) = split_layer(model, text) else { continue };
            let joint = joint.map(|name| find_joint(model, name)).transpose()?;
            mix.layers.push(Layer { joint, ..Layer::new(clip, mode) });
        }
        Ok(mix)
    }

    fn trimmed(&self, clip: &Clip, notes: &mut Vec<String>) -> Clip {
        let Some(seconds) = &self.trim else { return clip.clone() };
        let (name, duration) = (&clip.name, clip.duration);
        match trim(clip, seconds.clone()) {
            Ok(trimmed) => {
                if seconds.end.is_finite() && seconds.end > duration + ROUNDED {
                    notes.push(format!("clip {name:?} ends at {duration:.3} s, so the trim ends there too"));
                }
                trimmed
            }
            Err(error) => {
                notes.push(format!("clip {name:?} is not trimmed: {error}"));
                clip.clone()
            }
        }
    }
}

/// The clip and the joint's name. Both may hold colons, so the longest start that names a clip counts.
fn split_layer<'a>(model: &Model, text: &'a str) -> Option<(usize, Option<&'a str>)> {
    let splits = text.rmatch_indices(':').map(|(colon, _)| (&text[..colon], Some(&text[colon + 1..])));
    [(text, None)].into_iter().chain(splits).find_map(|(clip, joint)| Some((model.find_clip(clip)?, joint)))
}

/// What baking did to the length of a clip that lasted `duration`, what it left out, and where it jumps.
pub fn layer_notes(model: &Model, mix: &Mix, duration: f32, baked: &Clip) -> Vec<String> {
    let (name, length, mut notes) = (&baked.name, baked.duration, Vec::new());
    if length > duration + ROUNDED && duration > 0.0 && mix.blend.is_none() {
        notes.push(format!("clip {name:?} is repeated to last {length:.2} s, so that its layers play to their ends"));
    }
    for layer in &mix.layers {
        let clip = &model.clips()[layer.clip];
        if clip.duration > length + ROUNDED {
            notes.push(format!("clip {name:?} does not loop, so layer {:?} is cut off at {length:.2} s", clip.name));
        }
        // A layer at least as long as the clip under it plays once, unless it fits twice.
        let plays_once = clip.duration > duration - ROUNDED && 2.0 * clip.duration > length + ROUNDED;
        if clip.duration > 0.0 && clip.duration < length - ROUNDED && !plays_once {
            let left_over = length - (length / clip.duration).round() * clip.duration;
            if left_over.abs() > ROUNDED && !is_loop(&within_mask(model, layer, baked)) {
                notes.push(format!("clip {name:?} ends in the middle of layer {:?}, so it does not loop", clip.name));
            }
            if MotionExtractor::new(model).root_motion(&within_mask(model, layer, clip)).travels() {
                notes.push(format!("layer {:?} travels, so it jumps back each time that it repeats", clip.name));
            }
        }
        if layer.joint.is_some() && !clip.morphs.is_empty() {
            notes.push(format!("layer {:?} has a joint, so its morphs are left out", clip.name));
        }
    }
    notes
}

/// `clip` with only the nodes that `layer` may pose.
fn within_mask(model: &Model, layer: &Layer, clip: &Clip) -> Clip {
    let mut masked = clip.clone();
    if let Some(joint) = layer.joint {
        let ancestors = |node| model.skeleton().ancestors(node);
        masked.nodes.retain(|tracks| ancestors(tracks.node).any(|own| own == joint));
    }
    masked
}
