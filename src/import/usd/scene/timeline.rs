//! The time codes that a clip plays, and their seconds.

#[derive(Clone, Copy)]
pub(super) struct Timeline {
    pub start: f64,
    /// None to end at the last sample.
    pub end: Option<f64>,
    pub codes_per_second: f64,
}

impl Timeline {
    pub fn seconds(&self, time: f64) -> f32 {
        ((time - self.start) / self.codes_per_second) as f32
    }

    pub fn time_code(&self, seconds: f32) -> f64 {
        self.start + f64::from(seconds) * self.codes_per_second
    }

    /// The time code of the key that ends a motion, which jumps at `time`.
    pub fn just_before(&self, time: f64) -> f64 {
        const JUMP_SECONDS: f64 = 1e-4;
        time - JUMP_SECONDS * self.codes_per_second
    }

    pub fn duration(&self) -> Option<f32> {
        self.end.map(|end| self.seconds(end))
    }

    /// The time codes at which tracks of these samples need keys: in order, in range, and at least one.
    pub fn key_times(&self, sample_times: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let in_range = |time: f64| time.max(self.start).min(self.end.unwrap_or(f64::MAX));
        let mut times: Vec<f64> = sample_times.into_iter().map(in_range).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        if times.is_empty() { vec![self.start] } else { times }
    }
}
