//! Models of formats 1 to 3, converted as they load so that they give the same answers.

use crate::container::Parsed;
use dpl_eval::{old::least_typicality, views::BLANK};

/// Converts what a file holds of a calibration. `searched` is the temperature of its search.
pub fn convert_calibration(
    file: &Parsed,
    (temperature, searched): (&mut Option<f64>, Option<f64>),
    typicalities: &mut [f32],
) {
    // In format 1 only a search had a temperature.
    if file.version == 1 {
        *temperature = searched;
    }
    // Where every negative typicality counted as 0, a sample ranked above all the held-out zeros.
    // It still does if those take the least value that is not a blank's.
    if least_typicality(file.version, typicalities.iter().copied()) == 0.0 {
        let zeros = typicalities.iter_mut().filter(|kept| **kept == 0.0);
        zeros.for_each(|kept| *kept = BLANK.next_up());
    }
}
