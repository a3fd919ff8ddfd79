//! Frames in flight, and how long each pass of one took on the device.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use ash::vk;

use super::draw_splitter::{DrawSplitter, timestamp_pool};
use super::owned::Owned;
use super::{Commands, Device, Result};

/// The host fills one frame while the device draws the other.
pub const FRAMES_IN_FLIGHT: usize = 2;
const MAX_TIMESTAMPS: u32 = 16;

pub struct Frame {
    pub commands: Commands,
    pub splitter: DrawSplitter,
    /// Which copy of each per-frame resource is this frame's.
    pub index: usize,
    /// None on a queue without timestamps.
    timestamps: Option<Owned<vk::QueryPool>>,
    /// The pass that ends at each timestamp.
    passes: RefCell<Vec<&'static str>>,
}

impl Frame {
    fn new(device: &Arc<Device>, index: usize) -> Result<Self> {
        Ok(Self {
            commands: Commands::new(device)?,
            splitter: DrawSplitter::new(device)?,
            index,
            timestamps: timestamp_pool(device, MAX_TIMESTAMPS)?,
            passes: RefCell::default(),
        })
    }

    /// Notes that the work since the last mark was the pass called `name`.
    pub fn mark(&self, name: &'static str) {
        let mut passes = self.passes.borrow_mut();
        let Some(pool) = self.timestamps.as_deref().filter(|_| passes.len() < MAX_TIMESTAMPS as usize) else { return };
        let (raw, device) = (self.commands.raw(), &self.commands.device);
        // SAFETY: recording is under way outside a pass, and each query is reset before it is written.
        unsafe {
            if passes.is_empty() {
                device.raw.cmd_reset_query_pool(raw, *pool, 0, MAX_TIMESTAMPS);
            }
            device.raw.cmd_write_timestamp2(raw, vk::PipelineStageFlags2::ALL_COMMANDS, *pool, passes.len() as u32);
        }
        passes.push(name);
    }

    /// Waits for the frame. Its timings, if it was running and has any.
    fn finish(&self) -> Result<Option<Vec<(&'static str, Duration)>>> {
        let ran = self.commands.is_pending();
        self.commands.wait()?;
        let passes = self.passes.take();
        let Some(pool) = self.timestamps.as_deref().filter(|_| ran && passes.len() > 1) else { return Ok(None) };
        let device = &self.commands.device;
        let mut ticks = vec![0u64; passes.len()];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: the frame that wrote these queries has run.
        unsafe { device.raw.get_query_pool_results(*pool, 0, &mut ticks, flags)? };
        let spans = spans(&ticks, device.adapter.timestamp_bits, device.adapter.limits.timestamp_period);
        Ok(spans.map(|spans| passes[1..].iter().copied().zip(spans).collect()))
    }
}

/// The time from each timestamp to the next. None if one goes backwards, as MoltenVK's can.
fn spans(ticks: &[u64], bits: u32, nanoseconds_per_tick: f32) -> Option<Vec<Duration>> {
    let valid_bits = u64::MAX >> (64 - bits);
    let span = |&[start, end]: &[u64; 2]| {
        let elapsed = end.wrapping_sub(start) & valid_bits;
        let nanoseconds = elapsed as f64 * f64::from(nanoseconds_per_tick);
        (elapsed <= valid_bits / 2).then(|| Duration::from_nanos(nanoseconds as u64))
    };
    ticks.array_windows().map(span).collect()
}

pub struct Frames {
    frames: Vec<Frame>,
    current: usize,
    /// Of the latest frame that has finished.
    pub timings: Vec<(&'static str, Duration)>,
}

impl Frames {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let frames = (0..FRAMES_IN_FLIGHT).map(|index| Frame::new(device, index)).collect::<Result<_>>()?;
        Ok(Self { frames, current: 0, timings: Vec::new() })
    }

    /// Waits for the oldest frame, and starts to record it anew.
    pub fn begin(&mut self) -> Result<&Frame> {
        self.current = (self.current + 1) % FRAMES_IN_FLIGHT;
        self.finish()?;
        let frame = &self.frames[self.current];
        frame.commands.begin()?;
        frame.splitter.reset(&frame.commands);
        frame.mark("start");
        Ok(frame)
    }

    /// Waits for the frame last begun.
    pub fn finish(&mut self) -> Result<()> {
        if let Some(timings) = self.frames[self.current].finish()? {
            self.timings = timings;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timestamps_may_wrap_but_not_go_backwards() {
        assert_eq!(spans(&[(1 << 36) - 10, 5, 25], 36, 2.0), Some([30, 40].map(Duration::from_nanos).into()));
        assert_eq!(spans(&[1000, 2000, 0], 64, 1.0), None);
    }
}
