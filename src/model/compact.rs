//! Making a small model from a full one, and checking that rounding has not changed its answers.

use super::pairs::Pairs;
use super::rounding::{float_pairs, integer_pairs, round_landmarks};
use super::small::{Numbers, SmallTensor, open};
use super::trained::Model;
use crate::data::{Landmarks, Points};
use crate::error::{Error, Result};
use crate::job::{Call, Job, Stage, memory};
use crate::linalg::{Block, claim_workspace};
use crate::options::Options;
use std::sync::Arc;

/// The landmarks that a compact kernel model is tried on.
const PROBES: usize = 128;
/// The most that rounding may move the lead of the best class over the second on average, as a
/// fraction of the median lead. About that fraction of all samples, or fewer, lie so near a
/// boundary that their labels can change. A compact model stands in for the full one, so it is
/// held to far less than a budgeted one, which would have to give up codes for more precision.
const COMPACT_DRIFT: f64 = 1e-3;
const BUDGET_DRIFT: f64 = 0.04;

impl Model {
    /// A model of half the size that only classifies: it has no dictionaries, codes or table of
    /// scores. It keeps the calibration.
    pub fn compact(&self) -> Result<Self> {
        self.compact_with(&Options::default())
    }

    /// `compact`, with the threads, memory limit and progress callback of `options`.
    pub fn compact_with(&self, options: &Options) -> Result<Self> {
        let Ok(dictionaries) = self.pairs.dictionaries() else { return Ok(self.clone()) };
        let (call, points) = (Call::new(&options.controls), self.map.points());
        // The numbers in single precision, and then again as the bytes of a file.
        let numbers = 2 * dictionaries.all.analysis.len() + points.map_or(0, |all| all.len());
        call.admit(numbers as f64, 4.0 * (dictionaries.dimension * dictionaries.atoms) as f64)?;
        call.stage(Stage::Shrinking, |job| {
            let probes = self.some_landmarks(PROBES, job)?;
            let none = Block::zeros(1, 0, job)?;
            let compact = Self { search: None, ..self.rounded(32, &none, job)? };
            // A kernel's large coefficients cancel, so single precision may not be enough for them.
            match probes.map(|probes| self.drift(&compact, &probes, job)).transpose()? {
                Some(drift) if drift > COMPACT_DRIFT => Err(Error::Unsupported(
                    "single precision would change this model's labels: train it with a larger gamma, a smaller width or fewer landmarks",
                )),
                _ => Ok(compact),
            }
        })
    }

    /// The small model with `bits` of precision, unless that would change too many answers.
    pub(crate) fn safely_rounded(
        &self,
        bits: u32,
        probes: &Block,
        job: Job,
    ) -> Result<Option<Self>> {
        let small = match self.rounded(bits, probes, job) {
            Err(Error::Unsupported(_)) if bits < 64 => return Ok(None),
            other => other?,
        };
        Ok((bits == 64 || self.drift(&small, probes, job)? <= BUDGET_DRIFT).then_some(small))
    }

    /// The small model with `bits` of precision. Integers are fitted to `probes`, which are scaled
    /// samples like those that the model will meet.
    pub(crate) fn rounded(&self, bits: u32, probes: &Block, job: Job) -> Result<Self> {
        claim_workspace()?;
        let (all, kernel) =
            (self.pairs.dictionaries()?, self.map.points().zip(self.map.function()));
        let landmarks = kernel.map(|(points, function)| round_landmarks(points, function, bits));
        let (landmarks, moved) = landmarks.transpose()?.unzip();
        let mut tensors = match bits {
            8 => integer_pairs::<i8>(all, &mut self.mapped(probes, job)?.0, moved, job)?,
            16 => integer_pairs::<i16>(all, &mut self.mapped(probes, job)?.0, moved, job)?,
            32 => float_pairs(all, (|x| x as f32, |all| Numbers::F32(all.into())), job)?,
            _ => float_pairs(all, (|x| x, |all| Numbers::F64(all.into())), job)?,
        };
        tensors.extend(landmarks.into_iter().flatten());
        if !tensors.iter().all(SmallTensor::is_finite) {
            return Err(Error::Unsupported(
                "a landmark or a coefficient is too far from the others for single precision",
            ));
        }
        self.with_tensors(tensors, self.pairs.offsets())
    }

    /// The small model that has these tensors in place of this one's dictionaries and landmarks.
    pub(super) fn with_tensors(&self, tensors: Vec<SmallTensor>, offsets: &[f64]) -> Result<Self> {
        self.with_bytes(self.document_of(tensors, offsets)?.to_bytes()?)
    }

    fn with_bytes(&self, bytes: Vec<u8>) -> Result<Self> {
        let (small, mut map) = (open(bytes.into())?, self.map.clone());
        let rounded = |function| Arc::new(Landmarks::new(function, Points::Rounded(small.clone())));
        map.landmarks = map.function().map(rounded);
        Ok(Self { map, pairs: Arc::new(Pairs::Small(small)), ..self.clone() })
    }

    /// A copy that does not use borrowed bytes. C callers may free those along with this model, so
    /// whatever can outlive it is made from this copy.
    pub(crate) fn detached(&self) -> Result<Self> {
        match self.pairs.small().filter(|small| small.is_borrowed()) {
            Some(small) => self.with_bytes(memory::collect(small.bytes().iter().copied())?),
            None => Ok(self.clone()),
        }
    }
}
