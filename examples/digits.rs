//! Trains on the even rows of the UCI digits and classifies the odd ones.

use dpl::{Options, Samples};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let fields = include_str!("../data/digits.csv").lines().flat_map(|line| line.split(','));
    let table = fields.map(str::parse).collect::<Result<Vec<u8>, _>>()?;
    let labels = |first| table.chunks(65).skip(first).step_by(2).map(|row| i64::from(row[64]));
    let half = |first| Samples::strided(&table, 65 * first, [labels(first).len(), 64], [130, 1]);

    let options = Options::default();
    let model = dpl::train(&half(0)?, &labels(0).collect::<Vec<_>>(), &options)?;
    let predicted = model.predict(&half(1)?, &options)?;
    let right = labels(1).zip(&predicted).filter(|(truth, label)| truth == *label).count();
    println!("accuracy {:.2}%", 100.0 * right as f64 / predicted.len() as f64);
    println!("{:#?}", model.report());
    Ok(())
}
