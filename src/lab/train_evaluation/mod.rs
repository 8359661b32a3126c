//! Trains the built-in engine's network. `scripts/train-evaluation` runs it.

mod examples;
mod fit;
mod model;
mod teacher;
mod walks;

use std::{error::Error, fs, path::Path};

pub(super) fn run(arguments: &[String]) -> Result<(), Box<dyn Error>> {
    match &Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["label", data, seed, count, file] => {
            let unfinished = Path::new(file).with_extension("part");
            let output = fs::File::create(&unfinished)?;
            walks::label(Path::new(data), seed.parse()?, count.parse()?, output)?;
            Ok(fs::rename(unfinished, file)?)
        }
        ["fit", epochs, weights, files @ ..] => {
            let mut examples = Vec::new();
            for file in files {
                examples::read(fs::File::open(file)?, &mut examples)?;
            }
            Ok(fs::write(weights, fit::fit(&examples, epochs.parse()?))?)
        }
        _ => Err("usage: label DATA SEED COUNT FILE, or fit EPOCHS WEIGHTS FILE...".into()),
    }
}
