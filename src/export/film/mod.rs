//! Writes frames as one PNG, a PNG sequence, a GIF or an MP4.

mod gif;
mod mp4;
mod quantize;
mod sequence;

use std::path::{Path, PathBuf};

use self::gif::Gif;
use self::mp4::Mp4;
use self::sequence::NamePattern;
use super::output::{self, Output};
use super::{Cause, ExportError, png};
use crate::model::Image;
use crate::paths::extension;

/// Takes frames one at a time. The file's name chooses the format:
///
/// | name | what is written |
/// |---|---|
/// | `name.png`, or a pipe or device | one picture |
/// | `name_%04d.png` | a picture for each frame, with the frame's number in place of `%04d` |
/// | `name.gif` | a looping GIF, transparent where alpha is under a half |
/// | `name.mp4` | a video over black, through `ffmpeg`; an odd side grows by one pixel |
///
/// Numbered pictures appear as they are pushed, and the others on [`finish`](Self::finish).
/// Browsers play a GIF of more than 50 frames a second too slowly.
///
/// ```no_run
/// use rigview::{export::Film, model::Image};
///
/// let mut film = Film::create("fade.gif", 25.0)?;
/// for grey in 0..=255 {
///     film.push(grey.into(), &Image { width: 1, height: 1, rgba: vec![grey, grey, grey, 255] })?;
/// }
/// film.finish()?;
/// # Ok::<(), rigview::export::ExportError>(())
/// ```
pub struct Film {
    path: PathBuf,
    format: Format,
    /// The width and height of the first frame.
    size: Option<[u32; 2]>,
}

enum Format {
    Still(Output),
    Sequence(NamePattern),
    Gif(Gif),
    Mp4(Mp4),
}

impl Film {
    /// Starts a film of `frame_rate` frames a second. A name of no known format, a place that cannot
    /// be written and a missing ffmpeg all fail here, before a frame is spent on them.
    pub fn create(path: impl AsRef<Path>, frame_rate: f64) -> Result<Self, ExportError> {
        let path = path.as_ref();
        let format = Format::open(path, frame_rate).map_err(|cause| cause.at(path))?;
        Ok(Self { path: path.into(), format, size: None })
    }

    /// Whether a film of this name takes many frames: numbered pictures, a GIF or an MP4.
    pub fn is_sequence(path: &Path) -> bool {
        matches!(extension(path).as_str(), "gif" | "mp4") || NamePattern::parse(path).is_some()
    }

    /// Adds the next frame, which must be as large as the first. Only numbered pictures use `number`.
    pub fn push(&mut self, number: u64, image: &Image) -> Result<(), ExportError> {
        if let Format::Sequence(_) = self.format {
            return png(self.path_of(number), image);
        }
        self.append(image).map_err(|cause| cause.at(&self.path))
    }

    /// The file that a frame goes into.
    pub fn path_of(&self, number: u64) -> PathBuf {
        match &self.format {
            Format::Sequence(names) => names.path(number),
            _ => self.path.clone(),
        }
    }

    /// Completes the file. A film that is dropped instead leaves none.
    pub fn finish(self) -> Result<(), ExportError> {
        let result = match self.format {
            Format::Sequence(_) => Ok(()),
            _ if self.size.is_none() => Err(Cause::Unfit("there are no frames".into())),
            Format::Still(output) => output.commit().map_err(Cause::from),
            Format::Gif(gif) => gif.finish(),
            Format::Mp4(mp4) => mp4.finish(),
        };
        result.map_err(|cause| cause.at(&self.path))
    }

    fn append(&mut self, image: &Image) -> Result<(), Cause> {
        let (pixels, size) = (png::pixels(image)?, [image.width, image.height]);
        if let Some([width, height]) = self.size.filter(|&first| first != size) {
            return Err(Cause::Unfit(format!("a frame is not {width}x{height} like the first")));
        }
        match &mut self.format {
            Format::Still(output) if self.size.is_none() => std::io::Write::write_all(output, &png::encode(image)?)?,
            Format::Gif(gif) => gif.push(size, pixels)?,
            Format::Mp4(mp4) => mp4.push(size, pixels)?,
            _ => return Err(Cause::Unfit("a PNG holds one frame; for more, name it like frame_%04d.png".into())),
        }
        self.size = Some(size);
        Ok(())
    }
}

impl Format {
    fn open(path: &Path, frame_rate: f64) -> Result<Self, Cause> {
        if !(frame_rate.is_finite() && frame_rate > 0.0) {
            return Err(Cause::Unfit(format!("{frame_rate} is no frame rate")));
        }
        if let Some(names) = NamePattern::parse(path) {
            // Tries the folder, with a number that no pipe will have been given.
            Output::create(&names.path(u64::MAX))?;
            return Ok(Self::Sequence(names));
        }
        Ok(match extension(path).as_str() {
            "gif" => Self::Gif(Gif::new(Output::create(path)?, frame_rate)),
            "mp4" => Self::Mp4(Mp4::start(Output::create(path)?, frame_rate)?),
            other if other == "png" || output::replaceable_file(path).is_none() => Self::Still(Output::create(path)?),
            _ => return Err(Cause::Unfit("its name must end in .png, .gif or .mp4".into())),
        })
    }
}
