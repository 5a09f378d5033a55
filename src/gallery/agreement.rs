//! Settings must not contradict a stream's feature map, which is fixed.

use crate::data::FeatureMap;
use crate::error::{Error, Result};
use crate::settings::{Bias, Mapping};

pub fn check_agreement(asked: &Mapping, map: &FeatureMap) -> Result<()> {
    let held = map.mapping();
    let automatic = asked.bias == Some(Bias::Auto) && held.bias != Some(Bias::None);
    same("fill_missing", asked.fill_missing, held.fill_missing)?;
    same("standardize", asked.standardize, held.standardize)?;
    same("bias", asked.bias, held.bias.filter(|_| !automatic))?;
    same("normalize", asked.normalize, held.normalize)?;
    same("kernel", asked.kernel, held.kernel)?;
    same("width", asked.width, held.width)?;
    same("degree", asked.degree, held.degree)?;
    same("samples_per_landmark", asked.samples_per_landmark, held.samples_per_landmark)
}

fn same<T: PartialEq + std::fmt::Debug>(
    name: &'static str,
    asked: Option<T>,
    held: Option<T>,
) -> Result<()> {
    match (asked, held) {
        (Some(asked), Some(held)) if asked != held => {
            Err(Error::setting(name, asked, format!("{held:?}, as in the stream")))
        }
        _ => Ok(()),
    }
}
