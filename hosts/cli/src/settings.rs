//! The library's settings, as flags. One that is not given is not set.

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dpl::{Axis, Bias, Kernel, Options, Solver};
use std::path::PathBuf;

/// What any subcommand may use. Neither changes a result.
#[derive(clap::Args)]
#[command(next_help_heading = "Limits", about = None)]
pub struct Limits {
    /// The most threads to use
    #[arg(long, global = true, value_name = "N")]
    threads: Option<usize>,
    /// The most memory that the library may take, beside the samples: bytes, or 500M, 8G
    #[arg(long, global = true, value_name = "BYTES", value_parser = bytes)]
    memory_limit: Option<usize>,
}

impl Limits {
    pub fn on(&self, mut options: Options) -> Options {
        self.threads.map(|threads| options.set_threads(threads));
        self.memory_limit.map(|bytes| options.set_memory_limit(bytes));
        options
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Settings (the library chooses those not given)", about = None)]
pub struct Settings {
    /// Start from this model's settings, scaling and landmarks
    #[arg(long, value_name = "MODEL")]
    pub like: Option<PathBuf>,
    /// Atoms in each class's dictionary
    #[arg(long, value_name = "M,...", value_delimiter = ',')]
    atoms: Vec<usize>,
    /// How tightly the codes are tied to the analysis dictionary
    #[arg(long, value_name = "X,...", value_delimiter = ',')]
    tau: Vec<f64>,
    /// How strongly a class's dictionary is silenced on other classes
    #[arg(long, value_name = "X,...", value_delimiter = ',')]
    lambda: Vec<f64>,
    /// The ridge. Raise it if a system cannot be factored
    #[arg(long, value_name = "X,...", value_delimiter = ',')]
    gamma: Vec<f64>,
    /// Centre each feature and divide it by its spread. Features in unlike units need this
    #[arg(long, value_name = "on|off,...", value_parser = switch, value_delimiter = ',')]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    standardize: Vec<bool>,
    /// Scale each sample to unit length
    #[arg(long, value_name = "on|off", value_parser = switch)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    normalize: Option<bool>,
    /// A constant feature, which centred data needs: a number, `auto` or `none`
    #[arg(long, value_name = "X,...", value_parser = bias, value_delimiter = ',')]
    bias: Vec<Bias>,
    /// Give every class the same total weight
    #[arg(long, value_name = "on|off", value_parser = switch)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    balanced: Option<bool>,
    /// How samples are compared
    #[arg(long, value_name = "KERNEL,...", value_parser = one_of(&KERNELS), value_delimiter = ',')]
    kernel: Vec<Kernel>,
    /// The kernel's width, relative to the spread of the data
    #[arg(long, value_name = "X,...", value_delimiter = ',')]
    width: Vec<f64>,
    /// The polynomial kernel's degree
    #[arg(long, value_name = "N")]
    degree: Option<usize>,
    /// The most samples that a kernel draws as landmarks
    #[arg(long, value_name = "N")]
    landmarks: Option<usize>,
    /// Take these as the landmarks, and measure the scaling on them. The file is laid out like DATA
    #[arg(long, value_name = "FILE")]
    pub landmark_samples: Option<PathBuf>,
    /// `paper` is the paper's Algorithm 1
    #[arg(long, value_parser = one_of(&SOLVERS))]
    solver: Option<Solver>,
    /// The most rounds
    #[arg(long, value_name = "N")]
    max_iterations: Option<usize>,
    /// Stop when a round lowers the energy by at most this fraction. 0 is off
    #[arg(long, value_name = "X")]
    tolerance: Option<f64>,
    /// Stop when a round changes the dictionaries and codes by at most this. 0 is off
    #[arg(long, value_name = "X")]
    change_tolerance: Option<f64>,
    /// Of the landmarks, the folds and Algorithm 1's start
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// The folds that samples are held out in
    #[arg(long, value_name = "N")]
    folds: Option<usize>,
    /// The most samples that tuning or calibrating scores
    #[arg(long, value_name = "N")]
    search_samples: Option<usize>,
}

impl Settings {
    /// Sets those that were given. A list is a grid, which only tuning can try.
    pub fn apply(&self, options: &mut Options, tuning: bool) -> Result<()> {
        let mut grids = Vec::new();
        macro_rules! single {
            ($name:ident, $axis:ident) => {{
                if self.$name.len() > 1 {
                    grids.push((stringify!($name), Axis::$axis(self.$name.clone())));
                }
                self.$name.first().copied().filter(|_| self.$name.len() == 1)
            }};
        }
        single!(atoms, Atoms).map(|x| options.set_atoms(x)).transpose()?;
        single!(tau, Tau).map(|x| options.set_tau(x)).transpose()?;
        single!(lambda, Lambda).map(|x| options.set_lambda(x)).transpose()?;
        single!(gamma, Gamma).map(|x| options.set_gamma(x)).transpose()?;
        single!(bias, Bias).map(|x| options.set_bias(x)).transpose()?;
        single!(width, Width).map(|x| options.set_width(x)).transpose()?;
        single!(standardize, Standardize).map(|x| options.set_standardize(x));
        single!(kernel, Kernel).map(|x| options.set_kernel(x));
        self.normalize.map(|x| options.set_normalize(x));
        self.balanced.map(|x| options.set_balanced(x));
        self.solver.map(|x| options.set_solver(x));
        self.seed.map(|x| options.set_seed(x));
        self.degree.map(|x| options.set_degree(x)).transpose()?;
        self.landmarks.map(|x| options.set_landmarks(x)).transpose()?;
        self.max_iterations.map(|x| options.set_max_iterations(x)).transpose()?;
        self.tolerance.map(|x| options.set_tolerance(x)).transpose()?;
        self.change_tolerance.map(|x| options.set_change_tolerance(x)).transpose()?;
        self.folds.map(|x| options.set_folds(x)).transpose()?;
        self.search_samples.map(|x| options.set_search_samples(x)).transpose()?;
        for (name, axis) in grids {
            ensure!(tuning, "--{name} has several values, which only train --tune can try");
            options.set_grid(axis)?;
        }
        Ok(())
    }
}

const KERNELS: [(&str, Kernel); 3] =
    [("linear", Kernel::Linear), ("polynomial", Kernel::Polynomial), ("rbf", Kernel::Rbf)];
const SOLVERS: [(&str, Solver); 2] = [("optimal", Solver::Optimal), ("paper", Solver::Paper)];

fn one_of<T>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Default + Send + Sync,
{
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).map(|word| {
        choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1).unwrap_or_default()
    })
}

pub fn switch(word: &str) -> Result<bool, &'static str> {
    match word {
        "on" | "true" => Ok(true),
        "off" | "false" => Ok(false),
        _ => Err("give on or off"),
    }
}

fn bias(word: &str) -> Result<Bias, &'static str> {
    match (word, word.parse()) {
        ("auto", _) => Ok(Bias::Auto),
        ("none", _) | (_, Ok(0.0)) => Ok(Bias::None),
        (_, value) => value.map(Bias::Value).or(Err("give a number, auto or none")),
    }
}

fn bytes(text: &str) -> Result<usize, &'static str> {
    let units = [("K", 10), ("M", 20), ("G", 30), ("T", 40), ("", 0)];
    let scaled = units.iter().find_map(|(unit, bits)| {
        let count: u64 = text.strip_suffix(unit)?.parse().ok()?;
        count.checked_mul(1 << bits)?.try_into().ok()
    });
    scaled.ok_or("give a whole number of bytes, or of K, M, G or T")
}
