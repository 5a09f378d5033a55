//! Opening a model: finding its parts in the file's bytes, and checking that they fit together.

use crate::error::{Kind, Result, with_room};
use crate::file::{Element::*, File, Tensor};
use crate::json::Json;
use crate::{landmarks, pairs};
use alloc::vec::Vec;

/// Everything that is known about a model but for the bytes themselves.
pub(crate) struct Parts {
    pub n_features: usize,
    pub n_atoms: usize,
    pub fill: Vec<f64>,
    pub center: Vec<f64>,
    pub factor: Vec<f64>,
    pub bias: f64,
    pub normalize: bool,
    pub origin: Vec<f64>,
    pub landmarks: Option<landmarks::Layout>,
    pub pairs: pairs::Layout,
    pub labels: Tensor,
    pub feature_names: core::ops::Range<usize>,
    pub temperature: Option<f64>,
    pub typicalities: Tensor,
    /// The least typicality of a sample that is not all zeros.
    pub least_typicality: f32,
    pub class_scales: Tensor,
}

impl Parts {
    pub fn read(file: &File) -> Result<Self> {
        Kind::Unsupported.unless(
            file.find("synthesis").is_none(),
            c"this is a full model, and only small ones can be used here: train with a size budget (max_bytes, or --max-bytes), or make a compact copy (dpl_compact, or `dpl compact`)",
        )?;
        let (entry, damaged) = (file.entry(), |message| Kind::Format.because(message));
        let n_features = entry.get("features").parse().filter(|p| (1..usize::MAX).contains(p));
        let bias = entry.get("bias").number().filter(|bias| (0.0..=f64::MAX).contains(bias));
        let ((n_features, bias), normalize) = (n_features.zip(bias))
            .zip(entry.get("normalize").parse())
            .ok_or(damaged(c"damaged file: the bias or the feature count is out of range"))?;
        let len = n_features + usize::from(bias > 0.0);
        let vector =
            |name, len| file.optional(name, F64, len)?.copy(file.bytes, f64::from_le_bytes);

        let kernel = Some(entry.get("kernel")).filter(|kernel| kernel.exists());
        let landmarks =
            kernel.map(|kernel| landmarks::Layout::read(file, kernel, len)).transpose()?;
        let dimension = landmarks.as_ref().map_or(len, |all| all.squared_lengths.len());

        let count = |name| file.find(name).map_or(0, |tensor| tensor.shape[0]);
        let labels = file.tensor("labels", I64, [count("labels"), 0, 0])?;
        let ascending = labels.numbers(file.bytes).iter().map(|label| i64::from_le_bytes(*label));
        let sound = labels.shape[0] >= 1 && ascending.is_sorted_by(|a, b| a < b);
        Kind::Format.unless(sound, c"damaged file: its labels do not ascend")?;
        let pairs = pairs::Layout::read(file, labels.shape[0], dimension)?;

        let typicalities = file.optional("typicalities", F32, count("typicalities"))?;
        let class_scales = file.optional("class_scales", F32, labels.shape[0])?;
        let temperature = entry.get("temperature").number();
        let ascending = typicalities.numbers(file.bytes).iter().map(|x| f32::from_le_bytes(*x));
        let sound = temperature.is_none_or(|t| t > 0.0) && ascending.clone().is_sorted();
        Kind::Format.unless(sound, c"damaged file: its calibration is inconsistent")?;

        // A compact model reports the atoms that it was trained with, unless codes were dropped.
        let setting = |name| entry.get("settings").get(name).parse::<u64>().unwrap_or(0);
        let truncated = setting("rank") > 0 || setting("max_bytes") > 0;
        let codes = file.find("filters").unwrap_or_default().shape[1];
        Ok(Self {
            n_features,
            n_atoms: if truncated { codes } else { setting("atoms") as usize },
            fill: vector("fill", n_features)?,
            center: vector("center", n_features)?,
            factor: vector("factor", n_features)?,
            bias,
            normalize,
            origin: vector("origin", len)?,
            landmarks,
            pairs,
            labels,
            feature_names: file.text("feature_names"),
            temperature,
            least_typicality: crate::old::least_typicality(file.version, ascending),
            class_scales,
            typicalities: temperature.map(|_| typicalities).unwrap_or_default(),
        })
    }
}

/// The labels that have names, each with its name and a zero byte.
pub(crate) fn read_names(file: &File) -> Result<Vec<(i64, Vec<u8>)>> {
    let legend = file.entry().get("legend").text()?;
    let legend = Json::new(&legend);
    let (labels, texts) = (legend.get("labels").items(), legend.get("names").items());
    let count = labels.clone().count();
    let is_table = legend.get("type").exists() && texts.clone().count() == count;
    let mut names = with_room(count)?;
    for (label, text) in labels.zip(texts).filter(|_| is_table) {
        let mut name = text.text()?;
        name.push(0);
        names.extend(label.parse().map(|label| (label, name)));
    }
    Ok(names)
}
