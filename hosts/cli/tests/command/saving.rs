//! Saving keeps links, owners and protections, and the exit status says whether a file changed.
#![cfg(unix)]

use crate::support::Desk;
use serde_json::json;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

#[test]
fn a_link_to_a_file_that_does_not_exist_yet_stays_a_link() {
    let desk = Desk::new();
    fs::create_dir(desk.path("store")).unwrap();
    for (link, words) in [("model", "train pets.csv model"), ("gallery", "enrol gallery pets.csv")]
    {
        symlink(format!("store/{link}.link"), desk.path(link)).unwrap();
        symlink(link, desk.path(&format!("store/{link}.link"))).unwrap();
        desk.run(words);
        assert!(desk.path(link).is_symlink() && desk.path("store").join(link).is_file());
    }
    symlink("absent/model", desk.path("lost")).unwrap();
    desk.refuses("train pets.csv lost", &["no such folder"]);
    symlink("loop", desk.path("loop")).unwrap();
    desk.refuses("train pets.csv loop", &["cannot write loop"]);
}

#[test]
fn a_gallery_keeps_its_owner_and_its_mode() {
    let desk = Desk::new();
    desk.run("enrol gallery pets.csv");
    // Only root may give a file away. For anyone else, the owner stays the tester.
    _ = chown(desk.path("gallery"), Some(1234), Some(5678));
    fs::set_permissions(desk.path("gallery"), Permissions::from_mode(0o640)).unwrap();
    let facts =
        || fs::metadata(desk.path("gallery")).map(|m| (m.uid(), m.gid(), m.mode())).unwrap();
    let before = facts();
    desk.run("forget gallery cat");
    assert_eq!(facts(), before);
    fs::hard_link(desk.path("gallery"), desk.path("twin")).unwrap();
    desk.warns("forget gallery dog", &["hard links"]);
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let desk = Desk::new();
    desk.run("enrol gallery pets.csv");
    desk.run("train gallery model");
    let before = desk.get("gallery");
    for name in ["gallery", "model"] {
        fs::set_permissions(desk.path(name), Permissions::from_mode(0o444)).unwrap();
    }
    desk.refuses("train gallery model", &["model", "read-only"]);
    desk.refuses("enrol gallery pets.csv", &["gallery", "read-only"]);
    assert!(desk.get("gallery") == before);
}

#[test]
fn what_cannot_be_written_is_refused_before_any_work() {
    let desk = Desk::new();
    desk.refuses("train absent.csv new/", &["folder"]);

    fs::create_dir(desk.path("shut")).unwrap();
    fs::set_permissions(desk.path("shut"), Permissions::from_mode(0o555)).unwrap();
    // Root may write there all the same.
    if File::create(desk.path("shut/probe")).is_err() {
        desk.refuses("train absent.csv shut/model", &["cannot write shut/model"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_change_that_cannot_be_reported_still_succeeds() {
    let desk = Desk::new();
    for words in ["enrol gallery pets.csv", "forget gallery cat", "train gallery model"] {
        let output =
            desk.command(words).stdout(File::create("/dev/full").unwrap()).output().unwrap();
        assert!(output.status.success() && !output.stderr.is_empty(), "{words}: {output:?}");
    }
    assert_eq!(desk.json("info gallery")["weights"], json!([4.0, 4.0]));
}

#[test]
fn copies_left_by_killed_runs_are_deleted() {
    let desk = Desk::new();
    desk.run("enrol gallery pets.csv");
    let copy = desk.get("gallery");
    let (stale, kept) = ([".dpl-a1B2c3.tmp"], [".dpl-x7Yq0z", ".dpl-InUse1.tmp"]);
    stale.iter().chain(&kept).for_each(|name| desk.put(name, &copy));
    desk.put(".dpl-Notes1.tmp", "These notes are the user's own, and no copy of a gallery.");
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30);
    File::create(desk.path(".dpl-Empty1.tmp")).unwrap().set_modified(long_ago).unwrap();
    let in_use = File::open(desk.path(kept[1])).unwrap();
    in_use.lock().unwrap();
    desk.run("forget gallery cat");
    assert!(!stale.iter().chain(&[".dpl-Empty1.tmp"]).any(|name| desk.path(name).exists()));
    assert!(kept.iter().chain(&[".dpl-Notes1.tmp"]).all(|name| desk.path(name).exists()));
}

#[test]
fn a_gallery_whose_header_length_spells_another_format_stays_usable() {
    let desk = Desk::new();
    desk.run("enrol gallery pets.csv");
    let mut gallery = dpl::Statistics::load(desk.path("gallery")).unwrap();
    // A header of 2,648 bytes makes the file begin as R's data does.
    let wanted = b"X\n\0\0\0";
    let padded = (1..2648).find_map(|len| {
        gallery.set_metadata("note", &"x".repeat(len)).unwrap();
        Some(gallery.to_bytes().unwrap()).filter(|bytes| bytes.starts_with(wanted))
    });
    desk.put("gallery", padded.unwrap());
    desk.run("train gallery model");
    desk.run("enrol gallery pets.csv");
}
