//! The operations that `dpl_learn`'s closed form is written in, on a job's threads and memory.

use crate::error::{Error, Result};
use crate::job::Job;
use crate::linalg::{Block, Cholesky, Dense, View, dot};

impl dpl_learn::Dense for Block {
    fn shape(&self) -> [usize; 2] {
        [self.rows, self.columns]
    }
}

fn view(of: dpl_learn::View) -> View {
    let [rows, columns] = of.stored;
    let stored = View::from_column_major_slice_with_stride(of.values, rows, columns, of.stride);
    if of.transposed { stored.transpose() } else { stored }
}

impl dpl_learn::Algebra for Job<'_> {
    type Matrix = Block;
    type Error = Error;
    const SLOW_TO_START: bool = true;

    fn zeros(self, rows: usize, columns: usize) -> Result<Block> {
        Block::zeros(rows, columns, self)
    }

    fn dot(self, x: &[f64], y: &[f64]) -> f64 {
        dot(x, y)
    }

    fn product(self, a: dpl_learn::View, b: dpl_learn::View) -> Result<Block> {
        let mut out = Block::zeros(a.rows(), b.columns(), self)?;
        self.multiply(out.v_mut(), view(a), view(b)).map(|()| out)
    }

    fn inverse(self, a: Block, shift: f64) -> Result<Option<Block>> {
        Cholesky::new(a, shift, self)?.map(|factor| factor.inverse(self)).transpose()
    }

    fn solve(self, a: Block, shift: f64, mut x: Block) -> Result<Option<Block>> {
        let Some(factor) = Cholesky::new(a, shift, self)? else { return Ok(None) };
        factor.solve(x.v_mut(), self).map(|()| Some(x))
    }
}
