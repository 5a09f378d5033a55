//! What the readers of .npy, .npz and .mat files return.

use anyhow::{Context, Result, ensure};
use std::io;

pub type NumberStream = Box<dyn Iterator<Item = io::Result<f64>>>;

pub enum ArrayValues {
    Streamed(NumberStream),
    Held(Vec<f64>),
}

/// An array of numbers, in the order of its file.
pub struct Array {
    pub name: String,
    pub shape: Vec<usize>,
    /// Whether the first axis runs fastest, as in MATLAB and Fortran.
    pub column_major: bool,
    pub values: ArrayValues,
}

impl Array {
    /// Swaps the rows and columns of a matrix.
    pub fn transpose(&mut self) {
        self.shape.reverse();
        self.column_major = !self.column_major;
    }

    /// The values with the last axis running fastest. Any other order is read into memory first.
    pub fn row_major(self) -> Result<NumberStream> {
        let all = match self.values {
            ArrayValues::Streamed(values) if !self.column_major => return Ok(values),
            ArrayValues::Held(all) if !self.column_major => {
                return Ok(Box::new(all.into_iter().map(Ok)));
            }
            ArrayValues::Held(all) => all,
            ArrayValues::Streamed(values) => (values.collect::<io::Result<_>>())
                .with_context(|| format!("{} is cut short", self.name))?,
        };
        let shape = self.shape;
        let at = move |i| shape.iter().rfold((0, i), |(at, i), n| (at * n + i % n, i / n)).0;
        Ok(Box::new((0..all.len()).map(move |i| Ok(all[at(i)]))))
    }
}

/// A vector of labels or groups, each as text.
#[derive(Default)]
pub struct Texts {
    pub name: String,
    pub texts: Vec<String>,
    /// The line of each, if they come from a text file.
    pub lines: Vec<u64>,
    /// Whether the file's own type says that they are text, even if they look like numbers.
    pub are_names: bool,
}

impl Texts {
    /// Where one of them stands, for a message.
    pub fn place(&self, index: usize) -> String {
        match self.lines.get(index) {
            Some(line) => format!("{}, line {line}", self.name),
            None => format!("{}, label {}", self.name, index + 1),
        }
    }
}

pub fn is_vector(shape: &[usize]) -> bool {
    shape.iter().filter(|&&n| n > 1).count() <= 1
}

pub fn check_vector(name: &str, shape: &[usize]) -> Result<()> {
    ensure!(
        is_vector(shape),
        "{name} has the shape {shape:?}, but labels must be a vector. If they are one-hot, save the position of each 1"
    );
    Ok(())
}

/// One of the arrays in a [`Bundle`].
pub struct Variable {
    pub name: String,
    /// Whether it holds numbers in more than one row and column.
    pub is_matrix: bool,
}

/// A file of several named arrays.
pub trait Bundle {
    fn variables(&self) -> Vec<Variable>;

    /// The number of further variables, whose names could not even be read.
    fn unreadable(&self) -> usize;

    fn numbers(&mut self, variable: &str) -> Result<Array>;

    fn texts(&mut self, variable: &str) -> Result<Texts>;
}
