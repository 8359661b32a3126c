//! Takes out what an earlier `audit` or `prepare` wrote on a move, so that the new figures stand alone.

use crate::report::annotation;

/// Our sentences, each with the forms that it has, the longest first. `*` stands for numbers and
/// moves, so a sentence to which the user has added a word no longer fits, and stays.
const SENTENCES: [&[&str]; 11] = [
    GAP,
    CONFLICT,
    &[
        "Chance * played in * games",
        "Chance * played in * game",
        "Chance *",
    ],
    &["Remember it: without knowing it, * play a bad move"],
    &["Punish it with *"],
    &["They go wrong here * of the time"],
    &[
        "The opponent is rated * and plays at *",
        "The opponent is rated FIDE * and plays at *",
        "The opponent is rated chess.com * and plays at *",
    ],
    &[
        "Their moves are judged from * games with White",
        "Their moves are judged from * games with Black",
        "Their moves are judged from * games",
    ],
    &[
        "It has * moves of yours, and * of games follow one of its lines to the end",
        "It has * move of yours, and * of games follow one of its lines to the end",
    ],
    COVERAGE,
    &["They make a bad move inside it in about * of games"],
];
const GAP: &[&str] = &[
    "No answer, in * of games. Try *",
    "No answer, in * of games",
];
const COVERAGE: &[&str] = &["Games in which it has your first move, your second and so on: *"];
const CONFLICT: &[&str] = &["The move orders disagree here: * but *"];

/// A sentence goes if `ours` has it anew. A gap or a conflict goes anyway, since it may be mended,
/// and so does the coverage, which only files of release 0.1.0 have.
pub(crate) fn forget(theirs: &mut Vec<String>, ours: &[String]) {
    let new = ours.join(" ");
    let is_outdated = |forms: &&[&str]| {
        [GAP, CONFLICT, COVERAGE].contains(forms) || without(&new, forms).is_some()
    };
    let outdated = Vec::from_iter(SENTENCES.into_iter().filter(is_outdated));
    theirs.retain_mut(|comment| {
        let was_empty = comment.is_empty();
        if annotation::without_remark(&new) != new {
            *comment = annotation::without_remark(comment);
        }
        for forms in &outdated {
            while let Some(shorter) = without(comment, forms) {
                *comment = shorter;
            }
        }
        was_empty || !comment.is_empty()
    });
}

/// The comment without the first sentence in one of these forms, if it has one.
fn without(comment: &str, forms: &[&str]) -> Option<String> {
    let words = Vec::from_iter(comment.split_whitespace());
    let (start, length) = (0..words.len()).find_map(|start| {
        let mut lengths = forms.iter().filter_map(|form| fit(form, &words[start..]));
        Some((start, lengths.next()?))
    })?;
    Some(
        [&words[..start], &words[start + length..]]
            .concat()
            .join(" "),
    )
}

/// How many of the first words make a whole sentence of this form.
fn fit(form: &str, words: &[&str]) -> Option<usize> {
    let is_figure =
        |word: &str| word.contains(|c: char| c.is_ascii_digit()) || word.contains("O-O");
    let ends_a_sentence =
        |word: &str| word.ends_with('.') && !word.chars().all(|c| c.is_ascii_digit() || c == '.');
    let mut taken = 0;
    for part in form.split(' ') {
        let word = *words.get(taken)?;
        let fits = match part {
            "*" => is_figure(word),
            _ => word == part || word.strip_suffix('.') == Some(part),
        };
        taken += fits.then_some(1)?;
        while part == "*"
            && !ends_a_sentence(words[taken - 1])
            && words.get(taken).is_some_and(|word| is_figure(word))
        {
            taken += 1;
        }
    }
    ends_a_sentence(words[taken - 1]).then_some(taken)
}

#[cfg(test)]
mod tests {
    use super::forget;

    fn left(theirs: &str, ours: &str) -> String {
        let mut theirs = vec![theirs.to_owned()];
        forget(&mut theirs, &[ours.to_owned()]);
        theirs.join(" ")
    }

    #[test]
    fn our_earlier_figures_go_and_the_users_words_stay() {
        let gap = "No answer, in 42% of games. Try 4. Nxd4 Nf6 5. O-O.";
        let theirs = format!("Mine. Chance 42%, played in 3 games. {gap} 6. h3 is safer.");
        assert_eq!(left(&theirs, "Chance 74%."), "Mine. 6. h3 is safer.");
        for kept in [
            "Punish it with 5. Bxf7+.",
            "Chance 42% is too high, I think.",
            "Try 4. Nxd4.",
        ] {
            assert_eq!(left(kept, "Chance 74%."), kept);
        }
    }
}
