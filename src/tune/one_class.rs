//! Training with no labels. Nothing can score a model of one class, so rules stand in for every
//! choice.

use crate::error::{Error, Result};
use crate::model::{Model, Room, Warning};
use crate::options::Options;
use crate::settings::{Asked, Kernel};

/// The RBF kernel's width, and γ/τ.
const WIDTH: f64 = 2.0;
const RIDGE: f64 = 0.01;
/// The limit on landmarks. One class keeps at most 50 directions by default, which this many place
/// well, and training takes time in their cube.
const LANDMARKS: usize = 1000;

/// The options, with the settings of one class in place of those that are unset.
pub fn options(given: &Options) -> Result<Box<Options>> {
    let mut options = Box::new(given.clone());
    let asked = &mut options.model;
    if asked.balanced() || asked.recall.is_some() || asked.rare_offset.is_some_and(|o| o != 0.0) {
        return Err(Error::Unsupported(
            "balanced, boost_rare, rare_offset and recall weigh one class against another, so they need labels",
        ));
    }
    asked.gamma.get_or_insert(RIDGE * given.model.settings(0).tau);
    asked.map.standardize.get_or_insert(true);
    if *asked.map.kernel.get_or_insert(Kernel::Rbf) == Kernel::Rbf {
        asked.map.width.get_or_insert(WIDTH);
    }
    if asked.map.kernel() != Kernel::Linear {
        asked.map.landmarks.get_or_insert(LANDMARKS);
    }
    options.plan.calibrate.get_or_insert(true);
    Ok(options)
}

/// The model that shares a size budget between codes and landmarks, and its settings. The codes are
/// directions within the landmarks' span, so neither is of use without the other: it keeps as many
/// codes as leave room for twice that number of landmarks. Fewer landmarks are made afresh, unless
/// they were `given`.
pub fn within(
    room: &Room,
    asked: &Asked,
    (atoms, given): (usize, bool),
    train: impl Fn(&Asked) -> Result<Model>,
) -> Result<(Model, Asked)> {
    let (mut bits, rank) = (room.precisions()[0], asked.rank.filter(|&rank| rank > 0));
    loop {
        let sizes = (1..=atoms.min(rank.unwrap_or(atoms))).rev();
        let best = sizes
            .filter_map(|codes| room.with_most_landmarks(codes, bits))
            .find(|kept| rank.is_some() || kept.landmarks >= room.landmarks.min(2 * kept.codes));
        let mut sized = *asked;
        if let Some(kept) = best.filter(|_| room.landmarks > 0) {
            sized.rank = Some(kept.codes);
            if !given && kept.landmarks < room.landmarks {
                sized.map.landmarks = Some(kept.landmarks);
            }
        }
        let mut model = train(&sized)?;
        // If rounding was not safe, training took more bits and cut the landmarks short. The budget
        // is then shared out again at that precision.
        let cut_short = model.report.warnings().any(|own| own == Warning::SmallBudget);
        if !cut_short || model.bits() <= bits {
            // That warning is about accuracy, which there are no labels to measure.
            model.report.revise(|own| own == Warning::SmallBudget, None);
            return Ok((model, sized));
        }
        bits = model.bits();
    }
}
