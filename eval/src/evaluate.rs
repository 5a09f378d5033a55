//! Residuals and classes from a small model's pairs, by the arithmetic that suits their type.

use crate::error::{Result, zeroed};
use crate::file::Element;
use crate::integer::{BATCH, Rounded, repay_a_batch};
use crate::pairs::Pairs;
use crate::residual::{Evaluator, Products};
use crate::views::first_least;
use crate::wide::Widened;
use core::ops::Range;

/// The samples that are multiplied together, with rows of more than 8 bits.
const WIDE_BATCH: usize = 16;

/// What is wanted of some samples.
enum Task<'a> {
    Residuals(Range<usize>, &'a mut [f64]),
    Classes(&'a mut [usize]),
}

impl Pairs<'_> {
    /// The residuals of some classes for each sample, sample after sample.
    pub fn residuals(
        self,
        classes: Range<usize>,
        (mapped, squared_lengths): (&[f64], &[f64]),
        out: &mut [f64],
    ) -> Result<()> {
        self.in_batches(mapped, squared_lengths, Task::Residuals(classes, out))
    }

    /// The class of each sample's first least residual. It is seldom necessary to find them all.
    pub fn classify(
        self,
        mapped: &[f64],
        squared_lengths: &[f64],
        out: &mut [usize],
    ) -> Result<()> {
        if self.has_bound() {
            return self.in_batches(mapped, squared_lengths, Task::Classes(out));
        }
        let mut residuals = zeroed(squared_lengths.len() * self.classes())?;
        self.residuals(0..self.classes(), (mapped, squared_lengths), &mut residuals)?;
        let samples = out.iter_mut().zip(residuals.chunks(self.classes()));
        samples.for_each(|(out, residuals)| *out = first_least(residuals));
        Ok(())
    }

    /// Whether the bound (29) can rule classes out. Files of format 3 lack it for a kernel model
    /// in integers.
    fn has_bound(self) -> bool {
        self.layout.allowance[0].is_finite()
    }

    /// `residuals` of all classes, for one sample. A program that calls only this and
    /// `classify_one` links none of the code for batches.
    pub(crate) fn residuals_of_one(self, mapped: &[f64], yy: f64, out: &mut [f64]) -> Result<()> {
        self.singly(mapped, &[yy], Task::Residuals(0..self.classes(), out))
    }

    pub(crate) fn classify_one(self, mapped: &[f64], yy: f64) -> Result<usize> {
        if !self.has_bound() {
            let mut residuals = zeroed(self.classes())?;
            return self
                .residuals_of_one(mapped, yy, &mut residuals)
                .map(|()| first_least(&residuals));
        }
        let mut class = [0];
        self.singly(mapped, &[yy], Task::Classes(&mut class)).map(|()| class[0])
    }

    fn in_batches(self, mapped: &[f64], yy: &[f64], task: Task) -> Result<()> {
        match self.element() {
            Element::I8 if repay_a_batch(yy.len()) => {
                self.perform(Rounded::<BATCH>::new(self)?, mapped, yy, task)
            }
            Element::I16 | Element::F32 | Element::F64 if yy.len() > 2 => {
                self.perform(Widened::<WIDE_BATCH>::new(self, yy.len())?, mapped, yy, task)
            }
            _ => self.singly(mapped, yy, task),
        }
    }

    fn singly(self, mapped: &[f64], yy: &[f64], task: Task) -> Result<()> {
        match self.element() {
            Element::I8 => self.perform(Rounded::<1>::new(self)?, mapped, yy, task),
            _ => self.perform(Widened::<1>::new(self, 1)?, mapped, yy, task),
        }
    }

    fn perform<const N: usize, P: Products<N>>(
        self,
        products: P,
        mapped: &[f64],
        squared_lengths: &[f64],
        mut task: Task,
    ) -> Result<()> {
        let classes = if let Task::Classes(_) = task { self.classes() } else { 0 };
        let mut evaluator = Evaluator::new(products, self.codes(), classes, self.class_offsets())?;
        let batches = mapped.chunks(N * self.dimension()).zip(squared_lengths.chunks(N));
        self.instructions.run(
            #[inline(always)]
            || {
                for ((mapped, yy), done) in batches.zip((0..).step_by(N)) {
                    evaluator.products.load(mapped, yy)?;
                    match &mut task {
                        Task::Classes(out) => evaluator.classify(yy, &mut out[done..]),
                        Task::Residuals(classes, out) => {
                            let out = &mut out[done * classes.len()..];
                            evaluator.residuals(classes.clone(), yy, out);
                        }
                    }
                }
                Ok(())
            },
        )
    }
}
