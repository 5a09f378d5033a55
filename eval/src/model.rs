//! A small model, and what it says of one sample.

use crate::error::{Kind, Result, zeroed};
use crate::kernel::MAX_SQUARED_LENGTH;
use crate::open::{Parts, read_names};
use crate::views::{BLANK, familiarity, least_first, scaled_typicality, softmax};
use crate::{Instructions, Landmarks, Pairs, file::File, scaling::Scaling, vector::dot};
use alloc::{borrow::Cow, vec::Vec};
use core::ffi::CStr;

/// A compact or budgeted model. It uses the bytes of its file where they are, with any alignment.
pub struct Model<'a> {
    bytes: Cow<'a, [u8]>,
    parts: Parts,
    names: Vec<(i64, Vec<u8>)>,
    instructions: Instructions,
}

impl<'a> Model<'a> {
    /// Opens the bytes of a file, which may be borrowed or owned.
    pub fn open(bytes: impl Into<Cow<'a, [u8]>>) -> Result<Self> {
        let bytes = bytes.into();
        let file = File::new(&bytes)?;
        file.verify()?;
        let (parts, names) = (Parts::read(&file)?, read_names(&file)?);
        drop(file);
        Ok(Self { bytes, parts, names, instructions: Instructions::best() })
    }

    /// `open` for a caller that has verified the checksum, and keeps the classes' names itself.
    pub fn open_verified(bytes: Cow<'a, [u8]>, instructions: Instructions) -> Result<Self> {
        let parts = Parts::read(&File::new(&bytes)?)?;
        Ok(Self { bytes, parts, names: Vec::new(), instructions })
    }

    /// The same model, classifying with other instructions. Its answers do not change.
    pub fn with_instructions(self, instructions: Instructions) -> Self {
        Self { instructions, ..self }
    }

    /// The bytes of its file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether those bytes are the caller's.
    pub fn is_borrowed(&self) -> bool {
        matches!(self.bytes, Cow::Borrowed(_))
    }

    /// The number of features that a sample has.
    pub fn n_features(&self) -> usize {
        self.parts.n_features
    }

    /// The number of atoms in each class. For a budgeted model, that is the codes that it kept.
    pub fn n_atoms(&self) -> usize {
        self.parts.n_atoms
    }

