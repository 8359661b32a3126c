//! Names, and what players type for them.

use super::{named, search, table::OPENINGS};
use crate::chess::line::Line;

fn name_after(moves: &str) -> Option<&'static str> {
    Line::parse(moves)
        .unwrap()
        .end()
        .opening()
        .map(|opening| opening.name)
}

#[test]
fn a_line_has_the_name_of_its_last_named_position_however_it_got_there() {
    assert_eq!(name_after("e4 e5 f4 exf4"), Some("King's Gambit Accepted"));
    assert_eq!(
        name_after("f4 e5 e4 exf4 a3 a6"),
        Some("King's Gambit Accepted")
    );
    assert_eq!(name_after(""), None);
    assert!(
        OPENINGS
            .iter()
            .all(|one| Line::of(one).end().opening() == Some(one))
    );
}

#[test]
fn a_name_is_found_as_players_spell_it() {
    for (typed, name) in [
        ("King's Gambit", "King's Gambit"),
        ("kings gambit", "King's Gambit"),
        ("Exchange French", "French Defense: Exchange Variation"),
        (
            "french defence, exchange",
            "French Defense: Exchange Variation",
        ),
        ("Exchange Slav", "Slav Defense: Exchange Variation"),
        ("Moscow Sicilian", "Sicilian Defense: Moscow Variation"),
        ("najdorf", "Sicilian Defense: Najdorf Variation"),
        ("Najdorff", "Sicilian Defense: Najdorf Variation"),
        (
            "Poisoned Pawn Najdorf",
            "Sicilian Defense: Najdorf Variation, Poisoned Pawn Variation",
        ),
        ("Giuoco Pianissimo", "Italian Game: Giuoco Pianissimo"),
        ("Caro Kann", "Caro-Kann Defense"),
        ("Gruenfeld", "Grünfeld Defense"),
        ("King’s Indian", "King's Indian Defense"),
        ("the Spanish", "Ruy Lopez"),
        ("Berlin", "Ruy Lopez: Berlin Defense"),
        ("QGD", "Queen's Gambit Declined"),
        ("Scotch", "Scotch Game"),
        ("Scotch Gambit", "Scotch Game: Scotch Gambit"),
        ("Evans Gambit", "Italian Game: Evans Gambit"),
        ("Stafford", "Petrov's Defense: Stafford Gambit"),
        ("Italian Opening", "Italian Game"),
        ("Four Knights", "Four Knights Game"),
        (
            "Spanish Four Knights",
            "Four Knights Game: Spanish Variation",
        ),
        ("Caro", "Caro-Kann Defense"),
        ("Centre Counter", "Scandinavian Defense"),
        ("Fantasy Variation", "Caro-Kann Defense: Maróczy Variation"),
        (
            "Steinitz French",
            "French Defense: Classical Variation, Steinitz Variation",
        ),
        ("Jobava London", "Rapport-Jobava System"),
        ("London System", "Queen's Pawn Game: London System"),
        ("Orangutan", "Polish Opening"),
        (
            "Rossolimo",
            "Sicilian Defense: Nyezhmetdinov-Rossolimo Attack",
        ),
        ("Marshall Attack", "Ruy Lopez: Marshall Attack"),
    ] {
        assert_eq!(
            named(typed).unwrap().map(|one| one.name),
            Some(name),
            "{typed}"
        );
    }
}

#[test]
fn a_name_stands_for_its_moves_and_more_may_follow() {
    let moves = |text| Line::parse(text).map(|line| line.numbered_moves());
    assert_eq!(moves("King's Gambit").unwrap(), "1. e4 e5 2. f4");
    assert_eq!(
        moves("kings gambit 2...exf4 3.Nf3").unwrap(),
        "1. e4 e5 2. f4 exf4 3. Nf3"
    );
    assert!(
        moves("King's Gambit e4").is_err() && moves("d5").is_err() && moves("e4 French").is_err()
    );
}

#[test]
fn a_move_whose_number_does_not_follow_the_name_is_refused() {
    for text in ["Caro-Kann 3.e5", "Najdorf 6...e5", "Najdorf ...e5"] {
        let refusal = Line::parse(text).unwrap_err().to_string();
        assert!(refusal.contains("does not follow"), "{refusal}");
    }
    assert!(Line::parse("Najdorf 6. Bg5 e6").is_ok());
}

#[test]
fn an_ambiguous_name_gets_the_choices_and_other_words_are_no_name() {
    let refusal = named("Exchange").unwrap_err().to_string();
    assert!(
        refusal.contains("Ruy Lopez: Exchange Variation; "),
        "{refusal}"
    );
    for typed in ["hello world", "variation", "gambit", ""] {
        assert_eq!(named(typed).unwrap(), None, "{typed}");
    }
}

#[test]
fn openings_are_searched_by_words_and_codes() {
    let codes = |text| Vec::from_iter(search(text).iter().map(|one| one.eco));
    assert_eq!(codes("c33"), vec!["C33"; search("C33").len()]);
    assert_eq!(codes("B9"), codes("B90-B99"));
    assert!(codes("poisoned pawn B9").iter().all(|&eco| eco == "B97"));
    assert!(search("poisoned pawn").len() > search("poisoned pawn B9").len());
    assert!(!search("poisoned pawn B9").is_empty() && search("zzzz").is_empty());
}

#[test]
fn a_family_has_its_main_variations_first() {
    let variations = named("French").unwrap().unwrap().variations();
    assert_eq!(variations[0].name, "French Defense: Winawer Variation");
    assert!(
        variations
            .iter()
            .all(|one| one.family() == "French Defense")
    );
}
