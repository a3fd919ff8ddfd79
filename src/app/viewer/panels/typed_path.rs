//! Reads a path that was typed or pasted into a dialog.

use std::path::{PathBuf, is_separator};

/// As a shell would take it: without quotes round it, and with `~` for the home folder. A file manager
/// copies a file as a URI.
pub fn parse_path(text: &str) -> PathBuf {
    let text = text.trim();
    let unquoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    let text = unquoted.unwrap_or(text);
    if let Some(location) = text.strip_prefix("file://") {
        return path_in_uri(location, cfg!(windows)).into();
    }
    let below_home = text.strip_prefix('~').and_then(|rest| rest.strip_prefix(is_separator));
    match (below_home, std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}

/// `location` is what follows `file://`. On Windows it starts with a slash and a drive, or with a server's name.
fn path_in_uri(location: &str, is_windows: bool) -> String {
    let location = location.strip_prefix("localhost").filter(|path| path.starts_with('/')).unwrap_or(location);
    let path = percent_encoding::percent_decode_str(location).decode_utf8_lossy();
    match path.as_bytes() {
        [b'/', _, b':', ..] if is_windows => path[1..].into(),
        [b'/', ..] | [_, b':', ..] => path.into(),
        _ if is_windows => format!("//{path}"),
        _ => path.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_uri_gives_the_path_that_each_system_has() {
        for (location, is_windows, path) in [
            ("/home/a%20b.glb", false, "/home/a b.glb"),
            ("localhost/home/a.glb", false, "/home/a.glb"),
            ("/C:/a.glb", false, "/C:/a.glb"),
            ("/C:/a%20b.glb", true, "C:/a b.glb"),
            ("/c%3A/a.glb", true, "c:/a.glb"),
            ("server/share/a.glb", true, "//server/share/a.glb"),
        ] {
            assert_eq!(path_in_uri(location, is_windows), path);
        }
    }

    #[test]
    fn only_a_pair_of_quotes_is_taken_off() {
        for (text, path) in [(" \"a b.glb\"\n", "a b.glb"), ("'a.glb'", "a.glb"), ("'90s/a.glb", "'90s/a.glb")] {
            assert_eq!(parse_path(text), PathBuf::from(path));
        }
    }
}
