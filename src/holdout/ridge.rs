//! The closed form in the space of the samples (30). `dpl_learn` has its equations. This file keeps
//! the kernel matrix Γ and W = (Γ + ρI)⁻¹, hands out their parts, and shares the classes among
//! threads. Each member's row and column of Γ is scaled by the root of its weight.

use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{Block, Cholesky, Dense, View, add_scatter, dot, gram, scale};
use dpl_learn::{Algebra, Class, Dense as _, Ridges};
use std::ops::Range;
use std::sync::Arc;

/// Small classes are taken together, so that one product finds about this many of their rows.
const ROWS: usize = 192;

/// κ(y, y) of each held-out member, and for each class how much of that it explains.
pub type Explained = (Vec<f64>, Vec<Vec<f64>>);

/// A symmetric matrix with a row and a column for each member.
pub enum Square {
    Whole(Block),
    /// times · FᵀF + shift · I. It is never formed, so its memory is linear in the members.
    Factored {
        f: Block,
        times: f64,
        shift: f64,
    },
}

/// Γ and W.
pub struct Ridge {
    pub rho: f64,
    kernel: Arc<Square>,
    inverse: Square,
}

/// The columns of a `Square` that belong to the held-out members.
struct Columns<'a> {
    square: &'a Square,
    at: &'a [usize],
    /// Those columns of F.
    picked: Block,
}

impl Ridge {
    /// `None` if Γ + ρI cannot be factored.
    pub fn new(kernel: Arc<Square>, rho: f64, job: Job) -> Result<Option<Self>> {
        let inverse = match &*kernel {
            Square::Whole(all) => {
                let Some(w) = job.inverse(job.copy(all.view())?, rho)? else { return Ok(None) };
                Square::Whole(w)
            }
            Square::Factored { f: x, .. } => {
                // With L Lᵀ = X Xᵀ + ρI and V = L⁻¹X, Woodbury's identity gives W = (I − VᵀV) / ρ.
                let mut scatter = Block::zeros(x.rows, x.rows, job)?;
                add_scatter(scatter.v_mut(), 1.0, x.v(), job)?;
                let Some(factor) = Cholesky::new(scatter, rho, job)? else { return Ok(None) };
                let mut v = Block::copy(x.v(), job)?;
                factor.forward(v.v_mut(), job)?;
                Square::Factored { f: v, times: -1.0 / rho, shift: 1.0 / rho }
            }
        };
        Ok(Some(Self { rho, kernel, inverse }))
    }

    /// κ(y, y) of each of the members `at`, and how much of it each class explains when its block
    /// is left out (31). `None` if a system cannot be factored.
    pub fn explained(
        &self,
        classes: &[Range<usize>],
        (at, blocks): (&[usize], &[Vec<usize>]),
        omega: f64,
        job: Job,
    ) -> Result<Option<Explained>> {
        let (kernel, inverse) = (self.kernel.columns(at, job)?, self.inverse.columns(at, job)?);
        let smallest = classes.iter().map(Range::len).filter(|&len| len > 0).min().unwrap_or(0);
        let ridges = Ridges { rho: self.rho, omega };
        let flops = blocks.iter().map(|block| (block.len() as f64).powi(3)).sum();
        let blocks = job.part(0.0, 0.0).map(flops, blocks, |block, job| {
            dpl_learn::Block::new(block, inverse.among(block, job)?, smallest, job)
        })?;

        let together = Vec::from_iter(classes.chunk_by(|a, b| a.start / ROWS == b.start / ROWS));
        let each =
            |own: &Range<usize>| (own.len() + 100 + kernel.picked.rows) as f64 * own.len() as f64;
        let flops = 4.0 * at.len() as f64 * classes.iter().map(each).sum::<f64>();
        let explained = job.map(flops, together, |some, job| {
            let all = some[0].start..some[some.len() - 1].end;
            let rows = [kernel.rows(all.clone(), job)?, inverse.rows(all.clone(), job)?];
            let of_class = |own: &Range<usize>| {
                if own.is_empty() {
                    return Ok(Some(Vec::new()));
                }
                let among = own.start - all.start..own.end - all.start;
                let [kernel, w] =
                    rows.each_ref().map(|rows| rows.view().part(among.clone(), 0..at.len()));
                let own_w = self.inverse.diagonal(own.clone(), job)?;
                let own_kernel = self.kernel.diagonal(own.clone(), job)?;
                let class = Class { own: own.clone(), ridges, w, own_w: own_w.view() };
                let (kernel, mut out) = ([kernel, own_kernel.view()], memory::zeroed(at.len())?);
                Ok(class.explained(kernel, (at, &blocks), &mut out, job)?.then_some(out))
            };
            some.iter().map(of_class).collect::<Result<Vec<_>>>()
        })?;
        let lengths = (0..at.len()).map(|j| kernel.diagonal(j)).collect();
        Ok(Option::from_iter(explained.into_iter().flatten()).map(|all| (lengths, all)))
    }
}

