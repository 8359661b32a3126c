//! A first look at the sources' tags alone: whose games they are, and how they write their dates.

use std::collections::BTreeSet;

use super::opened::Opened;
use crate::{
    app::task::Control,
    error::{Error, Result, refuse},
    input::{
        day::DateEvidence,
        roster::{Owner, Person, Players, Roster},
        sites::Account,
    },
    note::setting,
    text::excerpt,
};

/// Whose games are wanted.
#[derive(Clone)]
pub(crate) struct Whose {
    /// Each is one of the person's. Without any, the sources show who it is.
    pub names: Vec<String>,
    /// The setting that names the person, for messages.
    pub setting: &'static str,
}

#[derive(Default)]
pub(super) struct Survey {
    /// For each source.
    pub dates: Vec<DateEvidence>,
    /// For each source, the spellings of the person's name in it.
    pub spellings: Vec<BTreeSet<String>>,
    /// `None` if the games are nobody's in particular.
    pub name: Option<String>,
    /// What to say where that will not do. `None` if there is no game at all.
    pub why_nobody: Option<String>,
    pub notes: Vec<String>,
}

/// What one source shows about its players.
enum Census<'a> {
    Download(&'a Account, Players),
    /// With its commonest names.
    File(Owner, Vec<String>),
}

impl Whose {
    /// Several names of one person have `;` between them.
    pub(crate) fn named(text: Option<&str>, setting: &'static str) -> Result<Self> {
        let names = text.into_iter().flat_map(|text| text.split(';'));
        let names = Vec::from_iter(names.map(|name| name.trim().to_owned()));
        if (names.iter()).any(|name| !name.contains(char::is_alphanumeric)) {
            refuse!("the {setting}'s name is empty");
        }
        Ok(Self { names, setting })
    }
}

impl Survey {
    /// Without `whose`, it looks only at the dates.
    pub(super) fn of(opened: &Opened, whose: Option<&Whose>, control: &Control) -> Result<Self> {
        let wanted = whose.map_or(&[][..], |whose| &whose.names);
        let mut survey = Self::default();
        let mut in_files = Roster::looking_for(wanted);
        let mut censuses = Vec::new();
        for input in &opened.inputs {
            let mut roster = Roster::looking_for(wanted);
            let mut dates = DateEvidence::default();
            let mut postdated = 0;
            for raw in input.records(opened.assumptions, &opened.notes)? {
                if control.is_stopped() {
                    return Err(Error::Stopped);
                }
                let tags = raw.tags();
                if let Some(date) = tags.date() {
                    dates.add(date);
                    postdated += u64::from(date.is_to_come());
                }
                if whose.is_some() && !raw.is_unreadable() {
                    roster.add_game(tags.names());
                    for (name, id) in std::iter::zip(tags.names(), tags.fide_ids()) {
                        if let Some((name, id)) = name.zip(id) {
                            roster.add_fide_id(name, id);
                        }
                    }
                }
            }
            if postdated > 0 {
                survey.notes.push(format!(
                    "Games of {} whose date is still to come, and so is ignored: {postdated}.",
                    input.name
                ));
            }
            survey.dates.push(dates);
            let players = roster.players();
            censuses.push(match &input.account {
                Some(account) => Census::Download(account, players),
                None => {
                    in_files.add_all(&players);
                    Census::File(players.owner(), players.commonest())
                }
            });
        }
        match whose {
            Some(whose) if wanted.is_empty() => {
                survey.tell_person(whose, &censuses, &in_files.players())?;
            }
            Some(_) => survey.find_person(wanted, &censuses, &in_files.players())?,
            None => {}
        }
        if survey.name.is_some() {
            survey.remark_on_names(opened, &censuses);
        }
        Ok(survey)
    }

    /// Each site's user is the person, and so is a name that is in nearly every game of a file.
    fn tell_person(&mut self, whose: &Whose, censuses: &[Census], files: &Players) -> Result<()> {
        let users = censuses.iter().filter_map(Census::user);
        let mut people = Vec::from_iter(users.filter_map(|user| files.find_exactly(user)));
        let overall = files.owner();
        if let Owner::One(owner) = &overall
            && people.is_empty()
        {
            people.push(owner.clone());
        }
        for census in censuses {
            let is_known = |name: &String| people.iter().any(|one| one.spellings.contains(name));
            // Where the person plays too, the file's commonest name is an opponent's.
            if let Census::File(Owner::One(owner), commonest) = census
                && !owner.spellings.iter().chain(commonest).any(is_known)
            {
                let everywhere = files.find(&owner.spellings[0]).ok().flatten();
                people.push(everywhere.unwrap_or_else(|| owner.clone()));
            }
        }
        let in_files = self.take(&people);
        for census in censuses {
            let spellings = match census {
                Census::Download(account, players) => {
                    self.take(players.find_exactly(account.name()).as_slice())
                }
                Census::File(..) => in_files.clone(),
            };
            self.spellings.push(spellings);
        }
        let advice = format!("say whose games these are with {}", setting(whose.setting));
        if let (None, Owner::Either([one, other])) = (&self.name, &overall) {
            refuse!("{advice}: both \"{one}\" and \"{other}\" are in nearly every game");
        }
        self.why_nobody = (files.games() > 0).then(|| match files.commonest().join("; ") {
            names if names.is_empty() => "the games name no players".to_owned(),
            names => format!("{advice}. The commonest names are: {names}"),
        });
        Ok(())
    }

