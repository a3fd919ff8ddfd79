//! Frames as MP4, through ffmpeg.

use std::ffi::OsString;
use std::io::{self, ErrorKind, PipeWriter, Read, Write};
use std::process::{Command, Stdio};
use std::thread::{self, JoinHandle};

use crate::export::Cause;
use crate::export::output::Output;
use crate::export::unfinished::{self, Unfinished};

/// Frames go in as PPM, which carries their size, so that ffmpeg can start before the first.
const INPUT: &str = "-loglevel error -xerror -y -f image2pipe -codec:v ppm";
/// What every player takes, tagged so that none has to guess the colours.
const OUTPUT: &str = "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 \
                      -color_trc iec61966-2-1 -crf 18 -movflags +faststart -f mp4";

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
        command.args(INPUT.split(' ')).args(["-framerate", &frame_rate.to_string(), "-i", "pipe:0"]);
        command.args(OUTPUT.split(' ')).arg(file);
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
    complaints: Option<JoinHandle<String>>,
}

impl Ffmpeg {
    fn spawn(mut command: Command) -> Result<Self, Cause> {
        let ((stdin, input), (mut complaints, stderr)) = (io::pipe()?, io::pipe()?);
        let mut unfinished = Unfinished::lock_to_add()?;
        let process = command.stdin(stdin).stdout(Stdio::null()).stderr(stderr).spawn().map_err(|error| {
            if error.kind() == ErrorKind::NotFound { Cause::FfmpegMissing } else { Cause::Ffmpeg(error.to_string()) }
        })?;
        let id = process.id();
        unfinished.encoders.push(process);
        let complaints = thread::spawn(move || {
            let mut bytes = Vec::new();
            complaints.read_to_end(&mut bytes).ok();
            String::from_utf8_lossy(&bytes).into_owned()
        });
        Ok(Self { id, input: Some(input), complaints: Some(complaints) })
    }

    fn send(&mut self, bytes: &[u8]) -> Result<(), Cause> {
        if self.input.as_mut().is_some_and(|input| input.write_all(bytes).is_ok()) {
            return Ok(());
        }
        // Its own words say more than "broken pipe".
        self.wait().and(Err(Cause::Ffmpeg("it stopped taking frames".into())))
    }

    fn wait(&mut self) -> Result<(), Cause> {
        self.input = None;
        // The pipe closes when ffmpeg ends. Until then it stays where an interruption can find it.
        let complaints = self.complaints.take().and_then(|thread| thread.join().ok()).unwrap_or_default();
        let mut process = Unfinished::take_encoder(self.id).ok_or(Cause::Ffmpeg("it was stopped".into()))?;
        let status = process.wait()?;
        // Some versions report a full disk and still exit with success.
        match complaints.lines().find(|line| !status.success() || line.contains("Error")) {
            Some(line) => Err(Cause::Ffmpeg(line.trim().into())),
            None if status.success() => Ok(()),
            None => Err(Cause::Ffmpeg(status.to_string())),
        }
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        if let Some(process) = Unfinished::take_encoder(self.id) {
            unfinished::stop(process);
        }
    }
}
