//! Samples from an array of numbers, which arrive row after row.

use super::{Reader, Shape};
use anyhow::{Context, Result, ensure};

pub type Values = Box<dyn Iterator<Item = std::io::Result<f64>>>;

pub struct Array {
    name: String,
    values: Values,
    done: usize,
    samples: usize,
}

impl Array {
    pub fn new(name: String, samples: usize, features: usize, values: Values) -> (Self, Shape) {
        let shape = Shape { features, samples: Some(samples), ..Shape::default() };
        (Self { name, values, done: 0, samples }, shape)
    }
}

impl Reader for Array {
    fn read(&mut self, row: &mut [f64]) -> Result<Option<u64>> {
        if self.done == self.samples {
            return Ok(None);
        }
        self.done += 1;
        for (j, (out, value)) in row.iter_mut().zip(&mut self.values).enumerate() {
            let place = || format!("{}, sample {}, feature {}", self.name, self.done, j + 1);
            *out = value.with_context(|| format!("{}: the file is cut short", place()))?;
            ensure!(out.is_finite(), "{}: the value is {out}, but must be finite", place());
        }
        Ok(Some(self.done as u64))
    }

    fn unit(&self) -> &'static str {
        "sample"
    }
}
