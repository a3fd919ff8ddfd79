//! Encodes frames as a looping GIF.

use std::io::Write;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::quantize::{Palette, Rgb};
use crate::export::Cause;
use crate::export::output::Output;

/// The palette entry that draws nothing.
const TRANSPARENT: u8 = 255;

pub(super) struct Gif {
    output: Output,
    frame_rate: f64,
    frames: u32,
    /// Made with the first frame, whose size it needs.
    encoder: Option<Encoder<Vec<u8>>>,
    /// The latest frame. Whether it stays on the screen depends on the next.
    pending: Option<Frame<'static>>,
    /// The pixels that it was made from.
    previous_pixels: Vec<[u8; 4]>,
}

impl Gif {
    pub fn new(output: Output, frame_rate: f64) -> Self {
        Self { output, frame_rate, frames: 0, encoder: None, pending: None, previous_pixels: Vec::new() }
    }

    pub fn push(&mut self, size: [u32; 2], pixels: &[[u8; 4]]) -> Result<(), Cause> {
        let [Ok(width), Ok(height)] = size.map(u16::try_from) else {
            return Err(Cause::Unfit(format!("a GIF has at most {} pixels along a side", u16::MAX)));
        };
        if self.encoder.is_none() {
            let encoder = self.encoder.insert(Encoder::new(Vec::new(), width, height, &[]).map_err(encoding_error)?);
            encoder.set_repeat(Repeat::Infinite).map_err(encoding_error)?;
        }
        // Only disposing of the previous frame can make a pixel transparent again.
        if pixels.iter().zip(&self.previous_pixels).any(|(new, old)| colour(new).is_none() && colour(old).is_some()) {
            self.previous_pixels.clear();
        }
        self.write_pending(if self.previous_pixels.is_empty() {
            DisposalMethod::Background
        } else {
            DisposalMethod::Keep
        })?;

        // Pixels that have not changed are not drawn again, so they neither flicker nor take room.
        let drawn =
            |index: usize| colour(&pixels[index]).filter(|_| self.previous_pixels.get(index) != Some(&pixels[index]));
        let (palette, columns) =
            (Palette::quantize((0..pixels.len()).filter_map(drawn), TRANSPARENT), usize::from(width));
        let entry = |at: usize| drawn(at).map_or(TRANSPARENT, |rgb| palette.index(rgb, at % columns, at / columns));
        let buffer = (0..pixels.len()).map(entry).collect();
        let mut colours = palette.colours;
        colours.resize(usize::from(TRANSPARENT) + 1, [0; 3]);
        self.pending = Some(Frame {
            width,
            height,
            delay: self.next_delay(),
            transparent: Some(TRANSPARENT),
            palette: Some(colours.into_flattened()),
            buffer,
            ..Frame::default()
        });
        pixels.clone_into(&mut self.previous_pixels);
        self.frames += 1;
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), Cause> {
        self.write_pending(DisposalMethod::Background)?;
        if let Some(encoder) = self.encoder {
            self.output.write_all(&encoder.into_inner().map_err(encoding_error)?)?;
        }
        Ok(self.output.commit()?)
    }

    /// In hundredths of a second. Rounding when a frame ends, not how long it lasts, keeps the sum true.
    fn next_delay(&self) -> u16 {
        let start = |frame: u32| (f64::from(frame) * 100.0 / self.frame_rate).round();
        (start(self.frames + 1) - start(self.frames)) as u16
    }

    fn write_pending(&mut self, dispose: DisposalMethod) -> Result<(), Cause> {
        if let (Some(encoder), Some(frame)) = (&mut self.encoder, self.pending.take()) {
            encoder.write_frame(&Frame { dispose, ..frame }).map_err(encoding_error)?;
            self.output.write_all(&std::mem::take(encoder.get_mut()))?;
        }
        Ok(())
    }
}

/// None for a transparent pixel.
fn colour(&[red, green, blue, alpha]: &[u8; 4]) -> Option<Rgb> {
    (alpha >= 128).then_some([red, green, blue])
}

fn encoding_error(error: EncodingError) -> Cause {
    Cause::Unfit(error.to_string())
}
