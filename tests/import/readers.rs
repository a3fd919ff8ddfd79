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
