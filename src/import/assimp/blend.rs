//! Looks through the blocks of a Blender file for the kinds of data that Assimp does not read.

use std::collections::BTreeSet;
use std::io::{self, Read};

use flate2::read::GzDecoder;

const ADVICE: &str = "export it from Blender as glTF";
/// The code of a block, and what it holds.
const UNREAD_BLOCKS: [(&[u8; 4], &str); 4] =
    [(b"AR\0\0", "armatures"), (b"AC\0\0", "actions"), (b"IP\0\0", "animation curves"), (b"KE\0\0", "shape keys")];
/// The first version whose materials are always node trees.
const NODE_MATERIALS: &[u8] = b"280";

/// A sentence on what is lost, if anything is.
pub(super) fn losses(bytes: &[u8]) -> Option<String> {
    let (version, codes) = if bytes.starts_with(&[0x1F, 0x8B]) { scan(GzDecoder::new(bytes)) } else { scan(bytes) }?;
    let mut lost: Vec<&str> =
        UNREAD_BLOCKS.iter().filter(|(code, _)| codes.contains(*code)).map(|block| block.1).collect();
    if codes.contains(b"MA\0\0") && version[..] >= *NODE_MATERIALS {
        lost.push("materials' nodes");
    }
    (!lost.is_empty()).then(|| format!("its {} are not read ({ADVICE})", lost.join(", ")))
}

/// Why Assimp cannot open the file, if that is plain from its first bytes.
pub(super) fn refusal(bytes: &[u8]) -> Option<String> {
    let is_zstandard = bytes.starts_with(&[0x28, 0xB5, 0x2F, 0xFD]);
    is_zstandard.then(|| format!("it is compressed by Blender 3.0 or later, which is not supported ({ADVICE})"))
}

/// The file's version, such as "279", and the codes of its blocks.
fn scan(mut file: impl Read) -> Option<([u8; 3], BTreeSet<[u8; 4]>)> {
    let [.., pointer_size, byte_order, major, minor, patch] = take::<12>(&mut file)?;
    // After its code and length, a block's header has an address, a type and a count.
    let rest_of_header = if pointer_size == b'-' { 16 } else { 12 };
    let mut codes = BTreeSet::new();
    while let Some((code, length)) = take(&mut file).zip(take(&mut file)) {
        codes.insert(code);
        let length = if byte_order == b'V' { u32::from_be_bytes(length) } else { u32::from_le_bytes(length) };
        io::copy(&mut file.by_ref().take(rest_of_header + u64::from(length)), &mut io::sink()).ok()?;
    }
    Some(([major, minor, patch], codes))
}

fn take<const N: usize>(file: &mut impl Read) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).ok().map(|()| bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_told_by_their_codes_and_not_by_their_data() {
        let block = |code: &[u8]| [code, &4u32.to_le_bytes(), &[0; 16], b"KE\0\0"].concat();
        let file = |version: &[u8], code: &[u8]| [b"BLENDER-v", version, &block(b"MA\0\0"), &block(code)].concat();
        assert_eq!(losses(&file(b"279", b"ME\0\0")), None);
        assert!(losses(&file(b"279", b"AR\0\0")).unwrap().starts_with("its armatures are not read"));
        assert!(losses(&file(b"293", b"AC\0\0")).unwrap().starts_with("its actions, materials' nodes are not read"));
    }
}
