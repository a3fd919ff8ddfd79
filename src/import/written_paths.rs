//! Paths as model files write them: with either kind of slash, as URLs, and from any system.

use percent_encoding::percent_decode_str;

/// The path with forward slashes: as it stands, and with its percent signs decoded.
pub(super) fn spellings(written: &str) -> Vec<String> {
    let path = without_file_scheme(written.trim());
    let mut spellings = vec![path.replace('\\', "/"), percent_decode_str(path).decode_utf8_lossy().replace('\\', "/")];
    spellings.dedup();
    spellings
}

fn without_file_scheme(url: &str) -> &str {
    let Some(path) = url.strip_prefix("file://") else { return url };
    match path.as_bytes() {
        [b'/', drive, b':', ..] if drive.is_ascii_alphabetic() => &path[1..],
        _ => path,
    }
}

/// Whether it begins with a slash, a drive or a scheme.
pub(super) fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.split(['/', '\\']).next().is_some_and(|first| first.ends_with(':'))
}

/// `written` from the folder of the file `anchor`, with forward slashes and as few `..` as can be.
pub(super) fn join(anchor: &str, written: &str) -> String {
    let written = written.replace('\\', "/");
    if is_absolute(&written) {
        return written;
    }
    let mut parts: Vec<&str> = anchor.split('/').collect();
    parts.pop();
    for part in written.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| !["", ".."].contains(last)) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_url_gives_a_path_that_its_own_system_opens() {
        assert_eq!(spellings("file:///C:/my%20art/skin.png"), ["C:/my%20art/skin.png", "C:/my art/skin.png"]);
        assert_eq!(spellings("file:///home/skin.png"), ["/home/skin.png"]);
    }
}
