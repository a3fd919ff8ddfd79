//! When a node is shown and hidden, at rest and through each clip.

/// The times at which something is shown or hidden, and which. The first is at time 0, and each changes the last.
pub(super) type Switches = Vec<(f32, bool)>;

/// When one node is visible.
#[derive(Clone, PartialEq)]
pub(super) struct Visibility {
    pub at_rest: bool,
    /// For each clip.
    pub clips: Vec<Switches>,
}

impl Visibility {
    pub fn is_always(&self, shown: bool) -> bool {
        self.at_rest == shown && self.clips.iter().flatten().all(|switch| switch.1 == shown)
    }

    pub fn constant(shown: bool, clips: usize) -> Self {
        Self { at_rest: shown, clips: vec![vec![(0.0, shown)]; clips] }
    }

    pub fn and(&self, other: &Self) -> Self {
        let both = |(a, b): (&Switches, &Switches)| {
            let mut times: Vec<f32> = a.iter().chain(b).map(|switch| switch.0).collect();
            times.sort_by(f32::total_cmp);
            only_changes(times.into_iter().map(|time| (time, is_shown(a, time) && is_shown(b, time))).collect())
        };
        Self { at_rest: self.at_rest && other.at_rest, clips: self.clips.iter().zip(&other.clips).map(both).collect() }
    }
}

pub(super) fn is_shown(switches: &Switches, time: f32) -> bool {
    switches[switches.partition_point(|switch| switch.0 <= time).saturating_sub(1)].1
}

pub(super) fn only_changes(mut switches: Switches) -> Switches {
    switches.dedup_by_key(|switch| switch.1);
    switches
}
