//! Trainers and measurements that run the program's own code. Scripts reach them with
//! `cargo run --release --features lab --example lab -- NAME ARGUMENTS...`.

mod adam;
mod book;
mod fold_tree;
mod forecast;
mod risk_terms;
mod speed;
mod train_evaluation;
mod train_prior;

use std::error::Error;

/// Runs the tool that the process's arguments name. It is for this project's scripts alone.
pub fn run_lab() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (name, arguments) = arguments.split_first().ok_or("name a tool")?;
    match name.as_str() {
        "book" => book::run(),
        "classify" => speed::classes::classify(),
        "fold-tree" => fold_tree::run(arguments),
        "forecast" => forecast::run(arguments),
        "replay" => speed::replay::run(),
        "risk-terms" => risk_terms::run(arguments),
        "sharpness" => speed::classes::sharpness(),
        "surprise" => speed::surprise::run(arguments),
        "train-evaluation" => train_evaluation::run(arguments),
        "train-prior" => train_prior::run(arguments),
        _ => Err(format!("no tool is named {name}").into()),
    }
}
