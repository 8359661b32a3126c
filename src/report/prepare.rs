//! What `prepare` found: the opponent's habits, the plan and its traps.

use serde::Serialize;
use shakmaty::Move;

use super::{
    board::Look,
    document::{Block, Document, Entry, List, Section, Text, Viewer, terminal},
    format::Report,
    json,
    lines::{beginning, numbered},
    phrases::{count, percent},
    playthrough::Playthrough,
    repertoire::{
        self, Additions, Paths, REPERTOIRE, RepertoireMistake, RepertoireReport, THEIR_GAMES,
        their_score,
    },
};
use crate::{
    analysis::Verdict,
    chess::{
        line::Line,
        notation,
        pgn::Game,
        score::Eval,
        side::{BySide, Side},
        state::hash,
        tree::tally::Tally,
    },
    engine::evaluator::Work,
    metric::{classify::Class, rounded},
    study::{
        prepare::{Habit, Habits, Outlook, Prepared, RepeatedMistake, Steering, WeakSpot},
        repertoire::{MoveInTree, Opponent, RepertoireTree, TreeNode},
    },
};

const MISTAKES_IN_TEXT: usize = 4;
const TRAPS_IN_TEXT: usize = 5;
const PLAN_LINES_IN_TEXT: usize = 200;
/// In PGN, our move gets a remark if so many replies to it are bad.
const NOTABLE_RISK: f64 = 0.1;

/// What is known of a preparation before any engine has run.
pub(crate) struct Scouted<'a> {
    pub opponent: &'a Opponent,
    pub given: &'a Line,
    pub side: Side,
    pub habits: Option<&'a Habits>,
}

impl<'a> Scouted<'a> {
    fn of(prepared: &'a Prepared) -> Self {
        Self {
            opponent: &prepared.opponent,
            given: &prepared.tree.given,
            side: prepared.tree.side,
            habits: prepared.habits.as_ref(),
        }
    }

    /// The start of the whole report's text.
    pub(crate) fn preview(&self, notes: Vec<String>) -> String {
        let document = self.document(&mut repertoire::viewer(&Game::of(self.given), self.side));
        terminal::document(&Document { notes, ..document }, Look::default())
    }

    fn title(&self) -> String {
        let anyone = || format!("a player rated {}", self.opponent.player.own_rating());
        let who = self.opponent.name.clone().unwrap_or_else(anyone);
        let mut title = format!("{} against {who}", self.side.name());
        if !self.given.moves().is_empty() {
            title += &format!(", after {}", self.given.numbered_moves());
        }
        title
    }

    fn document(&self, viewer: &mut Viewer) -> Document {
        let (start, side) = (self.given.start(), self.side);
        let paths = Paths { start, side };
        let mut sections = Vec::new();
        if let Some(habits) = self.habits {
            let theirs = Playthrough::titled(&Game::of(self.given), "Their games", side);
            viewer.games.push(theirs);
            sections.push(what_they_play(habits, paths, viewer).into_detail());
            sections.push(weak_spots(habits, paths, viewer).into_detail());
        }
        Document {
            title: self.title(),
            lead: vec![repertoire::basis(self.opponent, side)],
            rating: Some(self.opponent.player.rating),
            side: Some(side),
            sections,
            ..Document::default()
        }
    }
}

impl Report for Prepared {
    fn document(&self) -> Document {
        let tree = &self.tree;
        let mut viewer = repertoire::viewer(&additions(tree).game(tree), tree.side);
        let mut document = Scouted::of(self).document(&mut viewer);
        let sections = &mut document.sections;
        if self.habits.is_some() {
            sections.push(repeated_mistakes(self, &mut viewer).into_detail());
        }
        sections.push(plan(self, &mut viewer));
        sections.push(traps(self, &mut viewer));
        sections.extend(steering(self, &mut viewer));
        // Only a kept repertoire, or a generous limit on the loss, has any.
        let unsound = repertoire::unsound(tree, &mut viewer).cut_in_text_at(MISTAKES_IN_TEXT);
        if unsound.total > 0 {
            sections.push(Section::of_list(
                "Moves of yours that are not sound",
                "",
                unsound,
            ));
        }
        document.viewer = Some(viewer);
        document
    }

