//! How outputs meet the file system.

use std::fs::{self, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use rigview::export::{self, Cause, Film, GlbOptions};
use rigview::model::Image;

use crate::rigs::arm;
use crate::{listing, picture};

fn dot() -> Image {
    picture(1, 1, |_, _| [9; 4])
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

/// For a test that changes its whole process. True in a new process that runs only that test, after
/// the shell commands of `set_up`; false in the first process, once the second has passed.
fn in_own_process(set_up: &str) -> bool {
    if std::env::var_os("RIGVIEW_TEST_ALONE").is_some() {
        return true;
    }
    let output = Command::new("sh")
        .args(["-c", &format!("{set_up}; exec \"$0\" --exact \"$1\"")])
        .arg(std::env::current_exe().unwrap())
        .arg(std::thread::current().name().unwrap())
        .env("RIGVIEW_TEST_ALONE", "1")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && said.contains("1 passed"), "{said}");
    false
}

#[test]
fn a_new_file_has_ordinary_permissions_and_an_old_one_keeps_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let [ordinary, new] = ["ordinary", "new.png"].map(|name| folder.path().join(name));
    fs::write(&ordinary, "").unwrap();
    export::png(&new, &dot()).unwrap();
    assert_eq!(mode(&new), mode(&ordinary));
    fs::set_permissions(&new, Permissions::from_mode(0o640)).unwrap();
    export::png(&new, &dot()).unwrap();
    assert_eq!(mode(&new), 0o640);
    assert_eq!(listing(folder.path()), ["new.png", "ordinary"]);
}

#[test]
fn a_link_is_followed_and_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("link.png");
    symlink("real.png", &link).unwrap();
    // The first time it leads nowhere yet.
    for _ in 0..2 {
        export::png(&link, &dot()).unwrap();
        assert!(link.is_symlink() && image::open(folder.path().join("real.png")).is_ok());
    }
}

#[test]
fn a_pipe_is_written_to_and_stays_a_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::thread::scope(|scope| {
        scope.spawn(|| export::png(&pipe, &dot()).unwrap());
        assert!(image::load_from_memory(&fs::read(&pipe).unwrap()).is_ok());
    });
    assert!(fs::metadata(&pipe).unwrap().file_type().is_fifo());
}

#[test]
fn an_open_descriptor_is_appended_to() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(file.path(), "log").unwrap();
    export::png(format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&file)), &dot()).unwrap();
    assert!(fs::read(file.path()).unwrap().starts_with(b"log\x89PNG"));
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let name = folder.path().display();
    let message = |path: &Path| export::png(path, &dot()).unwrap_err().to_string();
    assert_eq!(message(folder.path()), format!("cannot write {name}: is a directory"));
    let lost = format!("cannot write {name}/no/a.png: the folder {name}/no does not exist");
    assert_eq!(message(&folder.path().join("no/a.png")), lost);
}

#[test]
fn running_out_of_space_keeps_the_old_file() {
    if !in_own_process("trap '' XFSZ; ulimit -f 4") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("arm.glb");
    fs::write(&path, "old").unwrap();
    assert!(matches!(export::glb(&path, &arm(), GlbOptions::default()).unwrap_err().cause, Cause::Io(_)));
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(listing(folder.path()), ["arm.glb"]);
}

#[test]
fn ffmpeg_running_out_of_space_is_an_error_and_keeps_the_old_file() {
    if !crate::films::has_ffmpeg() || !in_own_process("trap '' XFSZ; ulimit -f 4") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("noise.mp4");
    fs::write(&path, "old").unwrap();
    let mut film = Film::create(&path, 30.0).unwrap();
    let pushed =
        (0..10).try_for_each(|frame| film.push(frame, &picture(64, 64, |_, _| fastrand::u32(..).to_le_bytes())));
    let error = pushed.and_then(|()| film.finish()).unwrap_err();
    assert!(matches!(&error.cause, Cause::Ffmpeg(message) if message.contains("too large")), "{error}");
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(listing(folder.path()), ["noise.mp4"]);
}

#[test]
fn a_missing_ffmpeg_is_named_before_any_frame() {
    if !in_own_process("PATH=/nowhere") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let error = Film::create(folder.path().join("a.mp4"), 30.0).err().unwrap();
    assert!(error.to_string().contains("MP4 needs ffmpeg"), "{error}");
    assert!(listing(folder.path()).is_empty());
}

#[test]
fn an_interruption_leaves_no_file_and_no_encoder() {
    if !in_own_process("true") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let names = ["a.gif", "a.mp4"].into_iter().take(1 + usize::from(crate::films::has_ffmpeg()));
    let mut films: Vec<_> = names.map(|name| Film::create(folder.path().join(name), 30.0).unwrap()).collect();
    films.iter_mut().for_each(|film| film.push(0, &dot()).unwrap());
    assert_eq!(listing(folder.path()).len(), films.len());

    export::discard_unfinished();
    assert!(listing(folder.path()).is_empty());
    assert_eq!(fs::read_to_string("/proc/thread-self/children").unwrap_or_default(), "");
    assert!(films.into_iter().all(|film| film.finish().is_err()));
    assert!(export::png(folder.path().join("late.png"), &dot()).is_err());
    assert!(listing(folder.path()).is_empty());
}
