//! What the user is told beside a result, and how a message names a setting.
//!
//! Code under a task adds to `control.notes`, or to a [`Notes`] that it was handed. Each note goes
//! to the log and to whoever watches the task at once, and into the task's result at its end.

use std::sync::{Arc, Mutex, MutexGuard, Weak};

/// A result lists this many notes of each kind, and counts the rest.
const MOST_LISTED: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The result is whole, but the user should know this.
    Warning,
    /// A source could not be had in full, so the result is incomplete.
    Gap,
    /// A record could not be read whole.
    Fault,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Note {
    pub kind: Kind,
    pub text: String,
}

/// Names a setting in a note or an error, by its key in the daemon's requests, such as `max_loss`.
/// No code below a front end writes a flag.
pub(crate) fn setting(key: &str) -> String {
    format!("‹{key}›")
}

/// The same, with the value that the setting should be given.
pub(crate) fn setting_to(key: &str, value: &str) -> String {
    format!("‹{key}={value}›")
}

/// How a front end writes the settings that a message names.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum Naming {
    /// `"max_loss"`, for the daemon and the library.
    #[default]
    Keys,
    /// `--max-loss`, for the command line.
    Flags,
}

impl Naming {
    pub(crate) fn apply(self, message: &str) -> String {
        let mut parts = message.split('‹');
        let mut named = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let setting =
                (part.split_once('›')).and_then(|(setting, rest)| Some(self.name(setting)? + rest));
            named += &setting.unwrap_or_else(|| format!("‹{part}"));
        }
        named
    }

    /// `None` if the brackets hold the user's own text.
    fn name(self, setting: &str) -> Option<String> {
        let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
        let is_key = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        if key.is_empty() || !key.chars().all(is_key) {
            return None;
        }
        Some(match (self, value) {
            (Self::Keys, "") => format!("\"{key}\""),
            (Self::Keys, _) => format!("\"{key}\": \"{value}\""),
            (Self::Flags, "") => format!("--{}", key.replace('_', "-")),
            (Self::Flags, _) => format!("--{} {value}", key.replace('_', "-")),
        })
    }
}

type Listener = Box<dyn Fn(Note) + Send + Sync>;

/// The notes of a task, or of something that tasks use. Clones share them, also between threads.
#[derive(Clone, Default)]
pub(crate) struct Notes(Arc<Shared>);

#[derive(Default)]
struct Shared {
    naming: Naming,
    listener: Option<Listener>,
    collected: Mutex<Collected>,
}

#[derive(Default)]
struct Collected {
    listed: Vec<Note>,
    /// By kind, with those that are not listed.
    counts: [usize; 3],
    followers: Vec<Weak<Shared>>,
}

impl Notes {
    /// The listener gets each note as it is added, with its settings named.
    pub(crate) fn new(naming: Naming, listener: impl Fn(Note) + Send + Sync + 'static) -> Self {
        Self(Arc::new(Shared {
            naming,
            listener: Some(Box::new(listener)),
            collected: Mutex::default(),
        }))
    }

    /// A warning that is already there is not added again.
    pub(crate) fn warn(&self, text: impl Into<String>) {
        self.add_and_log(Kind::Warning, text.into());
    }

    pub(crate) fn warn_of(&self, texts: impl IntoIterator<Item = String>) {
        texts.into_iter().for_each(|text| self.warn(text));
    }

    pub(crate) fn gap(&self, text: impl Into<String>) {
        self.add_and_log(Kind::Gap, text.into());
    }

    pub(crate) fn fault(&self, text: impl Into<String>) {
        self.add_and_log(Kind::Fault, text.into());
    }

    fn add_and_log(&self, kind: Kind, text: String) {
        let note = Note { kind, text };
        match kind {
            _ if !self.add(&note) => {}
            Kind::Fault => tracing::error!("{}", note.text),
            Kind::Warning | Kind::Gap => tracing::warn!("{}", note.text),
        }
    }

    /// Adds a note without logging it, and says whether it is new.
    pub(crate) fn add(&self, note: &Note) -> bool {
        let mut collected = self.collected();
        if !collected.add(note) {
            return false;
        }
        let followers = Vec::from_iter(collected.followers.iter().filter_map(Weak::upgrade));
        drop(collected);
        for follower in followers {
            Self(follower).add(note);
        }
        if let Some(listener) = &self.0.listener {
            let text = self.0.naming.apply(&note.text);
            listener(Note { text, ..*note });
        }
        true
    }

