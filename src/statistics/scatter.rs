//! The scatter matrix X Xᵀ of a class in a stream.

use crate::error::{Error, Result};
use crate::job::{Job, lock, memory};
use crate::linalg::{Block, Dense, add_multiple, add_scatter, columns, mirror};
use std::sync::{Arc, Mutex, PoisonError};

/// An update of fewer samples than this spends its time moving the matrix through memory.
const EFFICIENT: usize = 224;

/// A scatter matrix that takes in samples, and that training borrows without a copy.
///
/// Small additions are put off until enough have come or the matrix is read. A reader has only a
/// shared reference but must finish that work, which is why there is a lock.
pub struct Scatter(Mutex<Sum>);

struct Sum {
    matrix: Arc<Block>,
    /// Mapped samples that wait to fill an efficient update.
    waiting: Vec<f64>,
    /// Whether the matrix is complete: nothing waits, and the upper triangle is filled in.
    settled: bool,
}

fn unshared(matrix: &mut Arc<Block>) -> Result<&mut Block> {
    Arc::get_mut(matrix).ok_or_else(|| Error::Internal("a scatter changed during training".into()))
}

impl Sum {
    /// Adds the waiting samples to the matrix.
    fn flush(&mut self, job: Job) -> Result<()> {
        let p = self.matrix.rows;
        if !self.waiting.is_empty() {
            let (matrix, waiting) = (unshared(&mut self.matrix)?, columns(&self.waiting, p));
            add_scatter(matrix.v_mut(), 1.0, waiting, job.uncancellable())?;
            self.waiting.clear();
            self.waiting.shrink_to(2 * EFFICIENT * p);
        }
        Ok(())
    }
}

impl Scatter {
    /// Takes a matrix of which only the lower triangle need be filled in.
    pub fn new(lower: Block) -> Self {
        Self(Mutex::new(Sum { matrix: Arc::new(lower), waiting: Vec::new(), settled: false }))
    }

    fn sum(&mut self) -> &mut Sum {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Allocates what adding this many values of mapped samples needs.
    pub fn reserve(&mut self, values: usize) -> Result<()> {
        memory::reserve(&mut self.sum().waiting, values)
    }

    /// Adds some lists of mapped samples, which are given as columns.
    pub fn add_columns(&mut self, lists: &[&[f64]], job: Job) -> Result<()> {
        let sum = self.sum();
        lists.iter().for_each(|more| sum.waiting.extend_from_slice(more));
        sum.settled = false;
        let p = sum.matrix.rows;
        if sum.waiting.len() / p >= p.min(EFFICIENT) { sum.flush(job) } else { Ok(()) }
    }

    pub fn add(&mut self, more: &Self, job: Job) -> Result<()> {
        let mut more = lock(&more.0);
        more.flush(job)?;
        let sum = self.sum();
        sum.settled = false;
        unshared(&mut sum.matrix).map(|matrix| add_multiple(matrix, 1.0, &more.matrix))
    }

    /// The whole matrix, with both its triangles.
    pub fn total(&self, job: Job) -> Result<Arc<Block>> {
        let mut sum = lock(&self.0);
        if !sum.settled {
            sum.flush(job)?;
            mirror(unshared(&mut sum.matrix)?.v_mut());
            (sum.waiting, sum.settled) = (Vec::new(), true);
        }
        Ok(sum.matrix.clone())
    }
}
