#[test]
fn the_committed_header_is_current() {
    let generated = include_str!(concat!(env!("OUT_DIR"), "/dpl.h"));
    assert!(
        include_str!("../../include/dpl.h") == generated,
        "include/dpl.h is stale: run `make header`"
    );
}

#[test]
fn the_header_has_the_crates_version() {
    let header = include_str!("../../include/dpl.h");
    let parts = header.lines().filter_map(|line| line.strip_prefix("#define DPL_VERSION_"));
    let numbers = Vec::from_iter(parts.map(|part| part.split_once(' ').unwrap().1));
    assert_eq!(numbers.join("."), env!("CARGO_PKG_VERSION"));
}
