//! Terminal colours. They are always written; the output stream strips them where they do not belong.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::metric::classify::Class;

pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();

pub(crate) fn of_class(class: Class) -> Style {
    match class {
        Class::Ok => AnsiColor::Green,
        Class::Inaccurate => AnsiColor::Yellow,
        Class::Bad => AnsiColor::Red,
    }
    .on_default()
}

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// The text without its colours.
pub(crate) fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}
