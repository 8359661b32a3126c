use proptest::prelude::*;
use shakmaty::{
    CastlingMode, Chess, Color, EnPassantMode, Position, PositionError, Role, fen::Fen,
};

use super::{
    prior::MoveChances,
    tactics::{MATE, after_captures, after_checks, escapes},
    *,
};
use crate::chess::{
    line::Line,
    notation,
    random_games::{lines, seeded},
    state::GameState,
};

pub(super) const CLUB: Player = Player {
    rating: 1500,
    given: None,
    opponent_lead: 0,
    base_seconds: 600,
    increment_seconds: 0,
};

fn position(fen: &str) -> Chess {
    let position = fen
        .parse::<Fen>()
        .unwrap()
        .into_position(CastlingMode::Chess960);
    position
        .or_else(PositionError::ignore_too_much_material)
        .unwrap()
}

/// What a head of the network says of the game's last move.
fn of_last(
    head: fn(&GameState, &[Player]) -> Vec<MoveChances>,
    game: &str,
    player: &Player,
) -> f64 {
    let (earlier, last) = game.rsplit_once(' ').unwrap_or(("", game));
    let state = Line::parse(earlier).unwrap().end();
    let played = notation::read_move(state.position(), last).unwrap();
    let chances = head(&state, &[*player]).remove(0);
    chances.iter().find(|(one, _)| *one == played).unwrap().1
}

fn chance_of_last(game: &str, player: &Player) -> f64 {
    of_last(prior::guesses, game, player)
}

fn assert_is_distribution(state: &GameState) {
    let guess = prior::guesses(state, &[CLUB]).remove(0);
    let (moves, chances): (Vec<_>, Vec<_>) = guess.into_iter().unzip();
    assert_eq!(moves[..], state.position().legal_moves()[..]);
    assert!(chances.iter().all(|chance| (0.0..=1.0).contains(chance)));
    assert!(moves.is_empty() || (chances.iter().sum::<f64>() - 1.0).abs() < 1e-9);
}

#[test]
fn a_popular_opening_gets_the_moves_that_are_really_played() {
    let greedy = chance_of_last("e4 e5 Nf3 Nc6 Bc4 Nd4 Nxe5", &CLUB);
    assert!((0.12..0.3).contains(&greedy), "{greedy}");
}

#[test]
fn a_move_that_hangs_the_queen_looks_suspect() {
    let suspicion = |reply| of_last(prior::suspicions, &format!("e4 e5 Nf3 {reply}"), &CLUB);
    assert!(suspicion("Qh4") > 0.8 && suspicion("Nc6") < 0.05);
}

#[test]
fn earlier_moves_and_the_opponent_both_count() {
    let usual = chance_of_last("a3 a6 h3 h6 Nc3 Nc6 e4", &CLUB);
    assert_ne!(chance_of_last("Nc3 a6 h3 h6 a3 Nc6 e4", &CLUB), usual);
    let outrated = CLUB.against(1800);
    assert_ne!(chance_of_last("a3 a6 h3 h6 Nc3 Nc6 e4", &outrated), usual);
}

#[test]
fn people_take_back() {
    let chance = |reply| chance_of_last(&format!("e4 e5 d4 exd4 Qxd4 Qf6 Qxf6 {reply}"), &CLUB);
    assert!(chance("Nxf6") + chance("gxf6") > 0.95);
}

#[test]
fn weaker_players_walk_into_the_scholars_mate_more_often() {
    let falls = |rating| chance_of_last("e4 e5 Bc4 Nc6 Qh5 Nf6", &Player { rating, ..CLUB });
    assert!(falls(1000) > falls(2000));
}

#[test]
fn a_player_beyond_the_data_counts_as_its_nearer_end() {
    let chance = |rating, seconds| {
        chance_of_last(
            "e4",
            &Player {
                rating,
                base_seconds: seconds,
                increment_seconds: seconds,
                ..CLUB
            },
        )
    };
    assert_eq!(chance(0, 0), chance(*COVERED_RATINGS.start(), 0));
    assert_eq!(
        chance(u16::MAX, u32::MAX),
        chance(*COVERED_RATINGS.end(), 7200)
    );
}

#[test]
fn crowded_bare_and_finished_boards_get_chances() {
    for fen in [
        "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
        "kb6/nn1qQqQq/qQqQqQqQ/QqQqQqQq/qQqQqQqQ/QqQqQqQq/qQqQq1NN/6BK w - - 0 1",
        "k7/8/8/8/8/8/8/7K b - - 0 1",
        "k7/8/8/8/8/8/8/5KR1 w G - 0 1",
        "k7/8/8/8/8/8/8/6KR w H - 0 1",
        "8/8/8/2k5/3Pp3/8/8/4K3 b - d3 0 1",
        "k7/2Q5/8/8/8/8/8/7K b - - 0 1",
    ] {
        assert_is_distribution(&GameState::new(position(fen)));
    }
}

#[test]
fn the_glance_sees_exchanges_forks_and_mates() {
    let board = |placement: &str| placement.parse().unwrap();
    assert_eq!(
        after_captures(&board("7k/8/8/3n4/8/8/8/K2R4"), Color::White),
        5
    );
    assert_eq!(
        after_captures(&board("7k/8/4p3/3n4/8/8/8/K2R4"), Color::White),
        1
    );
    assert_eq!(
        after_checks(&board("r3k3/8/8/3N4/8/8/8/7K"), Color::White, -2),
        3
    );
    assert_eq!(
        after_checks(&board("6k1/5ppp/8/8/8/8/8/R6K"), Color::White, 2),
        MATE
    );
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn every_position_of_a_game_gets_chances(line in lines(120)) {
        for (state, _) in line.steps() {
            let position = state.position();
            assert_is_distribution(&state);
            if position.is_check() && position.ep_square(EnPassantMode::Legal).is_none() {
                let mut legal = position.legal_moves();
                legal.retain(|one| one.promotion().is_none_or(|role| role == Role::Queen));
                prop_assert_eq!(escapes(position.board(), position.turn()).count(), legal.len());
            }
        }
    }
}
