//! The offsets that make up for classes of unequal size.

/// Each class's offset (24), for classes of these total weights, or none if they are all 0.
///
/// A small class explains too little of its own new samples, and a large one too much of every
/// sample. So a class's residual grows by `offset` · κ(y, y) for each factor of e in its size. The
/// offsets are shifted so that the least is 0, which keeps the bound (23) true.
pub fn class_offsets(offset: f64, sizes: &[f64]) -> Vec<f64> {
    if offset == 0.0 {
        return Vec::new();
    }
    let raw = sizes.iter().map(|size| offset * size.max(f64::MIN_POSITIVE).ln());
    let least = raw.clone().fold(f64::INFINITY, f64::min);
    let offsets = Vec::from_iter(raw.map(|own| own - least));
    // Equal weights that were added up in different orders differ in their last digits.
    if offsets.iter().all(|&own| own < 1e-9 * offset.abs()) { Vec::new() } else { offsets }
}
