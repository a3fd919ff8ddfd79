//! Moves a clip whose keys begin before time 0, so that none of its motion is cut.

use crate::model::raw::{Channel, RawClip};
use crate::model::{Code, Finding, Place};

/// Makes the earliest key's time 0 if it is negative, and says so.
pub(super) fn shift_to_zero(clip: &mut RawClip) -> Option<Finding> {
    let times = clip.channels.iter_mut().flat_map(Channel::times_mut).map(|time| *time);
    let start = times.filter(|time| time.is_finite()).reduce(f32::min).filter(|&start| start < 0.0)?;
    clip.channels.iter_mut().flat_map(Channel::times_mut).for_each(|time| *time -= start);
    clip.duration = clip.duration.map(|duration| duration - start);
    let message = format!("its first key is at {start} s, so all its keys are moved {} s later", -start);
    Some(Finding::new(Code::InvalidTiming, Place::clip(&clip.name), message))
}
