//! A preparation as a coach would hand it over.

use super::moves::{self, Paths, REPERTOIRE, THEIR_GAMES, picture, picture_of_mistake};
use crate::{
    chess::{line::Line, notation, side::Side, tree::tally::Tally},
    metric::classify::Class,
    report::{
        lines::{beginning, numbered},
        phrases::{count, percent},
        sheet::{Entry, List, Picture, Sheet},
        style::{FAINT, STRONG, of_class, paint},
    },
    study::{
        prepare::{Habit, Habits, Prepared, RepeatedMistake, WeakSpot},
        repertoire::{MoveInTree, Opponent, RepertoireTree, TreeNode},
    },
};

const MISTAKES_IN_TEXT: usize = 4;
const TRAPS_IN_TEXT: usize = 5;
const PLAN_LINES_IN_TEXT: usize = 200;

/// The start of the text, which takes no engine.
pub(crate) fn preview(
    opponent: &Opponent,
    given: &Line,
    side: Side,
    habits: Option<&Habits>,
    notes: &[String],
) -> String {
    first_part(opponent, given, side, habits, notes).text()
}

fn first_part(
    opponent: &Opponent,
    given: &Line,
    side: Side,
    habits: Option<&Habits>,
    notes: &[String],
) -> Sheet {
    let mut title = format!("{} against {}", side.name(), moves::who(opponent));
    if !given.moves().is_empty() {
        title += &format!(", after {}", given.numbered_moves());
    }
    let paths = Paths {
        start: given.start(),
        side,
    };
    let lists = habits.map(|habits| [what_they_play(habits, paths), weak_spots(habits, paths)]);
    Sheet {
        title,
        lead: [&[moves::basis(opponent, side)], notes].concat(),
        lists: lists.into_iter().flatten().collect(),
    }
}

pub(super) fn whole(prepared: &Prepared, notes: &[String]) -> Sheet {
    let tree = &prepared.tree;
    let habits = prepared.habits.as_ref();
    let mut sheet = first_part(&prepared.opponent, &tree.given, tree.side, habits, notes);
    if habits.is_some() {
        sheet.lists.push(repeated_mistakes(prepared));
    }
    sheet.lists.extend([plan(prepared), traps(tree)]);
    sheet.lists.extend(unsound(prepared));
    sheet
}

/// Such as "scoring 47%, last on 2022-04-01".
fn record(games: Tally, ours: Side) -> String {
    let score = games.score(ours.other().colour());
    let score = score.map(|score| format!(", scoring {}", percent(score)));
    let last = games.last_played.map(|day| format!(", last on {day}"));
    score.unwrap_or_default() + &last.unwrap_or_default()
}

fn what_they_play(habits: &Habits, paths: Paths) -> List {
    let entry = |(index, habit): (usize, &Habit)| {
        let earlier = habits.moves[..index].iter();
        let above: Vec<&Habit> = earlier
            .filter(|other| habit.path.starts_with(&other.path))
            .collect();
        let (known, new) = habit
            .path
            .split_at(above.last().map_or(0, |parent| parent.path.len()));
        let width = 26usize.saturating_sub(2 * above.len());
        let facts = format!(
            "{} of {}{}",
            habit.games.games,
            habit.out_of,
            record(habit.games, paths.side)
        );
        Entry {
            level: above.len(),
            text: format!(
                "{:<width$}  {}",
                numbered(&paths.end(known), new),
                paint(FAINT, facts)
            ),
            picture: picture(THEIR_GAMES, &habit.path, &[]),
            ..Entry::default()
        }
    };
    let note = match habits.games.games {
        0 => "None of their games has this position.".to_owned(),
        games => format!(
            "{}{}.",
            count(games, "game"),
            record(habits.games, paths.side)
        ),
    };
    let entries = habits.moves.iter().enumerate().map(entry);
    List::new("What they play", note, entries.collect()).without_boards()
}

fn weak_spots(habits: &Habits, paths: Paths) -> List {
    let entry = |spot: &WeakSpot| {
        let [low, high] = spot.interval.map(percent);
        let verdict = if spot.is_beyond_chance {
            "That is beyond chance"
        } else {
            "That may be chance"
        };
        Entry {
            text: paths.numbered(&spot.path),
            detail: Some(format!(
                "They score {} in {} games ({low} to {high}). {verdict}.",
                percent(spot.score),
                spot.games
            )),
            picture: picture(THEIR_GAMES, &spot.path, &[]),
            ..Entry::default()
        }
    };
    let spots = &habits.weak_spots;
    let note = if spots.is_empty() {
        "Nowhere notably below their usual score."
    } else {
        ""
    };
    List::new(
        "Where they score worst",
        note,
        spots.iter().map(entry).collect(),
    )
}

fn repeated_mistakes(prepared: &Prepared) -> List {
    let paths = Paths::of(&prepared.tree);
    let entry = |mistake: &RepeatedMistake| {
        let RepeatedMistake { path, verdict, .. } = mistake;
        let before = paths.before_last(path);
        let detail = format!(
            "In {} of {} games{}. {}. Better is {}.",
            mistake.games.games,
            mistake.out_of,
            record(mistake.games, paths.side),
            paths.cost(path, verdict.loss, &verdict.line),
            notation::san(&before, mistake.better)
        );
        Entry {
            text: paths.mistake(path, verdict),
            detail: Some(detail),
            picture: picture_of_mistake(THEIR_GAMES, path, verdict, mistake.better),
            ..Entry::default()
        }
    };
    let mistakes = &prepared.repeated_mistakes;
    let note = match (mistakes.is_empty(), prepared.complete) {
        (false, _) => "",
        (true, true) => "None was found among the moves that they have played three times.",
        (true, false) => "None was confirmed before the search was stopped.",
    };
    let entries = mistakes.iter().map(entry).collect();
    List::new("Mistakes that they repeat", note, entries).cut_in_text_at(MISTAKES_IN_TEXT)
}