    fn json(&self, notes: &[String]) -> String {
        json::line(&PrepareReport {
            repertoire: RepertoireReport::new(&self.tree, &self.opponent, self.complete, notes),
            max_loss: self.max_loss,
            size: self.learned,
            ends: self
                .tree
                .ends()
                .into_iter()
                .map(|end| EndEntry::new(self, end))
                .collect(),
            scouting: (self.habits.as_ref()).map(|habits| Scouting::new(self, habits)),
            work: self.work,
        })
    }

    fn pgn(&self, notes: &[String]) -> Vec<Game> {
        let basis = repertoire::basis(&self.opponent, self.tree.side);
        let introduction = [&[basis], notes, &[summary(self)]].concat();
        let plan =
            additions(&self.tree).chapter(&self.tree, Scouted::of(self).title(), introduction);
        self.kept.annotated(&[plan], repertoire::forget)
    }
}

/// Such as ", scoring 47%, last on 2022-04-01".
fn record(games: Tally, ours: Side) -> String {
    let score = games.score(ours.other().colour());
    let score = score.map(|score| format!(", scoring {}", percent(score)));
    let last = games.last_played.map(|day| format!(", last on {day}"));
    score.unwrap_or_default() + &last.unwrap_or_default()
}

fn what_they_play(habits: &Habits, paths: Paths, viewer: &mut Viewer) -> Section {
    let entry = |(index, habit): (usize, &Habit)| {
        let earlier = habits.moves[..index].iter();
        let above = Vec::from_iter(earlier.filter(|other| habit.path.starts_with(&other.path)));
        let (known, new) =
            (habit.path).split_at(above.last().map_or(0, |parent| parent.path.len()));
        let (games, record) = (habit.games.games, record(habit.games, paths.side));
        Entry {
            level: above.len(),
            facts: Text::faint(format!("{games} of {}{record}", habit.out_of)),
            link: Some(viewer.link(THEIR_GAMES, &habit.path, &[], &[])),
            ..Entry::new(numbered(&paths.end(known), new))
        }
    };
    let explanation = match habits.games.games {
        0 => "None of their games has this position.".to_owned(),
        games => format!(
            "{}{}.",
            count(games, "game"),
            record(habits.games, paths.side)
        ),
    };
    let list = List::first_of(habits.moves.iter().enumerate().map(entry));
    Section::of_list("What they play", &explanation, list.with_boards(0))
}

fn weak_spots(habits: &Habits, paths: Paths, viewer: &mut Viewer) -> Section {
    let entry = |spot: &WeakSpot| {
        let ([low, high], score) = (spot.interval.map(percent), percent(spot.score));
        let certainty = if spot.is_beyond_chance {
            "That is beyond chance"
        } else {
            "That may be chance"
        };
        let games = spot.games;
        Entry::new(paths.named(&spot.path))
            .detail(format!(
                "They score {score} in {games} games ({low} to {high}). {certainty}."
            ))
            .linked(viewer.link(THEIR_GAMES, &spot.path, &[], &[]))
    };
    let list = List::first_of(habits.weak_spots.iter().map(entry));
    let explanation = match list.total {
        0 => "Nowhere notably below their usual score.",
        _ => "",
    };
    Section::of_list("Where they score worst", explanation, list)
}

fn repeated_mistakes(prepared: &Prepared, viewer: &mut Viewer) -> Section {
    let paths = Paths::of(&prepared.tree);
    let entry = |one: &RepeatedMistake| {
        let record = record(one.games, paths.side);
        let how_often = format!("In {} of {} games{record}.", one.games.games, one.out_of);
        paths.mistake_on_board((viewer, THEIR_GAMES), &one.path, &one.verdict, &how_often)
    };
    let list = List::first_of(prepared.repeated_mistakes.iter().map(entry));
    let explanation = match (list.total, prepared.complete) {
        (1.., _) => "",
        (0, true) => "None was found among the moves that they have played three times.",
        (0, false) => "None was confirmed before the search was stopped.",
    };
    let list = list.cut_in_text_at(MISTAKES_IN_TEXT);
    Section::of_list("Mistakes that they repeat", explanation, list)
}

