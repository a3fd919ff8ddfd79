//! Text for error messages and terminals.

use std::io;

/// The most names that an error lists.
pub(crate) const MAX_LISTED: usize = 200;

/// Each name in quotes, with commas between them; "none" if there are none.
pub(crate) fn quoted_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let mut quoted: Vec<String> = names.by_ref().take(MAX_LISTED).map(|name| format!("{:?}", name.as_ref())).collect();
    if names.next().is_some() {
        quoted.push("and more".into());
    }
    if quoted.is_empty() { "none".into() } else { quoted.join(", ") }
}

/// The text with control characters spelled out, so that it stays one line and cannot drive a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_control(character) { shown.extend(character.escape_debug()) } else { shown.push(character) }
    }
    shown
}

/// The number that `value` prints as. Widened as it is, 0.1 would go into JSON as 0.10000000149011612.
pub(crate) fn json_number(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

/// A C0 or C1 control, a line or paragraph separator, or a control of bidirectional text.
pub(crate) fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The error as the end of a sentence: it starts in lower case, and has no error number or full stop.
pub(crate) fn describe_io(error: &io::Error) -> String {
    let mut message = match error.raw_os_error() {
        Some(code) => errno::Errno(code).to_string().trim_end().trim_end_matches('.').to_owned(),
        None => error.to_string(),
    };
    if let Some(initial) = message.get_mut(..1) {
        initial.make_ascii_lowercase();
    }
    message
}