    /// Takes on another's notes, both those that it has and those to come. This is how trouble with
    /// an engine or the cache reaches every task that uses them.
    pub(crate) fn follow(&self, other: &Self) {
        let mut theirs = other.collected();
        theirs.followers.retain(|one| one.strong_count() > 0);
        theirs.followers.push(Arc::downgrade(&self.0));
        let so_far = theirs.listed.clone();
        drop(theirs);
        for note in so_far {
            self.add(&note);
        }
    }

    /// Forgets the notes, once their trouble has passed. Followers keep what they have.
    pub(crate) fn clear(&self) {
        let mut collected = self.collected();
        collected.listed.clear();
        collected.counts = [0; 3];
    }

    /// The number of records that could not be read whole.
    pub(crate) fn faults(&self) -> u64 {
        self.collected().counts[Kind::Fault as usize] as u64
    }

    /// The first few of them.
    pub(crate) fn faults_listed(&self) -> Vec<String> {
        let collected = self.collected();
        let faults = (collected.listed.iter()).filter(|note| note.kind == Kind::Fault);
        faults.map(|note| self.0.naming.apply(&note.text)).collect()
    }

    pub(crate) fn has_gap(&self) -> bool {
        self.collected().counts[Kind::Gap as usize] > 0
    }

    /// The notes for a result, in the order in which they arose.
    pub(crate) fn texts(&self) -> Vec<String> {
        let collected = self.collected();
        let listed = collected.listed.iter();
        let kinds = ["warnings", "gaps in the sources", "records with a fault"];
        let unlisted = (collected.counts.iter().zip(kinds))
            .filter(|&(&count, _)| count > MOST_LISTED)
            .map(|(count, kind)| format!("There are {count} {kind} in all."));
        (listed.map(|note| self.0.naming.apply(&note.text)))
            .chain(unlisted)
            .collect()
    }

    fn collected(&self) -> MutexGuard<'_, Collected> {
        self.0.collected.lock().expect("no panic holds this lock")
    }
}

impl Collected {
    /// Whether the note is new. Each fault counts, since it stands for a record.
    fn add(&mut self, note: &Note) -> bool {
        if note.kind != Kind::Fault && self.listed.contains(note) {
            return false;
        }
        let count = &mut self.counts[note.kind as usize];
        *count += 1;
        if *count <= MOST_LISTED {
            self.listed.push(note.clone());
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_front_end_names_its_own_control() {
        let (key, pair) = (setting("max_loss"), setting_to("notation", "de"));
        let message = format!("‹Club› ‹: raise {key}, or give {pair}");
        assert_eq!(
            Naming::Flags.apply(&message),
            "‹Club› ‹: raise --max-loss, or give --notation de"
        );
        assert_eq!(
            Naming::Keys.apply(&message),
            r#"‹Club› ‹: raise "max_loss", or give "notation": "de""#
        );
    }

    #[test]
    fn a_follower_gets_earlier_and_later_notes() {
        let [cache, engine, task] = std::array::from_fn(|_| Notes::default());
        cache.warn("earlier");
        engine.follow(&cache);
        task.follow(&engine);
        cache.warn("later");
        task.warn("its own");
        assert_eq!(task.texts(), ["earlier", "later", "its own"]);
        assert_eq!(engine.texts(), ["earlier", "later"]);
    }

    #[test]
    fn a_warning_is_told_once_and_many_faults_are_counted() {
        let heard = Arc::new(Mutex::new(0));
        let counter = Arc::clone(&heard);
        let notes = Notes::new(Naming::Flags, move |_| *counter.lock().unwrap() += 1);
        for record in 1..=30 {
            notes.warn(format!("give {}", setting("player")));
            notes.fault(format!("record {record}"));
        }
        let texts = notes.texts();
        assert_eq!(texts[..2], ["give --player", "record 1"]);
        assert_eq!(texts[21..], ["There are 30 records with a fault in all."]);
        assert_eq!((notes.faults(), *heard.lock().unwrap()), (30, 31));
        assert!(!notes.has_gap());
        notes.gap("a month is missing");
        assert!(notes.has_gap());
    }
}
