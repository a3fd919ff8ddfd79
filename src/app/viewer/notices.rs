//! The one-line message that the viewer shows over the scene.

use std::time::{Duration, Instant};

use crate::app::terminal;

/// Why an action was not carried out, in words for the user.
#[derive(Clone, Copy, Debug)]
pub struct Refusal(pub &'static str);

impl Refusal {
    pub const BUSY: Self = Self("wait for the current task to finish");
}

pub struct Notice {
    pub text: String,
    /// None for an error, which stays until it is dismissed or replaced.
    pub expires: Option<Instant>,
}

impl Notice {
    pub fn is_error(&self) -> bool {
        self.expires.is_none()
    }
}

/// Holds the latest notice.
#[derive(Default)]
pub struct Notices(Option<Notice>);

impl Notices {
    pub fn info(&mut self, text: impl ToString) {
        let text = text.to_string();
        let time_to_read = Duration::from_millis(1500 + 40 * text.len() as u64);
        self.0 = Some(Notice { text, expires: Some(Instant::now() + time_to_read) });
    }

    /// Also goes to the terminal.
    pub fn error(&mut self, text: impl ToString) {
        let text = text.to_string();
        terminal::warn(&text);
        self.0 = Some(Notice { text, expires: None });
    }

    pub fn current(&self) -> Option<&Notice> {
        self.0.as_ref().filter(|notice| notice.expires.is_none_or(|expires| Instant::now() < expires))
    }

    /// A frame that stalls, as one that compiles shaders does, must not use up the time to read.
    pub fn allow_for_frame(&mut self, drawing: Duration) {
        if let Some(Notice { expires: Some(expires), .. }) = &mut self.0 {
            *expires += drawing.saturating_sub(Duration::from_millis(250));
        }
    }

    pub fn dismiss(&mut self) {
        self.0 = None;
    }
}
