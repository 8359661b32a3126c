//! An audit as a coach would hand it over.

use super::moves::{self, Paths, REPERTOIRE, picture, picture_of_mistake};
use crate::{
    chess::{continuation, fen, notation},
    metric::classify::Class,
    report::{
        lines::{beginning, numbered},
        phrases::{count, percent},
        sheet::{Entry, List, Picture, Sheet},
    },
    study::{
        audit::{Audit, Conflict, Gap, OnlyMove},
        repertoire::MoveInTree,
    },
};

const MOST_IN_TEXT: usize = 12;

pub(super) fn whole(audit: &Audit, notes: &[String]) -> Sheet {
    let tree = &audit.tree;
    let mut title = format!("Audit of a repertoire for {}", tree.side.name());
    if !tree.given.moves().is_empty() {
        title += &format!(", after {}", tree.given.numbered_moves());
    }
    let mut lead = vec![moves::basis(&audit.opponent, tree.side)];
    lead.extend_from_slice(notes);
    if !audit.complete {
        let judged = tree.nodes.iter().filter(|node| node.best.is_some()).count();
        lead.push(format!(
            "The audit was stopped, with the likeliest {judged} positions judged."
        ));
    }
    lead.push(format!(
        "It has {} of yours, and {} of games follow one of its lines to the end.",
        count(tree.our_moves().count() as u64, "move"),
        percent(audit.covered())
    ));
    lead.extend(moves::coverage(tree));

    let paths = Paths::of(tree);
    let list = |heading: &str, note: &str, entries: Vec<Entry>| {
        let note = if entries.is_empty() { "None." } else { note };
        List::new(heading, note, entries).cut_in_text_at(MOST_IN_TEXT)
    };
    let unsound = tree
        .unsound()
        .into_iter()
        .filter_map(|turn| unsound(turn, paths));
    let only_moves = audit.only_moves.iter().map(|one| only_move(one, paths));
    let only_move_note = format!(
        "No other likely move holds. The risk is that of a player rated {}.",
        audit.my_rating
    );
    let gaps = audit.gaps.iter().map(|one| gap(one, paths));
    let conflicts = audit.conflicts.iter().map(|one| conflict(one, paths));
    Sheet {
        title,
        lead,
        lists: vec![
            list("Unsound moves", "", unsound.collect()),
            list(
                "Only moves to remember",
                &only_move_note,
                only_moves.collect(),
            ),
            list("Likely replies without an answer", "", gaps.collect()),
            list(
                "Move orders that contradict each other",
                "",
                conflicts.collect(),
            ),
        ],
    }
}

fn how_often(reach: f64) -> String {
    format!("In {} of games", percent(reach))
}

fn unsound(turn: MoveInTree, paths: Paths) -> Option<Entry> {
    let verdict = turn.choice.verdict.as_ref()?;
    let better = turn.node.best.as_ref()?.legal;
    let position = turn.node.state.position();
    let path = turn.path();
    Some(Entry {
        text: paths.mistake(&path, verdict),
        detail: Some(format!(
            "{}. {}. Better is {}.",
            how_often(turn.reach()),
            paths.cost(&path, verdict.loss, &verdict.line),
            notation::san(position, better)
        )),
        picture: picture_of_mistake(REPERTOIRE, &path, verdict, better),
        ..Entry::default()
    })
}

fn only_move(only: &OnlyMove, paths: Paths) -> Entry {
    let arrows = Vec::from_iter(only.path.last().map(|&played| (played, Class::Ok)));
    Entry {
        text: paths.numbered(&only.path) + "!",
        detail: Some(format!(
            "{}. Without knowing it, {} play a bad move.",
            how_often(only.reach),
            percent(only.risk)
        )),
        picture: picture(REPERTOIRE, &only.path[..only.path.len() - 1], &arrows),
        ..Entry::default()
    }
}

fn gap(gap: &Gap, paths: Paths) -> Entry {
    let position = gap.state.position();
    let mut detail = how_often(gap.reach) + ".";
    if !gap.answer.is_empty() {
        detail += &format!(" Try {}.", numbered(position, beginning(&gap.answer)));
    }
    let arrows = Vec::from_iter(gap.answer.first().map(|&answer| (answer, Class::Ok)));
    Entry {
        text: paths.numbered(&gap.path),
        detail: Some(detail),
        picture: picture(REPERTOIRE, &gap.path, &arrows).map(|picture| Picture {
            lines: vec![beginning(&gap.answer).to_vec()],
            ..picture
        }),
        addition: gap.answer.first().and_then(|&answer| {
            let before = paths.before_last(&gap.path);
            let moves = continuation::sans(&before, [*gap.path.last()?, answer]);
            Some(format!("{} {}", fen::write(&before), moves.join(" ")))
        }),
        ..Entry::default()
    }
}

fn conflict(conflict: &Conflict, paths: Paths) -> Entry {
    let played = conflict.paths.iter().filter_map(|path| path.last());
    let arrows: Vec<_> = played.map(|&played| (played, Class::Ok)).collect();
    Entry {
        text: paths.contrasted(&conflict.paths),
        detail: Some(
            how_often(conflict.reach) + ". The last moves are played in the same position.",
        ),
        picture: picture(REPERTOIRE, &conflict.path, &arrows),
        ..Entry::default()
    }
}