impl Square {
    fn columns<'a>(&'a self, at: &'a [usize], job: Job) -> Result<Columns<'a>> {
        let picked = match self {
            Self::Whole(_) => Block::zeros(0, 0, job)?,
            Self::Factored { f, .. } => Block::picked(f.v(), at, job)?,
        };
        Ok(Columns { square: self, at, picked })
    }

    /// The block on the diagonal whose rows and columns are `range`.
    fn diagonal(&self, range: Range<usize>, job: Job) -> Result<Block> {
        match self {
            Self::Whole(all) => Block::copy(all.v().get(range.clone(), range), job),
            Self::Factored { f, times, shift } => {
                shifted_gram(f.v().get(.., range), *times, *shift, job)
            }
        }
    }
}

impl Columns<'_> {
    fn rows(&self, range: Range<usize>, job: Job) -> Result<Block> {
        match self.square {
            Square::Whole(all) => Block::picked(all.v().get(range, ..), self.at, job),
            Square::Factored { f, times, shift } => {
                let mut rows = Block::zeros(range.len(), self.at.len(), job)?;
                job.multiply(rows.v_mut(), f.t().get(range.clone(), ..), self.picked.v())?;
                scale(&mut rows, *times);
                let own = self.at.iter().enumerate().filter(|(_, i)| range.contains(i));
                own.for_each(|(j, i)| rows[j * range.len() + i - range.start] += shift);
                Ok(rows)
            }
        }
    }

    /// The entry of held-out member j with itself.
    fn diagonal(&self, j: usize) -> f64 {
        match self.square {
            Square::Whole(all) => all.v()[(self.at[j], self.at[j])],
            Square::Factored { times, shift, .. } => {
                times * dot(self.picked.col(j), self.picked.col(j)) + shift
            }
        }
    }

    /// The entries among some of the held-out members.
    fn among(&self, block: &[usize], job: Job) -> Result<Block> {
        let (size, at) = (block.len(), |i: usize| self.at[block[i]]);
        match self.square {
            Square::Factored { times, shift, .. } if size > 1 => {
                shifted_gram(Block::picked(self.picked.v(), block, job)?.v(), *times, *shift, job)
            }
            square => {
                let mut among = Block::zeros(size, size, job)?;
                for (j, column) in among.chunks_mut(size.max(1)).enumerate() {
                    column.iter_mut().enumerate().for_each(|(i, entry)| {
                        *entry = match square {
                            Square::Whole(all) => all.v()[(at(i), at(j))],
                            Square::Factored { .. } => self.diagonal(block[0]),
                        }
                    });
                }
                Ok(among)
            }
        }
    }
}

/// times · FᵀF + shift · I
fn shifted_gram(f: View, times: f64, shift: f64, job: Job) -> Result<Block> {
    let mut block = gram(f, job)?;
    scale(&mut block, times);
    block.iter_mut().step_by(f.ncols() + 1).for_each(|entry| *entry += shift);
    Ok(block)
}