    /// The labels of the classes, ascending.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = i64> {
        self.parts.labels.numbers(&self.bytes).iter().map(|label| i64::from_le_bytes(*label))
    }

    fn label(&self, class: usize) -> i64 {
        i64::from_le_bytes(self.parts.labels.numbers(&self.bytes)[class])
    }

    /// The name of a class, if it has one.
    pub fn name(&self, label: i64) -> Option<&CStr> {
        let (_, name) = self.names.iter().rfind(|entry| entry.0 == label)?;
        CStr::from_bytes_with_nul(name).ok()
    }

    /// The name of a feature, if the model has their names.
    pub fn feature_name(&self, index: usize) -> Option<&CStr> {
        let all = self.bytes.get(self.parts.feature_names.clone())?;
        CStr::from_bytes_with_nul(all.split_inclusive(|&byte| byte == 0).nth(index)?).ok()
    }

    /// Whether `decide` can give probabilities.
    pub fn has_probabilities(&self) -> bool {
        self.parts.temperature.is_some()
    }

    /// Whether `decide` can give the familiarity.
    pub fn has_familiarity(&self) -> bool {
        !self.parts.typicalities.range.is_empty()
    }

    /// Its landmarks, unless it is linear.
    pub fn landmarks(&self) -> Option<Landmarks<'_>> {
        let layout = self.parts.landmarks.as_ref()?;
        Some(Landmarks { bytes: &self.bytes, layout, instructions: self.instructions })
    }

    /// Its dictionary pairs.
    pub fn pairs(&self) -> Pairs<'_> {
        Pairs { bytes: &self.bytes, layout: &self.parts.pairs, instructions: self.instructions }
    }

    /// Fails if a sample cannot be classified. A caller with several samples can check them all
    /// before it writes any result.
    pub fn check(&self, sample: &[f64]) -> Result<()> {
        self.scaled(sample).map(drop)
    }

    /// A sample's label: that of its least residual, and the lowest in a tie.
    pub fn predict(&self, sample: &[f64]) -> Result<i64> {
        let (mapped, yy) = self.mapped(sample)?;
        Ok(self.label(self.pairs().classify_one(&mapped, yy)?))
    }

    /// Writes a sample's squared residual for each class to the start of `out`.
    pub fn residuals(&self, sample: &[f64], out: &mut [f64]) -> Result<()> {
        Kind::Argument.unless(out.len() >= self.labels().len(), c"out is too short")?;
        let (mapped, yy) = self.mapped(sample)?;
        self.pairs().residuals_of_one(&mapped, yy, out)
    }

    /// Fills `labels` with a sample's best labels, best first. If they are asked for, it also gives
    /// the probability of each of those, and the sample's familiarity (37).
    pub fn decide(
        &self,
        sample: &[f64],
        labels: &mut [i64],
        probabilities: Option<&mut [f64]>,
        familiar: Option<&mut f64>,
    ) -> Result<()> {
        let (classes, k) = (self.labels().len(), labels.len());
        let sound = (1..=classes).contains(&k) && probabilities.iter().all(|out| out.len() >= k);
        Kind::Argument
            .unless(sound, c"k must be from 1 to the number of classes, and fit the buffers")?;
        if probabilities.is_some() && !self.has_probabilities()
            || familiar.is_some() && !self.has_familiarity()
        {
            return Err(crate::UNCALIBRATED);
        }
        let ((mapped, yy), mut values) = (self.mapped(sample)?, zeroed(classes)?);
        self.pairs().residuals_of_one(&mapped, yy, &mut values)?;
        let mut best = least_first(&values, k)?.peekable();
        self.instructions.run(
            #[inline(always)]
            || {
                if let Some(out) = familiar {
                    let blank = sample.iter().all(|&value| value == 0.0);
                    let scales = self.parts.class_scales.numbers(&self.bytes).iter();
                    let own =
                        scaled_typicality(&values, yy, scales.map(|x| f32::from_le_bytes(*x)));
                    let own = if blank || own == BLANK {
                        BLANK
                    } else {
                        own.max(self.parts.least_typicality)
                    };
                    let held_out = self.parts.typicalities.numbers(&self.bytes);
                    *out = familiarity(own, held_out, |kept| f32::from_le_bytes(*kept));
                }
                let temperature = self.parts.temperature.filter(|_| probabilities.is_some());
                if let Some((temperature, &first)) = temperature.zip(best.peek()) {
                    softmax(&mut values, first, temperature);
                }
            },
        );
        let mut probabilities = probabilities.unwrap_or_default().iter_mut();
        for (label, class) in labels.iter_mut().zip(best) {
            *label = self.label(class);
            probabilities.next().into_iter().for_each(|out| *out = values[class]);
        }
        Ok(())
    }

    /// A sample after scaling, and its squared length.
    fn scaled(&self, sample: &[f64]) -> Result<(Vec<f64>, f64)> {
        let &Parts { n_features, ref fill, ref center, ref factor, bias, normalize, .. } =
            &self.parts;
        let scaling = Scaling { fill, center, factor, bias, normalize, origin: &self.parts.origin };
        let fitting = sample.len() == n_features;
        Kind::Data.unless(fitting, c"the samples do not have the model's number of features")?;
        let fine = scaling.accepts(sample);
        Kind::Data.unless(fine, c"a sample has a value that is not finite, or is too large")?;
        let mut scaled = zeroed(n_features + usize::from(bias > 0.0))?;
        scaled[..n_features].copy_from_slice(sample);
        let yy = self.instructions.run(
            #[inline(always)]
            || {
                scaling.apply(&mut scaled);
                dot(&scaled, &scaled)
            },
        );
        let own = self.parts.landmarks.as_ref().map_or(0.0, |all| all.kernel.squared_length(yy));
        let message =
            c"the kernel overflows on a sample: normalize the samples or lower the degree";
        Kind::Data.unless(own <= MAX_SQUARED_LENGTH, message).map(|()| (scaled, yy))
    }

    /// A sample as the pairs see it, and κ(y, y).
    fn mapped(&self, sample: &[f64]) -> Result<(Vec<f64>, f64)> {
        let (scaled, yy) = self.scaled(sample)?;
        let Some(landmarks) = self.landmarks() else { return Ok((scaled, yy)) };
        let (mut values, mut own) = (zeroed(landmarks.shape()[0])?, [0.0]);
        landmarks.compare_some::<1>(&scaled, &mut values, &mut own);
        Ok((values, own[0]))
    }
}