fn summary(prepared: &Prepared) -> String {
    let mut text = String::new();
    if !prepared.complete {
        text +=
            "The search was stopped, so this is the best so far, and not all of it is confirmed. ";
    }
    let chance = percent(prepared.tree.mistake_chance());
    text + &format!("They make a bad move inside it in about {chance} of games.")
}

fn plan(prepared: &Prepared, viewer: &mut Viewer) -> Section {
    let tree = &prepared.tree;
    let mut entries = Vec::new();
    add_lines(prepared, &tree.nodes[0], 0, &mut entries, viewer);
    let heading = format!(
        "Your plan: {} to learn",
        count(prepared.learned as u64, "move")
    );
    let list = List::first_of(entries.into_iter()).cut_in_text_at(PLAN_LINES_IN_TEXT);
    let guesses = "In brackets are the chances of their replies, with the games that have them. A guess rests on the model alone.";
    let key = match prepared.opponent.has_enough_games() {
        true => guesses,
        false => "In brackets are the chances of their replies.",
    };
    let lines = [
        Some(summary(prepared)),
        repertoire::coverage(tree),
        Some(format!(
            "{key} Each line ends with its eval, from White's view."
        )),
    ];
    let mut blocks = Vec::from_iter(
        lines
            .into_iter()
            .flatten()
            .map(|line| Block::Paragraph(Text::faint(line))),
    );
    blocks.push(Block::List(list.with_boards(0)));
    Section {
        heading,
        blocks,
        ..Section::default()
    }
}

/// An entry for each move that is followed here. It runs on for as long as there is no fork.
fn add_lines(
    prepared: &Prepared,
    node: &TreeNode,
    level: usize,
    entries: &mut Vec<Entry>,
    viewer: &mut Viewer,
) {
    let tree = &prepared.tree;
    let has_games = prepared.opponent.has_enough_games();
    for first in followed(node) {
        let mut text = move_in_plan(first, true, has_games);
        let mut last = first;
        let fork = loop {
            let Some(next) = tree.own_sequel(last) else {
                text += Text::faint(" (transposes)");
                break None;
            };
            match followed(next)[..] {
                [only] => last = only,
                _ => break Some(next),
            }
            text = text + " " + move_in_plan(last, false, has_games);
        };
        // A name is given where it changes.
        let opening = last
            .after()
            .opening()
            .filter(|&opening| level == 0 || Some(opening) != node.state.opening());
        text += opening.map(|opening| Text::faint(format!(" ({})", opening.name)));
        let is_end = fork.is_some_and(|next| followed(next).is_empty());
        text += last
            .eval()
            .filter(|_| is_end)
            .map(|eval| format!("  {eval}"));
        let mut entry = Entry::new(text).linked(viewer.link(REPERTOIRE, &last.path(), &[], &[]));
        entry
            .details
            .extend(outlook(prepared, last).filter(|_| is_end).map(Text::faint));
        entries.push(Entry { level, ..entry });
        if let Some(fork) = fork {
            add_lines(prepared, fork, level + 1, entries, viewer);
        }
    }
}

fn outlook(prepared: &Prepared, end: MoveInTree) -> Option<String> {
    let Outlook { plies, mistakes } = prepared.outlooks.get(&hash(end.after().position()))?;
    let side = prepared.tree.side;
    Some(format!(
        "In the next {plies} plies, expect {:.1} mistakes from them and {:.1} from you.",
        mistakes.get(side.other()),
        mistakes.get(side)
    ))
}

fn followed(node: &TreeNode) -> Vec<MoveInTree<'_>> {
    let choices = node.choices.iter().filter(|choice| choice.is_followed);
    choices.map(|choice| MoveInTree { node, choice }).collect()
}

