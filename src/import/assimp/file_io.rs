//! Serves Assimp's requests for files from a [`Source`].
//!
//! That way it is spared byte-order marks, paths that are not UTF-8 and other letter case, and we
//! learn which files it used.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::io::Cursor;
use std::ptr;

use russimp_ng::sys::*;

use super::{damage, memory_limit, workarounds};
use crate::import::{Source, text};
use crate::model::{Code, Finding, Place};
use crate::paths;

/// The files that one import can open.
pub(super) struct Files<'a> {
    source: &'a Source<'a>,
    main_name: String,
    /// One for each file that is there, and was kept from Assimp because it is damaged.
    findings: RefCell<Vec<Finding>>,
}

/// What an `aiFile` handed to Assimp really is.
#[repr(C)]
struct OpenFile<'a> {
    callbacks: aiFile,
    contents: Cursor<Cow<'a, [u8]>>,
}

impl<'a> Files<'a> {
    pub fn new(source: &'a Source<'a>) -> Self {
        let stem = source.path().file_stem().unwrap_or_default().to_string_lossy();
        Self { source, main_name: format!("{stem}.{}", source.extension()), findings: RefCell::default() }
    }

    /// What Assimp is to call the model's own file.
    pub fn main_name(&self) -> &str {
        &self.main_name
    }

    /// They point at `self`, and must not be called once it has moved or gone.
    pub fn callbacks(&self) -> aiFileIO {
        aiFileIO { OpenProc: Some(open), CloseProc: Some(close), UserData: ptr::from_ref(self).cast_mut().cast() }
    }

    fn contents(&self, name: &str) -> Option<Cow<'a, [u8]>> {
        let bytes = if name == self.main_name { self.source.raw_bytes().into() } else { self.neighbour(name)?.into() };
        Some(workarounds::apply(&paths::extension(name), bytes))
    }

    pub fn into_findings(self) -> Vec<Finding> {
        self.findings.into_inner()
    }

    /// Assimp also asks for files that are optional, so one that is not there is no fault.
    fn neighbour(&self, name: &str) -> Option<Vec<u8>> {
        // It may ask for one file under both spellings.
        let name = name.trim_start_matches("./").trim_start_matches(".\\");
        self.source.find_neighbour(name)?;
        let read = self.source.read_neighbour(name).and_then(|bytes| {
            let decoded = text::decode_bom(&bytes);
            let checked = damage::check(&paths::extension(name), decoded.as_deref().unwrap_or(&bytes));
            checked.map(|()| bytes).map_err(|why| format!("it needs {name}: {why}").into())
        });
        memory_limit::update(self.source);
        read.inspect_err(|why| {
            let finding = Finding::new(Code::MissingFile, Place::default(), why.to_string());
            let mut findings = self.findings.borrow_mut();
            if !findings.contains(&finding) {
                findings.push(finding);
            }
        })
        .ok()
    }
}

unsafe extern "C" fn open(io: *mut aiFileIO, name: *const c_char, _mode: *const c_char) -> *mut aiFile {
    // SAFETY: Assimp passes a C string, and the struct that `Files::callbacks` made.
    let (files, name) = unsafe { (&*(*io).UserData.cast::<Files>(), CStr::from_ptr(name)) };
    let Some(contents) = files.contents(&name.to_string_lossy()) else { return ptr::null_mut() };
    let callbacks = aiFile {
        ReadProc: Some(read),
        WriteProc: None,
        TellProc: Some(tell),
        FileSizeProc: Some(size),
        SeekProc: Some(seek),
        FlushProc: None,
        UserData: ptr::null_mut(),
    };
    Box::into_raw(Box::new(OpenFile { callbacks, contents: Cursor::new(contents) })).cast()
}

unsafe extern "C" fn close(_io: *mut aiFileIO, file: *mut aiFile) {
    // SAFETY: Assimp closes each file that `open` boxed, once.
    drop(unsafe { Box::from_raw(file.cast::<OpenFile>()) });
}

/// # Safety
///
/// `file` must come from [`open`] and not be closed yet, as holds in each of its own callbacks.
unsafe fn contents<'a>(file: *mut aiFile) -> &'a mut Cursor<Cow<'a, [u8]>> {
    // SAFETY: `callbacks` is the first field of an `OpenFile`, and Assimp reads on one thread.
    unsafe { &mut (*file.cast::<OpenFile>()).contents }
}

unsafe extern "C" fn read(file: *mut aiFile, out: *mut c_char, item_size: usize, items: usize) -> usize {
    // SAFETY: this is one of the file's callbacks.
    let contents = unsafe { contents(file) };
    let start = contents.position() as usize;
    let rest = &contents.get_ref()[start..];
    let length = rest.len().min(item_size.saturating_mul(items));
    if length == 0 {
        return 0;
    }
    // SAFETY: as for `fread`, `out` has room for the items asked for.
    unsafe { ptr::copy_nonoverlapping(rest.as_ptr(), out.cast(), length) };
    contents.set_position((start + length) as u64);
    length / item_size
}

unsafe extern "C" fn tell(file: *mut aiFile) -> usize {
    // SAFETY: this is one of the file's callbacks.
    unsafe { contents(file) }.position() as usize
}

unsafe extern "C" fn size(file: *mut aiFile) -> usize {
    // SAFETY: this is one of the file's callbacks.
    unsafe { contents(file) }.get_ref().len()
}

unsafe extern "C" fn seek(file: *mut aiFile, offset: usize, origin: aiOrigin) -> aiReturn {
    // SAFETY: this is one of the file's callbacks.
    let contents = unsafe { contents(file) };
    let length = contents.get_ref().len();
    // A step back comes as an offset that has wrapped round.
    let position = offset.wrapping_add(match origin {
        _ if origin == aiOrigin_aiOrigin_CUR => contents.position() as usize,
        _ if origin == aiOrigin_aiOrigin_END => length,
        _ => 0,
    });
    if position > length {
        return aiReturn_aiReturn_FAILURE;
    }
    contents.set_position(position as u64);
    aiReturn_aiReturn_SUCCESS
}