    fn find_person(
        &mut self,
        names: &[String],
        censuses: &[Census],
        files: &Players,
    ) -> Result<()> {
        let find_in = |players: &Players| -> Result<Vec<Person>> {
            let found = names
                .iter()
                .filter_map(|name| players.find(name).transpose());
            found.collect()
        };
        let in_files = self.take(&find_in(files)?);
        let is_named = |account: &Account| {
            (names.iter()).any(|name| name.eq_ignore_ascii_case(account.name()))
        };
        let accounts = || censuses.iter().filter_map(Census::account);
        let is_found_elsewhere = !in_files.is_empty() || accounts().any(is_named);
        let mut nearest = files.nearest(&names[0]);
        for census in censuses {
            let Census::Download(account, players) = census else {
                self.spellings.push(in_files.clone());
                continue;
            };
            let exact = names.iter().filter_map(|name| players.find_exactly(name));
            let mut people = Vec::from_iter(exact);
            // A site's user is the person too, unless another user of that site is named.
            let is_another = accounts().any(|other| other.site == account.site && is_named(other));
            if people.is_empty() && !is_found_elsewhere {
                people = find_in(players)?;
            } else if people.is_empty() && !is_another {
                people.extend(players.find_exactly(account.name()));
            }
            if nearest.is_empty() {
                nearest = players.nearest(&names[0]);
            }
            let spellings = self.take(&people);
            self.spellings.push(spellings);
        }
        let advice = if nearest.is_empty() {
            "They name no players".to_owned()
        } else {
            format!("Nearest: {nearest}")
        };
        let wanted = excerpt(&names.join("; "));
        self.why_nobody = (files.games() > 0 || accounts().next().is_some())
            .then(|| format!("none of the games has a player \"{wanted}\". {advice}"));
        Ok(())
    }

    /// Takes these people for the person, and gives their spellings.
    fn take(&mut self, people: &[Person]) -> BTreeSet<String> {
        let spellings = || people.iter().flat_map(|person| &person.spellings).cloned();
        self.name = self.name.take().or(spellings().next());
        let spellings = BTreeSet::from_iter(spellings());
        let doubtful = people.iter().flat_map(|person| &person.doubtful).cloned();
        let doubtful = Vec::from_iter(doubtful.filter(|name| !spellings.contains(name)));
        if !doubtful.is_empty() {
            self.notes.push(format!(
                "These names may be someone else's, and are left out: {}. To count one, give it after the first, with a ; between.",
                excerpt(&doubtful.join("; "))
            ));
        }
        spellings
    }

    fn remark_on_names(&mut self, opened: &Opened, censuses: &[Census]) {
        let all = BTreeSet::from_iter(self.spellings.iter().flatten().cloned());
        if all.len() > 1 {
            let names = excerpt(&Vec::from_iter(all.iter().cloned()).join("; "));
            self.notes
                .push(format!("These names count as one player: {names}."));
        }
        for (input, census) in opened.inputs.iter().zip(censuses) {
            if let Some(Owner::One(owner)) = census.owner()
                && !owner.spellings.iter().any(|name| all.contains(name))
                && censuses.len() > 1
            {
                self.notes.push(format!(
                    "Nearly all games of {} are those of {}, who is taken to be someone else.",
                    input.name, owner.spellings[0]
                ));
            }
        }
    }
}

impl Census<'_> {
    fn account(&self) -> Option<&Account> {
        match self {
            Self::Download(account, _) => Some(account),
            Self::File(..) => None,
        }
    }

    fn user(&self) -> Option<&str> {
        self.account().map(Account::name)
    }

    fn owner(&self) -> Option<&Owner> {
        match self {
            Self::Download(..) => None,
            Self::File(owner, _) => Some(owner),
        }
    }
}
