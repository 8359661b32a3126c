use super::*;
use crate::{
    app::{Options, Workbench, task::Control},
    input::{filters::Filters, left_out::LeftOut, unusual::Interest},
};

const MOVES: &str = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7";

/// `tags` are pairs such as `White=Doe`, with `|` between them.
fn game(tags: &str, moves: &str) -> String {
    let pairs = tags.split('|').filter_map(|pair| pair.split_once('='));
    let tags = String::from_iter(pairs.map(|(name, value)| format!("[{name} \"{value}\"]\n")));
    format!("{tags}\n{moves}\n\n")
}

/// The player has White in each, against someone new.
fn games_of(white: &str, dates: &[&str]) -> String {
    let one = |(round, date)| {
        game(
            &format!("White={white}|Black={round}{white:.1}|Date={date}"),
            MOVES,
        )
    };
    dates.iter().enumerate().map(one).collect()
}

struct Outcome {
    name: Option<String>,
    /// The records' numbers, the oldest game first.
    numbers: Vec<u64>,
    ids: Vec<String>,
    left_out: LeftOut,
    notes: String,
}

async fn read(texts: &[&str], name: Option<&str>, last: u32) -> Result<Outcome, String> {
    let source = |text: &&str| Source::sent("games", (*text).to_owned()).unwrap();
    let sources = Sources {
        list: texts.iter().map(source).collect(),
        filters: Filters {
            last: last.try_into().ok(),
            ..Filters::default()
        },
        ..Sources::default()
    };
    let (workbench, control) = (Workbench::new(Options::default()), Control::default());
    let whose = Whose::named(name, "player")?;
    let chosen = sources
        .games_of(whose, Interest::Openings, &workbench, &control)
        .await?;
    let mut games = chosen.fold(&control, Vec::new(), Vec::push).await?;
    games.sort_by_key(|game| game.time);
    Ok(Outcome {
        name: chosen.name,
        numbers: games.iter().map(|game| game.found.number).collect(),
        ids: games.into_iter().map(|game| game.identity.id()).collect(),
        left_out: chosen.left_out,
        notes: control.notes.texts().join("\n"),
    })
}

#[tokio::test]
async fn the_person_is_the_name_in_nearly_every_game_of_each_file() {
    let years = ["2021", "2022", "2023"];
    let (club, online) = (games_of("Doe, Jan", &years), games_of("knight99", &years));
    let both = read(&[&club, &online], None, 0).await.unwrap();
    assert_eq!(
        (both.name.as_deref(), both.numbers.len()),
        (Some("Doe, Jan"), 6)
    );
    assert!(both.notes.contains("one player: Doe, Jan; knight99"));

    let collection = club.clone() + &online;
    assert_eq!(read(&[&collection], None, 0).await.unwrap().name, None);
    let named = read(&[&collection], Some("Doe; knight99"), 0)
        .await
        .unwrap();
    assert_eq!(named.numbers.len(), 6);
    let one = read(&[&club, &online], Some("Doe"), 0).await.unwrap();
    assert!(one.numbers.len() == 3 && one.notes.contains("someone else"));

    let a_match = game("White=Doe|Black=Roe", MOVES) + &game("White=Roe|Black=Doe", MOVES);
    let refusal = read(&[&a_match], None, 0).await.err().unwrap();
    assert!(refusal.contains("\"Doe\" and \"Roe\""), "{refusal}");
}

#[tokio::test]
async fn the_latest_games_are_the_persons_and_only_those_that_count() {
    let text = games_of(
        "Smith, Anna",
        &["2020.05.01", "2019.05.01", "2020.06.01", "9020.06.02"],
    ) + &game("White=Anna Smith|Black=x|Date=2020.07.01", "1-0")
        + &games_of("Smith, John", &["2024"; 3]);
    let found = read(&[&text, &text], Some("Smith, Anna"), 2).await.unwrap();
    assert_eq!(found.numbers, [1, 3]);
    assert_eq!([found.left_out.forfeits, found.left_out.copies], [1, 3]);
    assert!(found.notes.contains("still to come"));
}

