//! What is said of a position, and of the move that was played in it.

use shakmaty::{Chess, Move};

use crate::{
    analysis::{Analysis, Miss, Risk, Verdict},
    chess::{fen, notation, score::Outcome, side::Side, state::Status},
    engine::evaluator::Limit,
    human::COVERED_RATINGS,
    metric::classify::{Class, Flag},
    report::{
        document::{Text, Tone},
        mistake::{self, Mistake},
        phrases::{out_of_100, percent},
    },
};

const GOOD_MOVES_NAMED: usize = 4;
pub(crate) const TRAPS_NAMED: usize = 2;

/// A position of a game, and the move that the game goes on with.
#[derive(Clone, Copy)]
pub(crate) struct Ply<'a> {
    pub analysis: &'a Analysis,
    /// `Some(None)` is a null move.
    pub played: Option<Option<Move>>,
}

impl<'a> Ply<'a> {
    pub(crate) fn new(analysis: &'a Analysis, played: Option<Move>) -> Self {
        Self {
            analysis,
            played: played.map(Some),
        }
    }

    pub(crate) fn verdict(self) -> Option<&'a Verdict> {
        self.analysis.verdict_on(self.played??)
    }

    pub(crate) fn mistake(self) -> Option<Mistake<'a>> {
        let verdict = self.verdict().filter(|verdict| verdict.is_mistake())?;
        Some(Mistake::new(self.analysis.position(), verdict))
    }

    /// The move with its number, or the number alone.
    pub(crate) fn name(self) -> String {
        let position = self.analysis.position();
        let number = notation::move_number(position);
        match self.played {
            Some(played) => format!("{number} {}", san_or_null(position, played)),
            None => number,
        }
    }

    /// A mistake's headline, which with a rating ends such as "(careless miss)".
    pub(crate) fn headline(self, mistake: Mistake) -> Text {
        let risk = self.analysis.risk.as_ref();
        let miss = risk.and_then(|risk| match risk.miss(mistake.verdict)? {
            Miss::Careless if risk.is_treacherous() => Some("rare"),
            miss => Some(miss.name()),
        });
        mistake.headline() + miss.map(|miss| format!(" ({miss} miss)"))
    }

    /// All that is said of the move, if it is a mistake.
    pub(crate) fn remark(self) -> Option<String> {
        let mistake = self.mistake()?;
        Some(format!("{}. {}", self.headline(mistake), mistake.details()))
    }

    /// A game is not called decided beside the move that changed its result, nor where endgame
    /// tables give that result.
    pub(crate) fn flags(self) -> impl Iterator<Item = Flag> {
        let says_more = self.mistake().is_some() || table_result(self.analysis).is_some();
        let flags = self.analysis.flags.iter().copied();
        flags.filter(move |&flag| !(says_more && flag == Flag::Decided))
    }

    /// How the game ended, or else the flags and the result by endgame tables.
    pub(crate) fn status(self) -> String {
        let mut words = Vec::from_iter(self.flags().map(|flag| flag.name().replace('_', " ")));
        words.extend(table_verdict(self.analysis));
        match self.analysis.status() {
            _ if !self.analysis.is_over() => words.join(", "),
            Status::Checkmate => format!("Checkmate: {} wins", self.analysis.turn().other().name()),
            Status::Stalemate => "Stalemate".to_owned(),
            _ => "Draw by the rules".to_owned(),
        }
    }

    /// The result by endgame tables, the flags, and the traps but for the move that was played.
    pub(crate) fn observations(self) -> Vec<Text> {
        let analysis = self.analysis;
        let traps = traps(analysis).filter(|trap| self.played != Some(Some(trap.legal)));
        let traps = traps.take(TRAPS_NAMED).map(|one| tempting(analysis, one));
        self.circumstances().map(Text::from).chain(traps).collect()
    }

    pub(crate) fn circumstances(self) -> impl Iterator<Item = String> {
        let result = table_verdict(self.analysis).map(|said| format!("Result: {said}."));
        result
            .into_iter()
            .chain(self.flags().map(|flag| explain(flag).to_owned()))
    }

    /// What a page says beside the position's board.
    pub(crate) fn caption(self) -> Vec<Text> {
        let analysis = self.analysis;
        let eval = analysis.eval().map(|eval| format!(", eval {eval}"));
        let mut first = Text::from(format!("{} to move", analysis.turn().name())) + eval + ".";
        first += analysis.risk.as_ref().map(|risk| {
            let share = percent(risk.blunder);
            format!(" At {}, {share} play a bad move.", rating_of(risk))
        });
        [vec![first], self.observations(), vec![fen_of(analysis)]].concat()
    }

    /// The tempting mistakes, the one that was played, and the best moves.
    pub(crate) fn arrows(self) -> Vec<(Move, Class)> {
        let analysis = self.analysis;
        let played = self.mistake().map(|mistake| mistake.verdict);
        let traps = traps(analysis).filter(|trap| played.is_none_or(|one| one.legal != trap.legal));
        let good = analysis.moves_of(Class::Ok).take(GOOD_MOVES_NAMED);
        let shown = traps.take(TRAPS_NAMED).chain(played).chain(good);
        shown.map(|one| (one.legal, one.class)).collect()
    }
}

