//! The stored form of a request and its evaluation. Changing it takes a new format version.

use sha2::{Digest, Sha256};
use shakmaty::{Role, Square, uci::UciMove};

use crate::{
    chess::{
        score::{Eval, Score},
        state::CanonicalPosition,
    },
    engine::{
        evaluator::{Evaluation, Iteration, Limit, Request},
        policy::Policy,
    },
};

pub(super) type Key = [u8; 16];

const MATE: u8 = 1;
const LOWER_BOUND: u8 = 2;
const HAS_WDL: u8 = 4;

pub(super) fn digest(parts: &[&str]) -> Key {
    let hash = Sha256::digest(parts.join("\0"));
    std::array::from_fn(|index| hash[index])
}

/// When to stop early is no part of the key: a search serves every request that it went far enough for.
pub(super) fn key(engine: i64, request: &Request) -> Key {
    let limit = match request.limit {
        Limit::Depth(depth) => format!("depth {depth}"),
        Limit::Nodes(nodes) => format!("nodes {nodes}"),
        Limit::Milliseconds(time) => format!("movetime {time}"),
    };
    key_of(engine, &request.position, &limit, &request.only)
}

/// A later search of a series depends on all before it, and so its key does on theirs.
pub(super) fn key_after(earlier: Key, own: Key) -> Key {
    let [earlier, own] = [earlier, own].map(|key| u128::from_le_bytes(key).to_string());
    digest(&[&earlier, &own])
}

pub(super) fn policy_key(engine: i64, position: &CanonicalPosition) -> Key {
    key_of(engine, position, "policy", &[])
}

fn key_of(engine: i64, position: &CanonicalPosition, question: &str, only: &[UciMove]) -> Key {
    let list = |moves: &[UciMove]| {
        moves
            .iter()
            .map(|one| format!("{one} "))
            .collect::<String>()
    };
    digest(&[
        &engine.to_string(),
        &position.fen,
        &list(&position.moves),
        question,
        &list(only),
    ])
}

/// A policy in the form of a search, with an iteration for each move and its chance as the score.
/// So every release that reads format 1 can count, merge and evict it.
pub(super) fn stored_policy(policy: &Policy) -> Evaluation {
    let iteration = |&(played, millionths): &(UciMove, i32)| Iteration {
        depth: 0,
        score: Score::new(Eval::Cp(millionths)),
        lower_bound: false,
        nodes: 0,
        wdl: None,
        variation: vec![played],
    };
    Evaluation {
        iterations: policy.0.iter().map(iteration).collect(),
        complete: true,
    }
}

pub(super) fn policy_of(stored: &Evaluation) -> Policy {
    let entry = |iteration: &Iteration| match iteration.score.eval() {
        Eval::Cp(millionths) => Some((*iteration.variation.first()?, millionths)),
        Eval::Mate(_) => None,
    };
    Policy(stored.iterations.iter().filter_map(entry).collect())
}

/// Of two searches with one key, the one that went further has the greater reach.
pub(super) fn reach(evaluation: &Evaluation) -> i64 {
    if evaluation.complete {
        256
    } else {
        evaluation.last().depth.into()
    }
}

/// Little-endian fields, then a CRC-32 of the key and them, since SQLite does not notice a changed byte.
pub(super) fn encode(key: &Key, evaluation: &Evaluation) -> Vec<u8> {
    let mut bytes = vec![u8::from(evaluation.complete)];
    for iteration in &evaluation.iterations {
        let (Eval::Cp(score) | Eval::Mate(score)) = iteration.score.eval();
        let flags = [
            (iteration.score.is_mate(), MATE),
            (iteration.lower_bound, LOWER_BOUND),
            (iteration.wdl.is_some(), HAS_WDL),
        ];
        let moves: Vec<u16> = iteration
            .variation
            .iter()
            .map_while(pack)
            .take(255)
            .collect();
        bytes.extend([
            iteration.depth,
            flags
                .iter()
                .map(|&(is_set, flag)| u8::from(is_set) * flag)
                .sum(),
            moves.len() as u8,
        ]);
        bytes.extend(score.to_le_bytes());
        bytes.extend(iteration.nodes.to_le_bytes());
        bytes.extend(
            iteration
                .wdl
                .iter()
                .flatten()
                .chain(&moves)
                .flat_map(|word| word.to_le_bytes()),
        );
    }
    bytes.extend(checksum(key, &bytes));
    bytes
}

