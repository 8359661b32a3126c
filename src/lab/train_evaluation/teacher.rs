//! Stockfish's lines for many positions.
//!
//! A line of depth 1 ends in a quiet position, and its score is Stockfish's evaluation there. So one
//! search with several lines gives as many examples, for little more than the cost of asking. Many
//! positions teach a small network more than deep scores do.

use std::{
    io::{self, BufRead, BufReader, Write},
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    thread,
};

use shakmaty::{CastlingMode, Chess, EnPassantMode, Move, Position, fen::Epd, uci::UciMove};

pub(super) struct Question<'a> {
    pub position: &'a Chess,
    /// The moves to choose from, or none for all.
    pub moves: Vec<Move>,
}

/// Where a line ends.
pub(super) struct Leaf {
    pub position: Chess,
    /// For the side to move there.
    pub centipawns: i32,
}

pub(super) struct Teacher {
    process: Child,
    questions: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Question<'_> {
    fn commands(&self) -> String {
        // A fifty-move count would damp the scores.
        let epd = Epd::from_position(self.position, EnPassantMode::Legal);
        let mut text = format!("position fen {epd} 0 1\ngo depth 1");
        if !self.moves.is_empty() {
            text += " searchmoves";
        }
        for legal in &self.moves {
            text += &format!(" {}", legal.to_uci(CastlingMode::Standard));
        }
        text + "\n"
    }

    fn leaf(&self, info: &str) -> Option<Leaf> {
        let (facts, variation) = info.split_once(" pv ")?;
        let (number, _) = facts.split_once(" cp ")?.1.split_once(' ')?;
        let mut centipawns: i32 = number.parse().ok()?;
        let mut position = self.position.clone();
        for word in variation.split_ascii_whitespace() {
            position.play_unchecked(word.parse::<UciMove>().ok()?.to_move(&position).ok()?);
            centipawns = -centipawns;
        }
        (!position.is_check()).then_some(Leaf {
            position,
            centipawns,
        })
    }
}

impl Teacher {
    pub(super) fn start() -> io::Result<Self> {
        let mut process = Command::new("stockfish")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut questions = process.stdin.take().expect("it is piped");
        // No position comes twice, and a small hash stays in the processor's cache.
        writeln!(questions, "setoption name Hash value 1")?;
        Ok(Self {
            answers: BufReader::new(process.stdout.take().expect("it is piped")),
            questions,
            process,
        })
    }

    /// For each question, the ends of so many lines, the best first.
    pub(super) fn ask(
        &mut self,
        questions: &[Question],
        lines: usize,
    ) -> io::Result<Vec<Vec<Leaf>>> {
        let mut text = format!("setoption name MultiPV value {lines}\n");
        text.extend(questions.iter().map(Question::commands));
        let (input, output) = (&mut self.questions, &mut self.answers);
        thread::scope(|scope| {
            // Stockfish finishes each search before it starts the next.
            let asking = scope.spawn(move || input.write_all(text.as_bytes()));
            let answers = questions.iter().map(|one| answer(one, output)).collect();
            asking.join().expect("writing does not panic").and(answers)
        })
    }

    pub(super) fn quit(mut self) -> io::Result<()> {
        drop(self.questions);
        self.process.wait().map(drop)
    }
}

fn answer(question: &Question, output: &mut impl BufRead) -> io::Result<Vec<Leaf>> {
    let mut leaves = Vec::new();
    for line in output.lines() {
        match line? {
            line if line.starts_with("bestmove") => return Ok(leaves),
            line => leaves.extend(question.leaf(&line)),
        }
    }
    Err(io::Error::other("Stockfish ended early"))
}
