//! Matrix products.

use super::{Dense, Matrix, ReborrowMut, View, ViewMut, panel_width, zeros};
use crate::job::Job;
use crate::{Error, Result, memory};
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure::*};
use faer::{Accum, Par, traits::RealField};
use std::cell::Cell;

/// The most rows and columns of a task of a symmetric product.
const TILE: usize = 512;
/// The columns that such a task adds between two looks at the cancel flag.
const DEPTH: usize = 4096;

/// faer allocates a workspace on a thread's first product, and aborts if it cannot. This makes
/// that happen now, just after checking that there is room.
pub fn claim_workspace() -> Result<()> {
    thread_local!(static CLAIMED: Cell<bool> = const { Cell::new(false) });
    if !CLAIMED.get() {
        let bytes = memory::product_workspace();
        if !memory::can_map(bytes) {
            return Err(Error::OutOfMemory { bytes });
        }
        let a = zeros(64, 64)?;
        product(a.t(), a.v())?;
        CLAIMED.set(true);
    }
    Ok(())
}

/// out = a b
pub fn multiply<T: RealField>(mut out: ViewMut<T>, a: View<T>, b: View<T>) {
    // faer has a slower path for tall products. Strips of whole micro-tiles stay off it.
    const STRIP: usize = 480;
    let rows = a.nrows();
    let strip = if rows < 2 * STRIP { rows.max(1) } else { STRIP };
    for i in (0..rows).step_by(strip) {
        let height = strip.min(rows - i);
        matmul(
            out.rb_mut().subrows_mut(i, height),
            Accum::Replace,
            a.subrows(i, height),
            b,
            T::one_impl(),
            Par::Seq,
        );
    }
}

/// out −= a b
pub fn subtract_product(out: ViewMut, a: View, b: View) {
    matmul(out, Accum::Add, a, b, -1.0, Par::Seq);
}

pub fn product(a: View, b: View) -> Result<Matrix> {
    let mut out = zeros(a.nrows(), b.ncols())?;
    multiply(out.v_mut(), a, b);
    Ok(out)
}

/// xᵀx, both triangles.
pub fn gram(x: View, job: Job) -> Result<Matrix> {
    let mut out = zeros(x.ncols(), x.ncols())?;
    add_scatter(out.v_mut(), 1.0, x.transpose(), job)?;
    mirror(out.v_mut());
    Ok(out)
}

/// The lower triangle of `out` += α x xᵀ.
pub fn add_scatter(out: ViewMut, alpha: f64, x: View, job: Job) -> Result<()> {
    let (n, depth) = x.shape();
    // A small matrix gets small tiles, or there would be too few to share out evenly.
    let edge = panel_width(n, if n <= 640 { 160 } else { TILE }).next_multiple_of(12);
    let (mut tiles, mut rest) = (Vec::new(), out);
    for j in (0..n).step_by(edge) {
        let (strip, right) = rest.split_at_col_mut(edge.min(n - j));
        let mut below = strip.subrows_mut(j, n - j);
        for i in (j..n).step_by(edge) {
            let tile;
            (tile, below) = below.split_at_row_mut(edge.min(n - i));
            tiles.push((i, j, tile));
        }
        rest = right;
    }
    tiles.sort_by_key(|&(i, j, _)| i == j); // The half-size tasks go last, to even out the end.

    job.map(n as f64 * n as f64 * depth as f64, tiles, |(i, j, mut tile), job| {
        let shape = if i == j { TriangularLower } else { Rectangular };
        for k in (0..depth).step_by(DEPTH) {
            job.poll()?;
            let x = x.subcols(k, DEPTH.min(depth - k));
            let (a, b) = (x.subrows(i, tile.nrows()), x.subrows(j, tile.ncols()).transpose());
            triangular::matmul(
                tile.rb_mut(),
                shape,
                Accum::Add,
                a,
                Rectangular,
                b,
                Rectangular,
                alpha,
                Par::Seq,
            );
        }
        Ok(())
    })?;
    Ok(())
}

/// Copies the lower triangle onto the upper, in blocks that stay in cache.
pub fn mirror(mut a: ViewMut) {
    const BLOCK: usize = 32;
    let n = a.nrows();
    for first in (0..n).step_by(BLOCK) {
        for i in first..n {
            for j in first..i.min(first + BLOCK) {
                a[(j, i)] = a[(i, j)];
            }
        }
    }
}
