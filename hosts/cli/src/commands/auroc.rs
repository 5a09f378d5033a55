//! The area under the ROC curve.

/// The chance that a sample marked `true` has a higher score than one marked `false`, counting a
/// tie as a half. There is none unless both kinds occur.
pub fn auroc(mut scored: Vec<(f64, bool)>) -> Option<f64> {
    scored.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut wins, mut below) = (0.0, 0.0);
    for tied in scored.chunk_by(|a, b| a.0 == b.0) {
        let marked = tied.iter().filter(|sample| sample.1).count() as f64;
        let others = tied.len() as f64 - marked;
        wins += marked * (below + others / 2.0);
        below += others;
    }
    let pairs = below * (scored.len() as f64 - below);
    (pairs > 0.0).then(|| wins / pairs)
}