/// Our moves stand out, and theirs have their chance.
fn move_in_plan(one: MoveInTree, starts_a_line: bool, has_games: bool) -> Text {
    let position = one.node.state.position();
    let mut name = notation::san(position, one.choice.legal);
    let number = notation::move_number(position);
    if starts_a_line || !number.ends_with("...") {
        name = format!("{number} {name}");
    }
    let mistake = repertoire::confirmed_mistake(one);
    let mark = mistake.map(|verdict| Text::of_class(verdict.class, verdict.class.mark()));
    if one.node.is_ours {
        Text::strong(name) + mark
    } else {
        let basis = match one.choice.games.games {
            _ if !has_games => String::new(),
            0 => ", a guess".to_owned(),
            games => format!(", {}", count(games, "game")),
        };
        Text::from(name) + mark + Text::faint(format!(" ({}{basis})", percent(one.choice.chance)))
    }
}

/// For each weakness that the text has named: whether the plan goes there, and if not, why not.
fn steering(prepared: &Prepared, viewer: &mut Viewer) -> Option<Section> {
    let paths = Paths::of(&prepared.tree);
    let mistakes = prepared.repeated_mistakes.iter().take(MISTAKES_IN_TEXT);
    let spots = prepared.habits.iter().flat_map(|habits| &habits.weak_spots);
    let all = (mistakes.map(|one| (&one.path, "?"))).chain(spots.map(|one| (&one.path, "")));
    let entries = Vec::from_iter(all.filter_map(|(path, mark)| {
        let words = steering_in_words(prepared, path)?;
        let entry = Entry::new(paths.numbered(path) + mark).detail(words);
        Some(entry.linked(viewer.link(THEIR_GAMES, path, &[], &[])))
    }));
    let heading = "Whether the plan steers into their weaknesses";
    (!entries.is_empty()).then(|| Section::of_list(heading, "", List::new(entries).with_boards(0)))
}

fn steering_in_words(prepared: &Prepared, path: &[Move]) -> Option<String> {
    let paths = Paths::of(&prepared.tree);
    let at = |ply: usize, played: Move| numbered(&paths.end(&path[..ply]), &[played]);
    Some(match *prepared.steering.get(path)? {
        Steering::Reached(reach) => format!("Yes, in {} of games.", percent(reach)),
        _ if !prepared.complete => "Not so far.".to_owned(),
        Steering::Unsound { ply, pawns } => {
            format!(
                "No: your moves up to {} would give up {pawns:.2} pawns.",
                at(ply, path[ply])
            )
        }
        Steering::Kept { ply, instead } => format!("No: your repertoire has {}.", at(ply, instead)),
        Steering::Outdone { ply, instead } => format!(
            "No: over all of their replies, {} promises more than {}.",
            at(ply, instead),
            at(ply, path[ply])
        ),
        Steering::Unanswered { ply, reach } => format!(
            "No: {} of games get as far as {}, and your moves to learn gain more elsewhere.",
            percent(reach),
            at(ply, path[ply])
        ),
    })
}

fn traps(prepared: &Prepared, viewer: &mut Viewer) -> Section {
    let tree = &prepared.tree;
    let entry = |trap: MoveInTree| {
        let verdict = Verdict {
            line: tree.punishment(trap),
            ..trap.choice.verdict.clone()?
        };
        let mut how_often = format!("In {} of games", percent(trap.reach()));
        how_often += &match (trap.choice.games.games, trap.node.games) {
            _ if !prepared.opponent.has_enough_games() => String::new(),
            (0, 0) => ", by the model alone: none of their games has this position".to_owned(),
            (0, had) => format!(
                ", by the model alone: they have avoided it in {}",
                count(had, "game")
            ),
            (games, had) => format!("; they have played it in {games} of {had}"),
        };
        let arrows = Vec::from_iter(verdict.line.first().map(|&answer| (answer, Class::Ok)));
        let link = viewer.link(REPERTOIRE, &trap.path(), &arrows, beginning(&verdict.line));
        let entry = Paths::of(tree).mistake(&trap.path(), &verdict, &(how_often + "."));
        Some(entry.linked(link))
    };
    let list = List::new(tree.traps().into_iter().filter_map(entry).collect());
    let explanation = match list.total {
        0 => "No one bad move is likely enough to be worth learning.",
        _ => "",
    };
    Section::of_list("Traps", explanation, list.cut_in_text_at(TRAPS_IN_TEXT))
}

