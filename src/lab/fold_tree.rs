//! `fold-tree GAMES PLIES`: reads a file of games into a tree, and prints its size as JSON.

use std::error::Error;

use serde_json::json;

use crate::{
    app::{
        Options, Workbench,
        sources::{Source, Sources},
        task::Control,
    },
    chess::tree::Tree,
};

pub(super) fn run(arguments: &[String]) -> Result<(), Box<dyn Error>> {
    let [path, plies] = arguments else {
        return Err("usage: fold-tree GAMES PLIES".into());
    };
    let plies = plies.parse()?;
    let sources = Sources {
        list: vec![Source::named(path.as_ref())?],
        ..Sources::default()
    };
    let workbench = Workbench::new(Options::default());
    let control = Control::default();
    let folding = sources.fold(&workbench, &control, Tree::default(), move |tree, found| {
        tree.add_game(&found.record.game, None, plies);
    });
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let tree = runtime.block_on(folding)?;
    if let faults @ 1.. = control.notes.faults() {
        return Err(format!("records with a fault: {faults}").into());
    }
    let size = json!({"games": tree.games(), "positions": tree.positions()});
    println!("{size}");
    Ok(())
}
