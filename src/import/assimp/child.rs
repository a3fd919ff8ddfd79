//! Runs Assimp in a child process, where a crash, a hang or a runaway allocation does no harm.
//!
//! The child's arguments name the file. Its standard input carries the bytes of a file in memory,
//! and then stays open, so that the child can tell when its parent has gone.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitCode, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use memchr::memmem;
use serde::{Deserialize, Serialize};

use super::{convert, memory_limit};
use crate::import::{Cause, ReadError, Source};
use crate::model::limits;
use crate::model::raw::RawAsset;

const FLAG: &str = "--assimp-child";
/// Follows the path, in place of the length of a file in memory, which has no neighbours.
const CONFINE: &str = "--confine";
/// Comes before the reply, since some of Assimp's importers print.
const MARKER: &[u8] = concat!("\0rigview ", env!("CARGO_PKG_VERSION"), " replies\0").as_bytes();
/// Assimp recurses on the depth of a hierarchy.
const STACK_BYTES: usize = 128 << 20;

#[derive(Serialize, Deserialize)]
enum Reply {
    Asset { asset: Box<RawAsset>, files: Vec<OsString> },
    UnknownFormat,
    OutsideFolder(OsString),
    Refused(String),
}

/// Has a child of `program` read the source.
pub(super) fn read(program: &Path, source: &Source) -> Result<RawAsset, ReadError> {
    let output = run(program, source)?;
    let start = memmem::find(&output, MARKER).ok_or("the child process for Assimp gave no reply")? + MARKER.len();
    match postcard::from_bytes(&output[start..]).map_err(|_| "the child process for Assimp gave a garbled reply")? {
        Reply::Asset { asset, files } => {
            files.into_iter().for_each(|file| source.note_read(file.into()));
            Ok(*asset)
        }
        Reply::UnknownFormat => Err(Cause::UnknownFormat.into()),
        Reply::OutsideFolder(path) => Err(Cause::OutsideFolder(path.into()).into()),
        Reply::Refused(why) => Err(why.into()),
    }
}

/// What the child writes, if it ends well and in time.
fn run(program: &Path, source: &Source) -> Result<Vec<u8>, ReadError> {
    let mut command = Command::new(program);
    command.arg(FLAG).arg(source.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let input = if source.is_in_memory() { source.raw_bytes() } else { &[] };
    if source.is_in_memory() {
        command.arg(input.len().to_string());
    } else if source.is_confined() {
        command.arg(CONFINE);
    }
    let mut child = command.spawn().map_err(|error| format!("cannot start {}: {error}", program.display()))?;
    let (mut stdin, mut stdout) = child.stdin.take().zip(child.stdout.take()).ok_or("the child has no pipes")?;
    let timeout = Duration::from_secs(limits::assimp_seconds(source.raw_bytes().len()));

    let (sender, receiver) = mpsc::channel();
    let output = thread::scope(|scope| {
        scope.spawn(|| {
            let mut output = Vec::new();
            let result = stdin.write_all(input).and_then(|()| stdout.read_to_end(&mut output));
            sender.send(result.map(|_| output))
        });
        // Killing the child closes its pipes, which lets the thread end.
        receiver.recv_timeout(timeout).inspect_err(|_| drop(child.kill()))
    });
    let status = child.wait()?;
    match output {
        Err(_) => Err(format!("Assimp did not finish it in {} s", timeout.as_secs()).into()),
        Ok(_) if !status.success() => Err(format!("Assimp crashed on it ({status})").into()),
        Ok(output) => Ok(output?),
    }
}

/// The child's side. None if this process is not one.
pub(in crate::import) fn serve() -> Option<ExitCode> {
    let mut arguments = env::args_os().skip(1);
    let path = PathBuf::from(arguments.next().filter(|first| first == FLAG).and(arguments.next())?);
    let option = arguments.next().unwrap_or_default();
    let (length, confined) = (option.to_str().and_then(|length| length.parse().ok()), option == CONFINE);
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || write_reply(&path, length, confined));
    let succeeded = worker.is_ok_and(|worker| matches!(worker.join(), Ok(Ok(()))));
    Some(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// `length` is that of a file in memory.
fn write_reply(path: &Path, length: Option<usize>, confined: bool) -> Result<(), ReadError> {
    let mut input = vec![0; length.unwrap_or(0)];
    io::stdin().read_exact(&mut input)?;
    thread::spawn(|| {
        // This returns only when the parent's end of the pipe closes.
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(1)
    });

    let source =
        if length.is_some() { Source::in_memory(path, &input) } else { Source::open(path)?.confined(confined) };
    memory_limit::impose(&source);
    let (read, refused) = (convert::read(&source), source.refused());
    let reply = match read {
        Ok(asset) => {
            Reply::Asset { asset: asset.into(), files: source.into_files().into_iter().map(Into::into).collect() }
        }
        Err(error) if matches!(error.downcast_ref(), Some(Cause::UnknownFormat)) => Reply::UnknownFormat,
        Err(error) => Reply::Refused(error.to_string()),
    };
    let reply = refused.map_or(reply, |path| Reply::OutsideFolder(path.into()));
    let mut stdout = io::stdout().lock();
    stdout.write_all(&postcard::to_extend(&reply, MARKER.to_vec())?)?;
    Ok(stdout.flush()?)
}
