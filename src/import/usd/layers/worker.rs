//! Runs `openusd` on a thread of its own, while the caller's thread reads files for it.
//!
//! `openusd` recurses deeply, and its resolver cannot borrow a [`Source`].

use std::sync::mpsc;
use std::thread;

use crate::import::file_finder::Found;
use crate::import::{ReadError, Source};
use crate::model::raw::{ImageData, RawImage};

const STACK_BYTES: usize = 64 << 20;

type Request = Box<dyn FnOnce(&Source) + Send>;

/// The worker's way to the files beside the source.
pub(in crate::import::usd) struct Neighbours(mpsc::Sender<Request>);

pub(in crate::import::usd) fn on_worker<T: Send>(
    source: &Source,
    work: impl FnOnce(Neighbours) -> Result<T, ReadError> + Send,
) -> Result<T, ReadError> {
    let (sender, requests) = mpsc::channel::<Request>();
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("usd".into()).stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, || work(Neighbours(sender)))?;
        requests.into_iter().for_each(|request| request(source));
        worker.join().map_err(|_| "the USD library failed on it, so it is most likely damaged")?
    })
}

impl Neighbours {
    pub(super) fn find(&self, name: &str) -> Option<Found> {
        self.call(name, |source, name| source.find_neighbour(name))
    }

    pub(super) fn read(&self, name: &str) -> Result<Vec<u8>, ReadError> {
        self.call(name, |source, name| source.read_neighbour(name))
    }

    /// The image stays external if it is not found.
    pub(super) fn read_image(&self, name: &str) -> RawImage {
        self.call(name, |source, name| {
            let mut image = RawImage { name: name.into(), data: ImageData::External };
            source.read_images(std::slice::from_mut(&mut image));
            image
        })
    }

    fn call<T: Send + 'static>(&self, name: &str, task: fn(&Source, &str) -> T) -> T {
        let (sender, reply) = mpsc::channel();
        let name = name.to_owned();
        let request: Request = Box::new(move |source| drop(sender.send(task(source, &name))));
        self.0.send(request).ok().and_then(|()| reply.recv().ok()).expect("the caller serves until the worker ends")
    }
}
