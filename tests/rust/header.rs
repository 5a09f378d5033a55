#[test]
fn the_committed_header_is_current() {
    let generated = include_str!(concat!(env!("OUT_DIR"), "/dpl.h"));
    assert!(
        include_str!("../../include/dpl.h") == generated,
        "include/dpl.h is stale: run `make header`"
    );
}
