//! The closed form of a linear model, with every member in view.

use super::members::Members;
use super::memory::{Result, SINGULAR, push, with_room};
use super::plain::{Matrix, Plain, Symmetric};
use crate::algebra::{Algebra, Dense, View};
use crate::{block::Block, class::Class, class::Ridges};
use core::ops::Range;

/// A class's rows of Γ or W, and their block on the diagonal.
fn parts<'a>(rows: &'a Matrix, own: &Range<usize>) -> [View<'a>; 2] {
    [rows.view(), rows.view().part(0..own.len(), own.clone())]
}

/// The class that has these rows of W.
pub fn class<'a>(w: &'a Matrix, own: &Range<usize>, ridges: Ridges) -> Class<'a> {
    let [w, own_w] = parts(w, own);
    Class { own: own.clone(), ridges, w, own_w }
}

/// Members that are held out, block after block.
pub struct Held<'a> {
    pub members: &'a Members<'a>,
    pub order: &'a [usize],
    /// Whether two neighbours in that order are in one block.
    pub together: &'a dyn Fn(usize, usize) -> bool,
}

impl Held<'_> {
    /// Writes the residuals of each held member to its column of `out`. `all` lists every member.
    pub fn residuals(
        &self,
        all: &[usize],
        [gram, w]: [&Symmetric; 2],
        ridges: Ridges,
        out: &mut Matrix,
    ) -> Result<()> {
        let classes = &self.members.classes;
        let smallest = classes.iter().map(Range::len).fold(usize::MAX, usize::min);
        let runs = || self.order.chunk_by(|&a, &b| (self.together)(a, b));
        let mut blocks = with_room(runs().count())?;
        for block in runs() {
            let mut square = Plain.zeros(block.len(), block.len())?;
            for (column, &j) in block.iter().enumerate() {
                square
                    .column_mut(column)
                    .iter_mut()
                    .zip(block)
                    .for_each(|(out, &i)| *out = w.at(i, j));
            }
            push(&mut blocks, Block::new(block, square, smallest, Plain)?);
        }
        let mut explained = Plain.zeros(all.len(), 1)?;
        for (k, own) in classes.iter().enumerate() {
            let rows = |of: &Symmetric| of.part(own.clone(), 0..all.len());
            let (kernel, w) = (rows(gram)?, rows(w)?);
            let class = class(&w, own, ridges);
            if !class.explained(parts(&kernel, own), (all, &blocks), &mut explained, Plain)? {
                return Err(SINGULAR);
            }
            for &j in self.order {
                out.column_mut(j)[k] = (gram.at(j, j) - explained[j]).max(0.0);
            }
        }
        Ok(())
    }
}
