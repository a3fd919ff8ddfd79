//! Frames as a looping GIF.

use std::io::Write;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::palette::{Palette, Rgb};
use crate::export::Cause;
use crate::export::output::Output;

/// The palette entry that draws nothing.
const CLEAR: u8 = 255;

pub(super) struct Gif {
    output: Output,
    frame_rate: f64,
    frames: u32,
    /// Made with the first frame, whose size it needs.
    encoder: Option<Encoder<Vec<u8>>>,
    /// The latest frame. Whether it stays on the screen depends on the next.
    waiting: Option<Frame<'static>>,
    /// The pixels that it was made from.
    shown: Vec<[u8; 4]>,
}

impl Gif {
    pub fn new(output: Output, frame_rate: f64) -> Self {
        Self { output, frame_rate, frames: 0, encoder: None, waiting: None, shown: Vec::new() }
    }

    pub fn push(&mut self, size: [u32; 2], pixels: &[[u8; 4]]) -> Result<(), Cause> {
        let [Ok(width), Ok(height)] = size.map(u16::try_from) else {
            return Err(Cause::Unfit(format!("a GIF has at most {} pixels along a side", u16::MAX)));
        };
        if self.encoder.is_none() {
            let encoder = self.encoder.insert(Encoder::new(Vec::new(), width, height, &[]).map_err(unfit)?);
            encoder.set_repeat(Repeat::Infinite).map_err(unfit)?;
        }
        // Only a wipe can make a pixel clear again.
        if pixels.iter().zip(&self.shown).any(|(new, old)| colour(new).is_none() && colour(old).is_some()) {
            self.shown.clear();
        }
        self.write_waiting(if self.shown.is_empty() { DisposalMethod::Background } else { DisposalMethod::Keep })?;

        // Pixels that have not changed are not drawn again, so they neither flicker nor take room.
        let drawn = |index: usize| colour(&pixels[index]).filter(|_| self.shown.get(index) != Some(&pixels[index]));
        let (palette, columns) = (Palette::choose((0..pixels.len()).filter_map(drawn), CLEAR), usize::from(width));
        let entry = |at: usize| drawn(at).map_or(CLEAR, |rgb| palette.index(rgb, at % columns, at / columns));
        let buffer = (0..pixels.len()).map(entry).collect();
        let mut colours = palette.colours;
        colours.resize(usize::from(CLEAR) + 1, [0; 3]);
        self.waiting = Some(Frame {
            width,
            height,
            delay: self.next_delay(),
            transparent: Some(CLEAR),
            palette: Some(colours.into_flattened()),
            buffer,
            ..Frame::default()
        });
        pixels.clone_into(&mut self.shown);
        self.frames += 1;
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), Cause> {
        self.write_waiting(DisposalMethod::Background)?;
        if let Some(encoder) = self.encoder {
            self.output.write_all(&encoder.into_inner().map_err(unfit)?)?;
        }
        Ok(self.output.commit()?)
    }

    /// In hundredths of a second. Rounding when a frame ends, not how long it lasts, keeps the sum true.
    fn next_delay(&self) -> u16 {
        let start = |frame: u32| (f64::from(frame) * 100.0 / self.frame_rate).round();
        (start(self.frames + 1) - start(self.frames)) as u16
    }

    fn write_waiting(&mut self, dispose: DisposalMethod) -> Result<(), Cause> {
        if let (Some(encoder), Some(frame)) = (&mut self.encoder, self.waiting.take()) {
            encoder.write_frame(&Frame { dispose, ..frame }).map_err(unfit)?;
            self.output.write_all(&std::mem::take(encoder.get_mut()))?;
        }
        Ok(())
    }
}

/// None for a clear pixel.
fn colour(&[red, green, blue, alpha]: &[u8; 4]) -> Option<Rgb> {
    (alpha >= 128).then_some([red, green, blue])
}

fn unfit(error: EncodingError) -> Cause {
    Cause::Unfit(error.to_string())
}
