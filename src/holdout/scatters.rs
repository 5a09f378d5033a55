//! The closed form in the space of the features (32), which is the cheaper way for a table: few
//! features, and classes that have many samples.

use super::ridge::Explained;
use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Block, Cholesky, Dense, add_multiple, add_scatter, dot, gram, scale};
use std::ops::Range;

pub struct Scatters {
    /// The members as columns, each times the root of its weight.
    points: Block,
    /// The scatter of each class, and their sum.
    own: Vec<Block>,
    total: Block,
}

impl Scatters {
    pub fn new(points: Block, classes: &[Range<usize>], job: Job) -> Result<Self> {
        let flops = (points.len() * points.rows) as f64;
        let own = job.map(flops, classes, |own, job| {
            gram(points.v().get(.., own.clone()).transpose(), job)
        })?;
        let mut total = Block::zeros(points.rows, points.rows, job)?;
        own.iter().for_each(|own| add_multiple(&mut total, 1.0, own));
        Ok(Self { points, own, total })
    }

    /// κ(y, y) of each of the members `at`, and how much of it each class explains when its block
    /// is left out. `ratio` is λ/τ. `None` if a system cannot be factored.
    pub fn explained(
        &self,
        classes: &[Range<usize>],
        (at, blocks): (&[usize], &[Vec<usize>]),
        (rho, ratio): (f64, f64),
        job: Job,
    ) -> Result<Option<Explained>> {
        let x = Block::picked(self.points.v(), at, job)?;
        let flops = 4.0 * (classes.len() * x.len()) as f64 * (x.rows + 20) as f64;
        let explained = job.map(flops, classes.iter().zip(&self.own), |(own, scatter), job| {
            let mut m = Block::copy(self.total.v(), job)?;
            scale(&mut m, ratio);
            add_multiple(&mut m, 1.0 - ratio, scatter);
            m.iter_mut().step_by(x.rows + 1).for_each(|diagonal| *diagonal += ratio * rho);
            let class = ClassScatter { m, scatter, ratio, is_own: &|j| own.contains(&at[j]) };
            class.explained(&x, blocks, job)
        })?;
        let lengths = x.chunks(x.rows).map(|y| dot(y, y)).collect();
        Ok(Option::from_iter(explained).map(|explained| (lengths, explained)))
    }
}

/// One class, which rebuilds a sample y as S M⁻¹ y.
struct ClassScatter<'a> {
    /// M = S + (λ/τ)(the other classes' scatter + ρI)
    m: Block,
    scatter: &'a Block,
    ratio: f64,
    /// Whether a held-out sample is one of the class's.
    is_own: &'a dyn Fn(usize) -> bool,
}

impl ClassScatter<'_> {
    fn explained(&self, x: &Block, blocks: &[Vec<usize>], job: Job) -> Result<Option<Vec<f64>>> {
        let (p, share) = (x.rows, |j| if (self.is_own)(j) { 1.0 } else { self.ratio });
        let Some(factor) = Cholesky::of(self.m.v(), 0.0, job)? else { return Ok(None) };
        let mut v = Block::zeros(p, x.columns, job)?;
        factor.solve_into(x.v(), v.v_mut(), job)?;
        // What the samples of a block's own class put into S has to come out of it again.
        let mut taken = Block::zeros(p, x.columns, job)?;
        for block in blocks {
            if let [j] = block[..] {
                // Taking one sample out of M only lengthens its M⁻¹y (33).
                let leverage = share(j) * dot(x.col(j), v.col(j));
                if leverage >= 1.0 {
                    return Ok(None);
                }
                scale(&mut v[j * p..][..p], (1.0 - leverage).recip());
                if (self.is_own)(j) {
                    add_multiple(&mut taken[j * p..][..p], leverage / (1.0 - leverage), x.col(j));
                }
                continue;
            }
            let (mut m, mut solved) =
                (Block::copy(self.m.v(), job)?, Block::picked(x.v(), block, job)?);
            let own = Vec::from_iter(block.iter().copied().filter(|&j| (self.is_own)(j)));
            let own = Block::picked(x.v(), &own, job)?;
            add_scatter(m.v_mut(), -self.ratio, solved.v(), job)?;
            add_scatter(m.v_mut(), self.ratio - 1.0, own.v(), job)?;
            let Some(factor) = Cholesky::new(m, 0.0, job)? else { return Ok(None) };
            factor.solve(solved.v_mut(), job)?;
            let part = job.product(gram(own.t(), job)?.v(), solved.v())?;
            for (i, &j) in block.iter().enumerate() {
                v[j * p..][..p].copy_from_slice(solved.col(i));
                taken[j * p..][..p].copy_from_slice(part.col(i));
            }
        }
        let mut rebuilt = job.product(self.scatter.v(), v.v())?;
        add_multiple(rebuilt.as_mut_slice(), -1.0, &taken);
        let explained =
            |(y, z): (&[f64], &[f64])| y.iter().zip(z).map(|(y, z)| z * (2.0 * y - z)).sum();
        Ok(Some(x.chunks(p).zip(rebuilt.as_slice().chunks(p)).map(explained).collect()))
    }
}
