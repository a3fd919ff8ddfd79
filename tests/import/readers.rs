//! A reader added by a library user.

use rigview::animation::Node;
use rigview::import::{Importer, ReadError, Reader, Source};
use rigview::model::raw::RawModel;

use crate::support::*;

/// The file names a second one, which has a joint on each line, each the child of the one before.
struct Chain;

impl Reader for Chain {
    fn extensions(&self) -> &[&str] {
        &["chain", "fbx"]
    }

    fn read(&self, source: &Source) -> Result<RawModel, ReadError> {
        let names = String::from_utf8(source.read_neighbour(&source.text())?)?;
        let node =
            |(index, name): (usize, &str)| Node { name: name.into(), parent: index.checked_sub(1), ..Node::default() };
        Ok(RawModel { nodes: names.lines().enumerate().map(node).collect(), ..RawModel::default() })
    }
}

#[test]
fn it_reads_its_own_format_and_overrides_a_built_in_one() {
    let (scratch, importer) = (Scratch::new(), Importer::default().with_reader(Chain));
    let joints = scratch.write("joints.txt", "hip\nknee\nankle");
    for name in ["leg.CHAIN", "leg.fbx"] {
        let path = scratch.write(name, "\u{feff}joints.txt");
        let loaded = importer.load_all(std::slice::from_ref(&path), &[]).unwrap().remove(0);
        assert_eq!(loaded.model.skeleton().levels().len(), 3);
        assert_eq!(loaded.files, [path, joints.clone()]);
    }
    assert_refused(importer.load(scratch.write("arm.chain", "gone.txt")), "arm.chain: it needs gone.txt");
}

/// Fails with what its source holds.
struct Echo;

impl Reader for Echo {
    fn extensions(&self) -> &[&str] {
        &["echo"]
    }

    fn read(&self, source: &Source) -> Result<RawModel, ReadError> {
        Err(format!("raw {:?}, bytes {:?}", source.raw_bytes(), source.bytes()).into())
    }
}

#[test]
fn text_with_a_bom_is_decoded_and_binary_data_is_not() {
    let binary: [&[u8]; 3] = [b"\xff\xfe\x01\0\x02\0", b"\xfe\xff\xd8\0AB", b"\xef\xbb\xbf\0\x01\x02"];
    let text: [&[u8]; 3] = [b"\xef\xbb\xbf\xc3\xa9\n", b"\xff\xfe\xe9\0\n\0", b"\xfe\xff\0\xe9\0\n"];
    let cases = binary.map(|raw| (raw, raw)).into_iter().chain(text.map(|raw| (raw, "é\n".as_bytes())));
    for (raw, bytes) in cases {
        let result = Importer::default().with_reader(Echo).load_bytes("a.echo", raw);
        assert_refused(result, &format!("raw {raw:?}, bytes {bytes:?}"));
    }
}
