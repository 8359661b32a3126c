//! What one move is played for: what it attacks, and what it threatens.

use shakmaty::{Bitboard, Position, Role, Square};

use crate::{
    chess::score::Eval,
    motif::{
        evidence::{Evidence, passed},
        material::{exchange, points},
        sequence::{SERIOUS, Sequence},
        tactics::{self, attackers, threatens},
        wording,
    },
};

/// A threat that is no stronger than this, in centipawns, is only a plan.
const LEAST_THREAT: i32 = 150;

pub(super) struct Aim {
    pub weight: f64,
    /// It follows "which", as in "attacks the queen".
    pub text: String,
}

/// Of a line's first move. `score` is that move's, in centipawns for its player.
pub(super) fn of(line: &Sequence, score: i32, evidence: &Evidence) -> Option<Aim> {
    line.moves.first()?;
    let aims = [attack(line), threat(line, score, evidence)];
    aims.into_iter()
        .flatten()
        .max_by(|a, b| a.weight.total_cmp(&b.weight))
}

/// The men that a line's first move newly bears on, whether or not they could be won.
pub(super) fn pressed(line: &Sequence) -> Bitboard {
    let (before, after) = (line.before(0).board(), line.after(0).board());
    let side = line.attacker();
    let men = after.by_color(!side) & !after.kings();
    let is_pressed =
        |&man: &Square| attackers(after, man, side).count() > attackers(before, man, side).count();
    men.into_iter().filter(is_pressed).collect()
}

/// The men that it newly threatens to win, the dearest first. A move that can be taken for nothing
/// threatens none, unless the line shows that it is not taken.
pub(super) fn targets(line: &Sequence) -> Vec<Square> {
    let (first, side) = (line.moves[0], line.attacker());
    let is_taken = line
        .moves
        .get(1)
        .is_some_and(|reply| reply.to() == first.to());
    let can_be_won = |ply: usize, man: Square| {
        let board = line.before(ply).board();
        let defenders = attackers(board, man, !side).count();
        let attackers = attackers(board, man, side);
        let is_outnumbered =
            attackers.count() > defenders && board.role_at(man) == Some(Role::Pawn);
        let is_matched = |from| board.role_at(from) == Some(Role::King) && defenders > 0;
        attackers
            .into_iter()
            .any(|from| !is_matched(from) && threatens(board, from, man))
            || (is_outnumbered && wins_on(line, ply, man))
    };
    let board = line.after(0).board();
    let men = (board.by_color(!side) & !board.kings()).into_iter();
    let mut targets =
        Vec::from_iter(men.filter(|&man| !is_taken && can_be_won(1, man) && !can_be_won(0, man)));
    targets.sort_by_key(|&man| -board.role_at(man).map_or(0, points));
    targets
}

/// Whether the attacker would gain by capturing on a square, were it their turn before this ply.
fn wins_on(line: &Sequence, ply: usize, square: Square) -> bool {
    let position = match ply % 2 {
        0 => Some(line.before(ply).clone()),
        _ => passed(line.before(ply)),
    };
    position.is_some_and(|position| {
        let captures = position.capture_moves().into_iter();
        captures
            .filter(|one| one.to() == square)
            .any(|one| exchange(&position, one) > 0)
    })
}

fn attack(line: &Sequence) -> Option<Aim> {
    let targets = targets(line);
    let (&first, position) = (targets.first()?, line.after(0));
    let role = position.board().role_at(first)?;
    let man = |square| wording::piece(line, 1, square);
    let is_pinned = tactics::pins(position).any(|(pinned, _)| pinned == first);
    let is_won = line
        .capture_of(first, 0)
        .is_some_and(|ply| line.moves[ply].to() == first);
    let (weight, text) = match (role, targets.get(1)) {
        (Role::Pawn, _) if !is_won => return None,
        (Role::Pawn, Some(&second)) => (1.5, format!("attacks the pawns on {first} and {second}")),
        (Role::Pawn, None) => (1.0, format!("goes after {}", man(first))),
        _ if is_pinned => (
            2.8,
            format!("attacks the pinned {} on {first}", wording::name(role)),
        ),
        (_, Some(&second)) => (1.5, format!("attacks {} and {}", man(first), man(second))),
        _ if is_won => (1.3, format!("attacks {}", man(first))),
        // A piece that is attacked and steps aside is seldom the point, least of all by another piece.
        _ if line.moves[0].role() == Role::Pawn => (0.7, format!("drives off {}", man(first))),
        _ => return None,
    };
    Some(Aim { weight, text })
}

/// What the attacker would do if the defender passed after the first move, where that wins material.
pub(super) fn follow_up(line: &Sequence, score: i32, evidence: &Evidence) -> Option<Sequence> {
    let position = passed(line.after(0))?;
    let probe = evidence.on(&position)?;
    let threat = Sequence::new(position, None, &probe.line).settled();
    let wins = probe.score.is_mate() || threat.gain().is_some_and(|gain| gain.ply <= 2);
    let is_real = probe.score.clamped_centipawns() - score >= LEAST_THREAT;
    (wins && is_real && !threat.moves.is_empty()).then_some(threat)
}

fn threat(line: &Sequence, score: i32, evidence: &Evidence) -> Option<Aim> {
    let threat = follow_up(line, score, evidence)?;
    let next = threat.moves[0];
    if let Eval::Mate(1..) = evidence.on(threat.before(0))?.score.eval() {
        let text = format!("threatens mate with {}", threat.san(0));
        return Some(Aim { weight: 2.0, text });
    }
    let gain = threat.gain()?;
    // A piece that is taken at once has only offered a trade.
    if line
        .moves
        .get(1)
        .is_some_and(|reply| reply.to() == line.moves[0].to())
        && next.is_capture()
    {
        return None;
    }
    // Taking what the move attacks is told as that attack, and what it does not bear on is no news.
    let is_news = match next.is_capture() {
        true => {
            gain.ply == 0
                && exchange(threat.before(0), next) > 0
                && pressed(line).contains(next.to())
                && !targets(line).contains(&next.to())
        }
        false => gain.points >= SERIOUS,
    };
    let tactic = tactics::find(&threat, gain.ply)
        .into_iter()
        .find(|one| one.ply == 0);
    let name = tactic.and_then(|tactic| wording::named(&threat, tactic));
    (is_news || name.is_some()).then(|| Aim {
        weight: if gain.points >= SERIOUS { 1.7 } else { 1.2 },
        text: format!("threatens {}", name.unwrap_or_else(|| threat.san(0))),
    })
}