/// `None` if the bytes are damaged.
pub(super) fn decode(key: &Key, bytes: &[u8]) -> Option<Evaluation> {
    let (mut rest, stored_checksum) = bytes.split_last_chunk()?;
    if checksum(key, rest) != *stored_checksum {
        return None;
    }
    let [complete] = take(&mut rest)?;
    let mut iterations = Vec::new();
    while let Some([depth, flags, moves]) = take(&mut rest) {
        let score = i32::from_le_bytes(take(&mut rest)?);
        let nodes = u64::from_le_bytes(take(&mut rest)?);
        let mut word = || take(&mut rest).map(u16::from_le_bytes);
        iterations.push(Iteration {
            depth,
            score: Score::new(if flags & MATE == 0 {
                Eval::Cp(score)
            } else {
                Eval::Mate(score)
            }),
            lower_bound: flags & LOWER_BOUND != 0,
            nodes,
            wdl: if flags & HAS_WDL == 0 {
                None
            } else {
                Some([word()?, word()?, word()?])
            },
            variation: (0..moves)
                .map(|_| word().map(unpack))
                .collect::<Option<_>>()?,
        });
    }
    (!iterations.is_empty()).then_some(Evaluation {
        iterations,
        complete: complete != 0,
    })
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*first)
}

fn checksum(key: &Key, bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(key);
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

fn pack(played: &UciMove) -> Option<u16> {
    Some(
        u16::from(played.from()?)
            | u16::from(played.to()?) << 6
            | played.promotion().map_or(0, u16::from) << 12,
    )
}

fn unpack(word: u16) -> UciMove {
    let square = |bits: u16| Square::new(u32::from(bits & 63));
    UciMove::Normal {
        from: square(word),
        to: square(word >> 6),
        promotion: Role::try_from(word >> 12).ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hex(bytes: &[u8]) -> String {
        bytes.iter().map(|byte| format!("{byte:02x}")).collect()
    }

    fn evaluation() -> Evaluation {
        let first = Iteration {
            depth: 1,
            score: Score::new(Eval::Cp(-7)),
            lower_bound: false,
            nodes: 20,
            wdl: None,
            variation: Vec::new(),
        };
        let variation = vec!["e2e4".parse().unwrap(), "a2a1n".parse().unwrap()];
        let second = Iteration {
            depth: 2,
            score: Score::new(Eval::Mate(3)),
            lower_bound: true,
            nodes: 300,
            wdl: Some([999, 1, 0]),
            variation,
        };
        Evaluation {
            iterations: vec![first, second],
            complete: true,
        }
    }

    /// Users' caches hold these very bytes.
    #[test]
    fn format_1_does_not_change() {
        let key = key(-5, &Request::probe());
        assert_eq!(hex(&key), "517b73f720169578553d77b38dbb72b0");
        let bytes = encode(&key, &evaluation());
        assert_eq!(
            hex(&bytes),
            "01010000f9ffffff1400000000000000020702030000002c01000000000000e703010000000c070820c6dbe026"
        );
        assert_eq!(decode(&key, &bytes), Some(evaluation()));
    }

    #[test]
    fn any_changed_byte_is_noticed() {
        let bytes = encode(&[0; 16], &evaluation());
        assert_eq!(decode(&[1; 16], &bytes), None);
        for index in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[index] ^= 1;
            assert_eq!(
                (
                    decode(&[0; 16], &damaged),
                    decode(&[0; 16], &bytes[..index])
                ),
                (None, None)
            );
        }
    }
}
