//! Reads the `MOTION` section, and holds its header against its rows.

use super::tracks::JointTracks;
use super::words::Words;
use crate::import::{ReadError, diagnosis};
use crate::model::raw::RawClip;
use crate::model::{Code, Finding, Place};

const CLIP_NAME: &str = "Motion";
/// For a file whose own frame time is unusable.
const FALLBACK_FRAMES_PER_SECOND: f32 = 30.0;

/// None for a file without frames.
pub(super) fn read(
    words: &mut Words,
    mut joints: Vec<JointTracks>,
    findings: &mut Vec<Finding>,
) -> Result<Option<RawClip>, ReadError> {
    let mut warn = |message: String| findings.push(Finding::new(Code::InvalidTiming, Place::default(), message));
    if !words.accept("MOTION")? {
        warn("it has no MOTION section, and may be truncated".into());
        return Ok(None);
    }
    let (stated_frames, mut frame_time) = header(words)?;
    let frames = read_frames(words, &mut joints, stated_frames, &mut warn)?;
    if frames == 0 {
        return Ok(None);
    }
    if frames != stated_frames {
        let hint = if frames + 1 < stated_frames { ", so it may be truncated" } else { "" };
        warn(format!("it says `Frames: {stated_frames}` and has {frames}{hint}; all {frames} are played"));
    }
    if !(frame_time > 0.0 && frame_time.is_finite()) {
        if frames > 1 {
            warn(format!(
                "its Frame Time is {frame_time}; it is played at {FALLBACK_FRAMES_PER_SECOND} frames a second"
            ));
        }
        frame_time = FALLBACK_FRAMES_PER_SECOND.recip();
    }
    let times: Vec<f32> = (0..frames).map(|frame| (frame as f64 * f64::from(frame_time)) as f32).collect();
    let channels = joints.into_iter().flat_map(|joint| joint.into_channels(&times)).collect();
    Ok(Some(RawClip { name: CLIP_NAME.into(), duration: times.last().copied(), channels }))
}

/// The number of frames that the file states, and the seconds between them.
fn header(words: &mut Words) -> Result<(usize, f32), ReadError> {
    words.expect("Frames")?;
    words.accept(":")?;
    let frames = words.number()? as usize;
    if !(words.accept("FrameTime")? || words.accept("Frame_Time")? || words.accept("Frame")? && words.accept("Time")?) {
        return Err(words.unexpected("`Frame Time:`"));
    }
    words.accept(":")?;
    Ok((frames, words.number()?))
}

/// A line that does not hold one value for each channel.
struct OddRow {
    line: usize,
    length: usize,
    /// How many rows came before it.
    index: usize,
}

/// Gives each whole frame to the joints, and counts them.
fn read_frames(
    words: &mut Words,
    joints: &mut [JointTracks],
    stated_frames: usize,
    warn: &mut impl FnMut(String),
) -> Result<usize, ReadError> {
    let width: usize = joints.iter().map(JointTracks::column_count).sum();
    let mut moving: Vec<_> = joints.iter_mut().filter(|joint| joint.column_count() > 0).collect();
    let (mut frames, mut rows, mut whole_rows) = (0, 0, 0);
    let mut first_odd_row = None;
    let mut values = Vec::new();
    loop {
        let left_over = values.len();
        match words.row(&mut values) {
            Ok(true) => {}
            Ok(false) => break,
            Err(error) if frames > 0 && frames == stated_frames => {
                warn(format!("{error}; it follows the last frame, and the rest is left out"));
                values.truncate(left_over);
                break;
            }
            Err(error) => return Err(error),
        }
        let length = values.len() - left_over;
        if length == width {
            whole_rows += 1;
        } else {
            first_odd_row.get_or_insert(OddRow { line: words.line_number(), length, index: rows });
        }
        rows += 1;
        let mut rest = values.as_slice();
        while width > 0 && rest.len() >= width {
            for joint in &mut moving {
                let (columns, others) = rest.split_at(joint.column_count());
                joint.push(columns);
                rest = others;
            }
            frames += 1;
        }
        values.drain(..values.len() - rest.len());
    }

    let Some(OddRow { line, length, index }) = first_odd_row else {
        if frames == 0 && stated_frames > 0 && width > 0 {
            return Err(diagnosis::truncated(format_args!("it has none of its {stated_frames} frames")));
        }
        return Ok(frames);
    };
    // Some programs break lines anywhere. Then the stated count is all that shows the frames to be whole.
    let is_wrapped = rows != stated_frames && 2 * whole_rows <= rows;
    let is_last = index + 1 == rows;
    let fault = format!("line {line} has {length} values, and the joints have {width} channels");
    if frames == stated_frames && values.is_empty() && is_wrapped {
        Ok(frames)
    } else if frames == stated_frames && is_last && index == frames {
        warn(format!("{fault}; it follows the last frame, and is left out"));
        Ok(frames)
    } else if is_last && length < width {
        Err(diagnosis::truncated(fault))
    } else {
        Err(fault.into())
    }
}