#[tokio::test]
async fn a_file_that_leaves_day_and_month_open_is_named_where_it_matters() {
    for (dates, latest, is_told) in [
        (["08.03.2021", "01.04.2021", "25.02.2021"], 2, false),
        (["08/03/2021", "01/04/2021", "02/25/2021"], 1, false),
        (["08.03.2021", "01.04.2021", "02.02.2021"], 2, true),
        (["08.03.2022", "01.04.2021", "02.02.2020"], 1, false),
    ] {
        let found = read(&[&games_of("Doe", &dates)], None, 1).await.unwrap();
        assert_eq!(found.numbers, [latest], "{dates:?}");
        assert_eq!(found.notes.contains("comes first"), is_told, "{dates:?}");
    }
}

#[tokio::test]
async fn a_copy_counts_once_however_it_is_written_and_a_repeated_game_twice() {
    let original = game(
        "White=Doe, Jan|Black=Roe, Kim|Date=2024.03.09|Round=2",
        MOVES,
    );
    let annotated = MOVES.replace("a6", "a6! {Morphy} (3... Nf6)");
    for (tags, moves, games) in [
        (
            "White=Jan Doe|Black=Roe,K|Date=9 March 2024|Round=2.14",
            annotated.as_str(),
            1,
        ),
        ("White=Doe, Jan|Black=Roe, Kim|Date=2024.??.??", MOVES, 1),
        ("White=Doe, Jan|Black=Roe, Kim|Date=2024.03.10", MOVES, 2),
        (
            "White=Doe, Jan|Black=Roe, Kim|Date=2024.03.09|Round=4",
            MOVES,
            2,
        ),
        ("White=Doe, Jan|Black=Roe, Kai|Date=2024.03.09", MOVES, 2),
    ] {
        let found = read(&[&original, &game(tags, moves)], Some("Doe"), 0)
            .await
            .unwrap();
        assert_eq!(found.numbers.len(), games, "{tags}");
    }
}

#[tokio::test]
async fn a_games_id_is_that_of_its_copy_unless_it_is_short_enough_to_be_played_twice() {
    let long = "a3 a6 b3 b6 c3 c6 d3 d6 e3 e6 f3 f6 g3 g6 h3 h6 a4 a5 b4 b5 \
        c4 c5 d4 d5 e4 e5 f4 f5 g4 g5 h4 h5 axb5 axb4 cxd5 cxd4 exf5 exf4 gxh5 gxh4 *";
    for (moves, is_same) in [(long, true), (MOVES, false)] {
        let original = game(
            "White=Doe, Jan|Black=Roe, Kim|Date=2024.03.09|Round=2",
            moves,
        );
        let other = game("White=Jan Doe|Black=Roe,K|Date=09.03.2024", moves);
        let original = read(&[&original], Some("Doe"), 0).await.unwrap().ids;
        let other = read(&[&other], Some("Doe"), 0).await.unwrap().ids;
        assert_eq!((original.len(), original == other), (1, is_same));
    }
}

#[tokio::test]
async fn what_is_not_usual_play_is_left_out_and_counted() {
    let odds = "FEN=rnbqkbnr/pppppppp/8/8/8/P7/1PPPPPPP/1NBQKBNR w Kkq - 0 1";
    for (tags, moves, expected) in [
        ("Black=Roe", "1. e4 1-0", [1, 0, 0]),
        ("Black=Roe|Result=+:-", "1. e4 e5", [1, 0, 0]),
        (
            "Black=Roe|Termination=Time forfeit",
            "1. e4 e5 1-0",
            [0, 0, 0],
        ),
        (odds, MOVES, [0, 1, 0]),
        ("Black=maia5|BlackTitle=BOT", MOVES, [0, 0, 1]),
        ("Black=lichess AI level 3", MOVES, [0, 0, 1]),
        ("Black=Stockfish 16", MOVES, [0, 0, 1]),
        ("Black=Coach-Mae|Event=Play vs Coach", MOVES, [0, 0, 1]),
        (
            "Black=Martin|Link=https://www.chess.com/game/computer/1",
            MOVES,
            [0, 0, 1],
        ),
        ("Black=Fritz Abbot", MOVES, [0, 0, 0]),
        ("Black=Roe|WhiteTitle=BOT", MOVES, [0, 0, 0]),
    ] {
        let text = game(&format!("White=Doe|{tags}"), moves);
        let Outcome {
            left_out, numbers, ..
        } = read(&[&text], Some("Doe"), 0).await.unwrap();
        assert_eq!(
            [left_out.forfeits, left_out.odds, left_out.computers],
            expected,
            "{tags}"
        );
        assert_eq!(numbers.is_empty(), expected != [0; 3], "{tags}");
    }
}