fn additions(tree: &RepertoireTree) -> Additions {
    let mut additions = Additions::default();
    for trap in tree.traps() {
        let line = numbered(trap.after().position(), beginning(&tree.punishment(trap)));
        additions.remark(&trap.path(), format!("Punish it with {line}."));
    }
    for ours in tree.our_moves() {
        let replies = ours
            .choice
            .next
            .iter()
            .flat_map(|&next| &tree.nodes[next].choices);
        let bad = replies.filter(|reply| reply.verdict.as_ref().is_some_and(Verdict::is_error));
        let chance: f64 = bad.map(|reply| reply.chance).sum();
        if chance >= NOTABLE_RISK {
            let remark = format!("They go wrong here {} of the time.", percent(chance));
            additions.remark(&ours.path(), remark);
        }
    }
    additions
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct PrepareReport {
    #[serde(flatten)]
    repertoire: RepertoireReport,
    max_loss: f64,
    /// How many of our moves are new.
    size: usize,
    /// Where the lines end, the likeliest first.
    ends: Vec<EndEntry>,
    scouting: Option<Scouting>,
    work: Work,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct EndEntry {
    path: Vec<String>,
    reach: f64,
    eval: Option<Eval>,
    /// Those that each side is expected to make in the next few plies. Only the likeliest ends have them.
    mistakes: Option<BySide<f64>>,
}

impl EndEntry {
    fn new(prepared: &Prepared, end: MoveInTree) -> Self {
        let outlook = prepared.outlooks.get(&hash(end.after().position()));
        Self {
            path: Paths::of(&prepared.tree).sans(&end.path()),
            reach: repertoire::chance(end.reach()),
            eval: end.eval(),
            mistakes: outlook.map(|one| BySide::new(|side| rounded(*one.mistakes.get(side), 3))),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct Scouting {
    #[serde(flatten)]
    games: GamesEntry,
    plays: Vec<HabitEntry>,
    weak_spots: Vec<WeakSpotEntry>,
    mistakes: Vec<RepeatedMistakeEntry>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct GamesEntry {
    games: u32,
    score: Option<f64>,
    last_played: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct HabitEntry {
    path: Vec<String>,
    #[serde(flatten)]
    games: GamesEntry,
    out_of: u32,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct WeakSpotEntry {
    path: Vec<String>,
    games: u32,
    score: f64,
    interval: [f64; 2],
    beyond_chance: bool,
    /// Whether the plan leads there, in words.
    steering: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct RepeatedMistakeEntry {
    #[serde(flatten)]
    mistake: RepertoireMistake,
    out_of: u32,
    score: Option<f64>,
    /// Whether the plan leads there, in words.
    steering: Option<String>,
}

impl Scouting {
    fn new(prepared: &Prepared, habits: &Habits) -> Self {
        let paths = Paths::of(&prepared.tree);
        let games = |games: Tally| GamesEntry {
            games: games.games,
            score: their_score(games, paths.side),
            last_played: games.last_played.map(|day| day.to_string()),
        };
        let plays = habits.moves.iter().map(|habit| HabitEntry {
            path: paths.sans(&habit.path),
            games: games(habit.games),
            out_of: habit.out_of,
        });
        let weak_spots = habits.weak_spots.iter().map(|spot| WeakSpotEntry {
            path: paths.sans(&spot.path),
            games: spot.games,
            score: rounded(spot.score, 3),
            interval: spot.interval.map(|end| rounded(end, 3)),
            beyond_chance: spot.is_beyond_chance,
            steering: steering_in_words(prepared, &spot.path),
        });
        let mistakes = (prepared.repeated_mistakes.iter()).map(|one| RepeatedMistakeEntry {
            mistake: RepertoireMistake::new(paths, &one.path, &one.verdict, one.games),
            out_of: one.out_of,
            score: their_score(one.games, paths.side),
            steering: steering_in_words(prepared, &one.path),
        });
        Self {
            games: games(habits.games),
            plays: plays.collect(),
            weak_spots: weak_spots.collect(),
            mistakes: mistakes.collect(),
        }
    }
}