pub(crate) fn traps(analysis: &Analysis) -> impl Iterator<Item = &Verdict> {
    analysis.traps.iter()
}

pub(crate) fn trap(analysis: &Analysis, verdict: &Verdict) -> Text {
    Mistake::new(analysis.position(), verdict).as_trap(analysis.chance_of(verdict.legal))
}

pub(crate) fn tempting(analysis: &Analysis, verdict: &Verdict) -> Text {
    Text::from("Tempting: ") + trap(analysis, verdict)
}

pub(crate) fn fen_of(analysis: &Analysis) -> Text {
    Text::new(Tone::Fen, fen::write(analysis.position()))
}

pub(crate) fn san_or_null(position: &Chess, played: Option<Move>) -> String {
    played.map_or("--".to_owned(), |legal| notation::san(position, legal))
}

pub(crate) fn explain(flag: Flag) -> &'static str {
    match flag {
        Flag::Forced => "Forced: there is only one legal move.",
        Flag::OnlyMove => "Only move: just one move is ok.",
        Flag::Recapture => {
            "Recapture: every ok move takes back, so it is easier than the ratio says."
        }
        Flag::Decided => {
            "Decided: one side is three pawns or more ahead, so the ratio says little."
        }
    }
}

/// Such as "Nf3, d4, Bc4, e3 and 2 more".
pub(crate) fn good_moves(analysis: &Analysis) -> String {
    let named = analysis.moves_of(Class::Ok).take(GOOD_MOVES_NAMED);
    let named = Vec::from_iter(named.map(|one| notation::san(analysis.position(), one.legal)));
    match analysis.counts().ok - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

/// The rating that a risk speaks for, which is the nearest that the data covers.
pub(crate) fn rating_of(risk: &Risk) -> String {
    let player = risk.player;
    match (player.rating).clamp(*COVERED_RATINGS.start(), *COVERED_RATINGS.end()) {
        covered if covered == player.rating => player.describe_rating(),
        covered => format!(
            "Lichess {covered} (the data's nearest to {})",
            player.own_rating()
        ),
    }
}

/// The depth that was asked for, or under another limit the depth that the position reached.
pub(crate) fn depth(analysis: &Analysis) -> u8 {
    match analysis.settings.limit {
        Limit::Depth(depth) => depth,
        _ => analysis.own_search.map_or(0, |(depth, _)| depth),
    }
}

pub(crate) fn limit(analysis: &Analysis) -> String {
    match analysis.settings.limit {
        Limit::Depth(depth) => format!("depth {depth}"),
        Limit::Nodes(1) => "1 node a move".to_owned(),
        Limit::Nodes(nodes) => format!("{nodes} nodes a move"),
        Limit::Milliseconds(time) => format!("{time} ms a move"),
    }
}

pub(crate) fn method(analysis: &Analysis) -> String {
    let thresholds = analysis.settings.thresholds;
    let (ok, bad, unit) = (thresholds.ok, thresholds.bad, thresholds.scale.unit());
    format!(
        "{} at {}. Ok moves lose less than {ok} {unit}, bad ones {bad} or more.",
        analysis.engine,
        limit(analysis)
    )
}

/// What bars and charts show: the sharpness, or without that the risk.
pub(crate) fn gauge(analysis: &Analysis) -> Option<f64> {
    (analysis.sharpness()).or(analysis.risk.as_ref().map(|risk| risk.blunder))
}

/// Such as "0.84 ████████░░". Without a sharpness, the bar is the risk's.
pub(crate) fn sharpness_bar(analysis: &Analysis) -> Text {
    let sharpness = analysis.sharpness().map(|share| format!("{share:.2} "));
    Text::from(sharpness) + gauge(analysis).map(Text::bar)
}

/// White's winning chance, out of 100.
pub(crate) fn lead(analysis: &Analysis) -> u8 {
    out_of_100(analysis.white_chance())
}

/// For the side to move.
pub(crate) fn table_result(analysis: &Analysis) -> Option<Outcome> {
    mistake::table_result(analysis.best()?)
}

/// Who wins by endgame tables. `Some(None)` is a draw.
pub(crate) fn table_winner(analysis: &Analysis) -> Option<Option<Side>> {
    Some(match table_result(analysis)? {
        Outcome::Win => Some(analysis.turn()),
        Outcome::Loss => Some(analysis.turn().other()),
        Outcome::Draw => None,
    })
}

/// Such as "White wins by the tables".
pub(crate) fn table_verdict(analysis: &Analysis) -> Option<String> {
    Some(match table_winner(analysis)? {
        Some(winner) => format!("{} wins by the tables", winner.name()),
        None => "drawn by the tables".to_owned(),
    })
}

/// The mean loss, unless the losses are changes of a table's result.
pub(crate) fn expected_loss(analysis: &Analysis) -> Option<f64> {
    let risk = analysis.risk.as_ref()?;
    table_result(analysis)
        .is_none()
        .then_some(risk.expected_loss)
}