pub(super) fn summary(prepared: &Prepared) -> String {
    let tree = &prepared.tree;
    let mut text = String::new();
    if !prepared.complete {
        text +=
            "The search was stopped, so this is the best so far, and not all of it is confirmed. ";
    }
    let chance = percent(tree.mistake_chance());
    text += &format!("They make a bad move inside it in about {chance} of games.");
    text.extend(moves::coverage(tree).map(|coverage| format!(" {coverage}")));
    text
}

fn plan(prepared: &Prepared) -> List {
    let tree = &prepared.tree;
    let mut entries = Vec::new();
    add_lines(tree, &tree.nodes[0], 0, &mut entries);
    let heading = format!(
        "Your plan: {} to learn",
        count(prepared.learned as u64, "move")
    );
    List::new(heading, summary(prepared), entries)
        .cut_in_text_at(PLAN_LINES_IN_TEXT)
        .without_boards()
}

/// An entry for each move that is followed here. It runs on for as long as there is no fork.
fn add_lines(tree: &RepertoireTree, node: &TreeNode, level: usize, entries: &mut Vec<Entry>) {
    for first in followed(node) {
        let mut words = vec![word(first, true)];
        let mut last = first;
        let fork = loop {
            let Some(next) = tree.own_sequel(last) else {
                words.push(paint(FAINT, "(transposes)"));
                break None;
            };
            match followed(next)[..] {
                [only] => last = only,
                _ => break Some(next),
            }
            words.push(word(last, false));
        };
        entries.push(Entry {
            level,
            text: words.join(" "),
            picture: picture(REPERTOIRE, &last.path(), &[]),
            ..Entry::default()
        });
        if let Some(fork) = fork {
            add_lines(tree, fork, level + 1, entries);
        }
    }
}

fn followed(node: &TreeNode) -> Vec<MoveInTree<'_>> {
    let choices = node.choices.iter().filter(|choice| choice.is_followed);
    choices.map(|choice| MoveInTree { node, choice }).collect()
}

/// Our moves stand out, and theirs have their chance.
fn word(MoveInTree { node, choice }: MoveInTree, starts_a_line: bool) -> String {
    let position = node.state.position();
    let mut name = notation::san(position, choice.legal);
    let number = notation::move_number(position);
    if starts_a_line || !number.ends_with("...") {
        name = format!("{number} {name}");
    }
    let confirmed = choice
        .verdict
        .as_ref()
        .filter(|verdict| verdict.why.is_some());
    name.extend(confirmed.map(|verdict| paint(of_class(verdict.class), verdict.class.mark())));
    if node.is_ours {
        paint(STRONG, name)
    } else {
        format!(
            "{name} {}",
            paint(FAINT, format!("({})", percent(choice.chance)))
        )
    }
}

fn traps(tree: &RepertoireTree) -> List {
    let paths = Paths::of(tree);
    let entry = |trap: MoveInTree| {
        let verdict = trap.choice.verdict.as_ref()?;
        let path = trap.path();
        let line = tree.punishment(trap);
        let mut detail = format!("In {} of games", percent(trap.reach()));
        if let games @ 1.. = trap.choice.games.games {
            detail += &format!("; they have played it in {games}");
        }
        let arrows = Vec::from_iter(line.first().map(|&answer| (answer, Class::Ok)));
        Some(Entry {
            text: paths.mistake(&path, verdict),
            detail: Some(format!(
                "{detail}. {}.",
                paths.cost(&path, verdict.loss, &line)
            )),
            picture: picture(REPERTOIRE, &path, &arrows).map(|picture| Picture {
                lines: vec![beginning(&line).to_vec()],
                ..picture
            }),
            ..Entry::default()
        })
    };
    let entries: Vec<Entry> = tree.traps().into_iter().filter_map(entry).collect();
    let note = if entries.is_empty() {
        "No one bad move is likely enough to be worth learning."
    } else {
        ""
    };
    List::new("Traps", note, entries).cut_in_text_at(TRAPS_IN_TEXT)
}

/// Only a kept repertoire, or a generous limit on the loss, has any.
fn unsound(prepared: &Prepared) -> Option<List> {
    let paths = Paths::of(&prepared.tree);
    let entry = |turn: MoveInTree| {
        let verdict = turn
            .choice
            .verdict
            .as_ref()
            .filter(|verdict| verdict.why.is_some())?;
        let path = turn.path();
        Some(Entry {
            text: paths.mistake(&path, verdict),
            detail: Some(paths.cost(&path, verdict.loss, &verdict.line) + "."),
            picture: picture_of_mistake(REPERTOIRE, &path, verdict, turn.node.best.as_ref()?.legal),
            ..Entry::default()
        })
    };
    let entries: Vec<Entry> = prepared
        .tree
        .unsound()
        .into_iter()
        .filter_map(entry)
        .collect();
    (!entries.is_empty()).then(|| {
        List::new("Moves of yours that are not sound", "", entries).cut_in_text_at(MISTAKES_IN_TEXT)
    })
}
