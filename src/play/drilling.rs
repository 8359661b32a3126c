//! Runs a drill: shows each question, and takes answers until one ends it.

use std::ops::ControlFlow;

use shakmaty::Position;

use super::console::Console;
use crate::{
    app::drill::Training,
    chess::{fen, notation::read_answer},
    report::{
        board::Diagram,
        drill,
        style::{FAINT, STRONG, paint},
    },
    study::drill::Question,
    text::printable,
};

const HELP: &str = "Type a move, such as Nf3 or g1f3, or else hint, show, drop, board or quit.\n";

pub(crate) async fn run<C: Console>(
    training: &mut Training,
    console: &mut C,
) -> Result<(), C::Stop> {
    let mut question = training.question().await?;
    if question.is_none() {
        let summary = training.summary();
        let advice = if summary.moves > 0 {
            " Add --all to practise anyway."
        } else {
            ""
        };
        return console.show(&format!("{}{advice}\n", drill::summary(&summary)));
    }
    console.show(&format!("{}\n{HELP}", drill::summary(&training.summary())))?;
    while let Some(open) = &question {
        show(open, console)?;
        if take_answers(open, training, console).await?.is_break() {
            break;
        }
        question = training.question().await?;
    }
    console.show(&format!(
        "\n{}\n",
        paint(STRONG, drill::summary(&training.summary()))
    ))
}

fn show<C: Console>(question: &Question, console: &mut C) -> Result<(), C::Stop> {
    let state = question.line.end();
    let position = state.position();
    let title = Some(printable(&question.title)).filter(|_| question.is_first);
    let headings = title.into_iter().chain([question.line.numbered_moves()]);
    let mut text = "\n".to_owned();
    text.extend(
        headings
            .filter(|line| !line.is_empty())
            .map(|line| paint(STRONG, line) + "\n"),
    );
    text += &Diagram::of(&state, console.look(), position.turn().is_black()).draw(position.board());
    let fen = paint(FAINT, fen::write(position));
    console.show(&format!("{text}{fen}\n{}\n", drill::task(question)))
}

/// Breaks if the player leaves.
async fn take_answers<C: Console>(
    question: &Question,
    training: &mut Training,
    console: &mut C,
) -> Result<ControlFlow<()>, C::Stop> {
    let position = question.line.end_position();
    while let Some(typed) = console
        .ask(position.turn().fold_wb("White> ", "Black> "))
        .await?
    {
        let answer = match typed.to_lowercase().as_str() {
            "quit" | "exit" => break,
            "show" | "skip" => Ok(None),
            "drop" if training.drop_question().await? => {
                console.show(
                    "This will not be asked again. A drill with --undrop brings it back.\n",
                )?;
                return Ok(ControlFlow::Continue(()));
            }
            "drop" => {
                Err("A file of progress cannot hold that: drill without --progress.\n".to_owned())
            }
            "help" | "?" => Err(HELP.to_owned()),
            "hint" => Err(drill::hint(training.hint()?) + "\n"),
            "board" => show(question, console).map(|()| Err(String::new()))?,
            _ => (read_answer(position, &typed).map(Some)).map_err(|why| format!("{why}\n")),
        };
        match answer {
            Err(reply) => console.show(&reply)?,
            Ok(played) => {
                let feedback = training.answer(played).await?;
                console.show(&(drill::feedback(&feedback) + "\n"))?;
                if feedback.grade.ends_the_question() {
                    return Ok(ControlFlow::Continue(()));
                }
            }
        }
    }
    Ok(ControlFlow::Break(()))
}
