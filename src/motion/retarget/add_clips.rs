//! Adds all of one model's clips to another, with findings that say what was done and what was left out.

use super::copy::missing_helpers;
use super::error::RetargetError;
use super::losses::{lost_tracks, summary};
use super::retargeter::{Pairing, RetargetOptions, Retargeter};
use crate::animation::Clip;
use crate::model::{Code, Finding, Model, Place};

/// Adds the clips of `source` to `model`, retargeted unless the two have one skeleton.
///
/// A lone clip is called `name`; several, `name/CLIP`. A finding says that they were retargeted and what was left
/// out, or counts the copied tracks that found no joint. The skeleton may gain nodes, and so be numbered anew. On an
/// error the model is as it was. The [module](crate::motion) has an example.
pub fn add_clips(
    model: &mut Model,
    source: &Model,
    name: &str,
    options: &RetargetOptions,
) -> Result<Pairing, RetargetError> {
    if source.clips().is_empty() {
        return Err(RetargetError::NoClips);
    }
    let mut retargeter = Retargeter::new(source, model, options)?;
    if retargeter.pairing() == Pairing::Same {
        let helpers = missing_helpers(model, source);
        if !helpers.is_empty() {
            let mut extended = model.clone();
            extended.add_scale_helpers(&helpers);
            retargeter = Retargeter::new(source, &extended, options)?;
            *model = extended;
        }
    }
    let is_copy = retargeter.pairing() == Pairing::Same;
    for clip in source.clips() {
        let name = if source.clips().len() == 1 { name.into() } else { format!("{name}/{}", clip.name) };
        let faults = source.findings().iter().filter(|finding| finding.place.clip.as_ref() == Some(&clip.name));
        for fault in faults.cloned().chain(lost_tracks(&retargeter, source, clip).filter(|_| is_copy)) {
            model.add_finding(Finding { place: Place { clip: Some(name.clone()), ..fault.place }, ..fault });
        }
        model.clips_mut().push(Clip { name, ..retargeter.retarget(clip) });
    }
    if !is_copy {
        let place = if source.clips().len() == 1 { name.into() } else { format!("{name}/*") };
        model.add_finding(Finding::new(Code::Retargeted, Place::clip(&place), summary(&retargeter, source)));
    }
    Ok(retargeter.pairing())
}
