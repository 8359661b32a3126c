//! Stockfish's official builds: what they are called, which of them run here, and where they are kept.

use std::{
    env,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;

/// Programs of others keep it in a folder of this name, as its archives have it.
const NAME: &str = "stockfish";

/// A system and a processor, as far as Stockfish's builds tell them apart.
#[derive(Clone, Copy)]
pub(crate) struct Machine {
    /// As in [`std::env::consts`].
    pub system: &'static str,
    pub processor: &'static str,
    has: fn(&str) -> bool,
}

impl Machine {
    pub(crate) fn this() -> Self {
        Self {
            system: env::consts::OS,
            processor: env::consts::ARCH,
            has: has_instructions,
        }
    }

    /// How well the build with this file name suits the machine, if it runs here at all.
    pub(crate) fn rank(self, name: &str) -> Option<u8> {
        let name = name.to_lowercase();
        let words = Vec::from_iter(name.strip_prefix(NAME)?.split(['-', '_', '.']));
        let says = |any: &[&str]| words.iter().any(|word| any.contains(word));
        let system = match () {
            () if says(&["linux", "ubuntu"]) => "linux",
            () if says(&["macos"]) => "macos",
            () if says(&["windows", "win", "exe"]) => "windows",
            () => return None,
        };
        let processor = match () {
            () if says(&["arm64", "armv8", "m1"]) => "aarch64",
            () if says(&["x86", "x64"]) && !says(&["32"]) => "x86_64",
            () if system == "macos" && says(&["universal"]) => self.processor,
            () => return None,
        };
        // The wider ones gain little, and bmi2's are slow on many of AMD's processors.
        let rank = |word: &&str| match *word {
            "universal" => Some(5),
            "avx2" | "dotprod" => (self.has)(word).then_some(4),
            "bmi2" | "avxvnni" | "avx512" | "avx512icl" | "vnni256" | "vnni512" => {
                (self.has)(word).then_some(3)
            }
            "sse41" | "popcnt" | "modern" => (self.has)("sse41").then_some(2),
            _ => Some(1),
        };
        let ranks: Option<Vec<u8>> = words.iter().map(rank).collect();
        let is_native = (system, processor) == (self.system, self.processor);
        ranks.filter(|_| is_native)?.into_iter().max()
    }
}

#[cfg(target_arch = "x86_64")]
fn has_instructions(word: &str) -> bool {
    use std::arch::is_x86_feature_detected as has;

    match word {
        "sse41" => has!("sse4.1") && has!("popcnt"),
        "avx2" => has!("avx2"),
        "bmi2" => has!("avx2") && has!("bmi2"),
        "avxvnni" => has!("avxvnni"),
        "avx512" => has!("avx512bw"),
        "vnni256" | "vnni512" => has!("avx512vnni"),
        "avx512icl" => has!("avx512vnni") && has!("avx512vbmi2"),
        _ => false,
    }
}

#[cfg(target_arch = "aarch64")]
fn has_instructions(word: &str) -> bool {
    word == "dotprod" && std::arch::is_aarch64_feature_detected!("dotprod")
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn has_instructions(_: &str) -> bool {
    false
}

/// Where `engines install` puts it. `None` where the user has no home.
pub(crate) fn own_copy() -> Option<PathBuf> {
    let data = etcetera::choose_base_strategy().ok()?.data_dir();
    let program = format!("{NAME}{}", env::consts::EXE_SUFFIX);
    Some(data.join("line_sharpness").join("engines").join(program))
}

/// The best official build in the first of these directories that has one, or else where winget,
/// Scoop or En Croissant has put one.
pub(super) fn official_build(directories: Vec<PathBuf>) -> Option<PathBuf> {
    let machine = Machine::this();
    let best_in = |directory: PathBuf| {
        let ranked = entries(&directory).filter_map(|path| {
            let name = path.file_name()?.to_str()?;
            let is_archive = [".zip", ".tar", ".gz"]
                .iter()
                .any(|ending| name.ends_with(ending));
            let rank = machine
                .rank(name)
                .or((path.file_stem()? == NAME).then_some(0));
            Some((rank.filter(|_| !is_archive)?, which::which(&path).ok()?))
        });
        ranked.max().map(|(_, path)| path)
    };
    directories
        .into_iter()
        .chain(places_of_others())
        .find_map(best_in)
}

fn entries(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let found = directory.read_dir().into_iter().flatten().flatten();
    found.map(|entry| entry.path())
}

fn places_of_others() -> Vec<PathBuf> {
    let variable = |name| {
        env::var_os(name)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
    };
    let wingets = [
        variable("LOCALAPPDATA").map(|local| local.join("Microsoft")),
        variable("ProgramFiles"),
    ];
    let packages = (wingets.into_iter().flatten())
        .flat_map(|home| entries(&home.join("WinGet").join("Packages")))
        .filter(|package| {
            (package.file_name())
                .is_some_and(|name| name.to_string_lossy().starts_with("Stockfish.Stockfish"))
        });
    let scoops = [
        variable("SCOOP"),
        etcetera::home_dir().ok().map(|home| home.join("scoop")),
        variable("SCOOP_GLOBAL"),
        variable("ProgramData").map(|data| data.join("scoop")),
    ];
    let scoops =
        (scoops.into_iter().flatten()).map(|scoop| scoop.join("apps").join(NAME).join("current"));
    let en_croissant = (etcetera::base_strategy::choose_native_strategy().ok())
        .map(|home| home.data_dir().join("org.encroissant.app").join("engines"));
    let homes = packages.chain(scoops).chain(en_croissant);
    homes.flat_map(|home| [home.join(NAME), home]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Those of releases 18 and 19.
    const ASSETS: [&str; 18] = [
        "stockfish-android-armv8-dotprod.tar",
        "stockfish-macos-m1-apple-silicon.tar",
        "stockfish-macos-x86-64-avx2.tar",
        "stockfish-macos-x86-64.tar",
        "stockfish-ubuntu-x86-64-avx2.tar",
        "stockfish-ubuntu-x86-64-bmi2.tar",
        "stockfish-ubuntu-x86-64-sse41-popcnt.tar",
        "stockfish-ubuntu-x86-64-vnni512.tar",
        "stockfish-ubuntu-x86-64.tar",
        "stockfish-windows-armv8-dotprod.zip",
        "stockfish-windows-armv8.zip",
        "stockfish-windows-x86-64-avx2.zip",
        "stockfish-windows-x86-64.zip",
        "stockfish-linux-arm64-universal.tar.gz",
        "stockfish-linux-x86-64-universal.tar.gz",
        "stockfish-macos-universal.tar.gz",
        "stockfish-windows-arm64-universal.zip",
        "stockfish-windows-x86-64-universal.zip",
    ];

    #[test]
    fn each_machine_gets_the_best_build_that_it_can_run() {
        let [modern, old, ancient]: [fn(&str) -> bool; 3] =
            [|_| true, |word| word == "sse41", |_| false];
        for (system, processor, has, of_18, of_19) in [
            ("linux", "x86_64", modern, Some(4), Some(14)),
            ("linux", "x86_64", old, Some(6), Some(14)),
            ("linux", "x86_64", ancient, Some(8), Some(14)),
            ("linux", "aarch64", modern, None, Some(13)),
            ("macos", "aarch64", modern, Some(1), Some(15)),
            ("macos", "x86_64", old, Some(3), Some(15)),
            ("windows", "x86_64", modern, Some(11), Some(17)),
            ("windows", "aarch64", ancient, Some(10), Some(16)),
            ("freebsd", "x86_64", modern, None, None),
        ] {
            let machine = Machine {
                system,
                processor,
                has,
            };
            let best = |among: std::ops::Range<usize>| {
                let ranked = among.filter_map(|at| Some((machine.rank(ASSETS[at])?, at)));
                ranked.max().map(|(_, at)| at)
            };
            assert_eq!(
                (best(0..13), best(13..18)),
                (of_18, of_19),
                "{system} {processor}"
            );
        }
    }
}
