//! Encodes frames as MP4, through ffmpeg.

use std::ffi::OsString;
use std::io::{self, ErrorKind, PipeWriter, Read, Write};
use std::process::{Command, Stdio};
use std::thread::{self, JoinHandle};

use crate::export::Cause;
use crate::export::output::Output;
use crate::export::unfinished::{self, Unfinished};

/// Frames go in as PPM, which carries their size, so that ffmpeg can start before the first.
/// With `-xerror`, any error, such as a full disk, shows in the exit status.
const INPUT_OPTIONS: &str = "-loglevel error -xerror -y -f image2pipe -codec:v ppm";
/// Tags the frames, so that no player has to guess the colours. From 7.1 on, ffmpeg drops tags given as output options.
const FILTERS: &str = "scale=out_color_matrix=bt709,format=yuv420p,\
                       setparams=color_primaries=bt709:color_trc=iec61966-2-1:colorspace=bt709";
/// What every player takes. An ffmpeg without this encoder must fail, not choose one that ignores the quality.
const OUTPUT_OPTIONS: &str = "-codec:v libx264 -crf 18 -movflags +faststart -f mp4";

pub(super) struct Mp4 {
    // Dropped in this order: ffmpeg must be gone before its file is removed.
    ffmpeg: Ffmpeg,
    output: Output,
}

impl Mp4 {
    pub fn start(output: Output, frame_rate: f64) -> Result<Self, Cause> {
        // Without the prefix, a colon in the path would name a protocol.
        let mut file = OsString::from("file:");
        file.push(output.path());
        let mut command = Command::new("ffmpeg");
        command.args(INPUT_OPTIONS.split(' ')).args(["-framerate", &frame_rate.to_string(), "-i", "pipe:0"]);
        command.args(["-vf", FILTERS]).args(OUTPUT_OPTIONS.split(' ')).arg(file);
        Ok(Self { ffmpeg: Ffmpeg::spawn(command)?, output })
    }

    pub fn push(&mut self, size: [u32; 2], pixels: &[[u8; 4]]) -> Result<(), Cause> {
        let [width, height] = size.map(|side| side as usize);
        // Colour is stored for squares of four pixels, so an odd side repeats its last row or column.
        let [even_width, even_height] = [width, height].map(|side| side.next_multiple_of(2));
        let mut ppm = format!("P6\n{even_width} {even_height}\n255\n").into_bytes();
        for row in 0..even_height {
            let row = &pixels[row.min(height - 1) * width..][..width];
            ppm.extend((0..even_width).flat_map(|column| over_black(row[column.min(width - 1)])));
        }
        self.ffmpeg.send(&ppm)
    }

    pub fn finish(mut self) -> Result<(), Cause> {
        self.ffmpeg.wait()?;
        Ok(self.output.commit()?)
    }
}

fn over_black([red, green, blue, alpha]: [u8; 4]) -> [u8; 3] {
    [red, green, blue].map(|channel| (u16::from(channel) * u16::from(alpha) / 255) as u8)
}

/// A running ffmpeg, which ends when this is dropped. [`Unfinished`] holds the process.
struct Ffmpeg {
    id: u32,
    input: Option<PipeWriter>,
    /// Read on a thread of its own, or a full pipe would stall ffmpeg.
    log: Option<JoinHandle<String>>,
}

impl Ffmpeg {
    fn spawn(mut command: Command) -> Result<Self, Cause> {
        let ((stdin, input), (mut log, stderr)) = (io::pipe()?, io::pipe()?);
        let mut unfinished = Unfinished::lock_to_add()?;
        let process = command.stdin(stdin).stdout(Stdio::null()).stderr(stderr).spawn().map_err(|error| {
            if error.kind() == ErrorKind::NotFound { Cause::FfmpegMissing } else { Cause::Ffmpeg(error.to_string()) }
        })?;
        let id = process.id();
        unfinished.encoders.push(process);
        let log = thread::spawn(move || {
            let mut bytes = Vec::new();
            log.read_to_end(&mut bytes).ok();
            String::from_utf8_lossy(&bytes).into_owned()
        });
        Ok(Self { id, input: Some(input), log: Some(log) })
    }

    fn send(&mut self, bytes: &[u8]) -> Result<(), Cause> {
        if self.input.as_mut().is_some_and(|input| input.write_all(bytes).is_ok()) {
            return Ok(());
        }
        // Its own message says more than "broken pipe".
        self.wait().and(Err(Cause::Ffmpeg("it stopped taking frames".into())))
    }

    fn wait(&mut self) -> Result<(), Cause> {
        self.input = None;
        // The pipe closes when ffmpeg ends. Until then it stays where an interruption can find it.
        let log = self.log.take().and_then(|thread| thread.join().ok()).unwrap_or_default();
        let mut process = Unfinished::take_encoder(self.id).ok_or(Cause::Ffmpeg("it was stopped".into()))?;
        let status = process.wait()?;
        if status.success() {
            return Ok(());
        }
        let first_line = log.lines().map(str::trim).find(|line| !line.is_empty());
        Err(Cause::Ffmpeg(first_line.map_or_else(|| status.to_string(), Into::into)))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        if let Some(process) = Unfinished::take_encoder(self.id) {
            unfinished::stop(process);
        }
    }
}
