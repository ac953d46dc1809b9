//! The flag that says how every game's pieces are set out. Its one name today is `--piles`.

use games::core::LayoutFlag;

use super::BadSetting;

/// The flag, for each command that takes it.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct LayoutArg {
    #[arg(long, value_name = "PILES", help = help())]
    piles: Option<Layout>,
}

impl LayoutArg {
    /// The flag's name, if it was given.
    pub fn given(&self) -> Option<&'static str> {
        self.piles.as_ref().map(|_| "piles")
    }

    pub fn value(&self) -> Option<Vec<u8>> {
        self.piles.clone().map(|layout| layout.0)
    }
}

fn help() -> String {
    let rules = LayoutFlag::all().map(|(game, LayoutFlag { rule, example, .. })| {
        format!("In {}: {rule}, such as {example}", game.title)
    });
    rules.collect::<Vec<_>>().join(". ")
        + ". A match without it has random ones for each pair of games"
}

/// The flag's value, or that of a page's field: `3,4,5`, `3 4 5`, `(3, 4, 5)` and the like.
#[derive(Debug, Clone)]
pub struct Layout(pub Vec<u8>);

impl std::str::FromStr for Layout {
    type Err = BadSetting;

    fn from_str(text: &str) -> Result<Layout, BadSetting> {
        let text = text.trim();
        let inside = |[open, close]: [char; 2]| text.strip_prefix(open)?.strip_suffix(close);
        let bare = [['(', ')'], ['[', ']'], ['{', '}']].into_iter().find_map(inside);
        let is_separator = |c: char| c.is_whitespace() || ",;/，、".contains(c);
        let words = bare.unwrap_or(text).split(is_separator).filter(|word| !word.is_empty());
        let numbers: Option<Vec<u8>> = words.map(|word| word.parse::<u8>().ok()).collect();
        let fits = |numbers: &Vec<u8>| LayoutFlag::all().any(|(_, flag)| (flag.accepts)(numbers));
        numbers.filter(fits).map(Layout).ok_or_else(|| {
            let fixes: Vec<String> = LayoutFlag::all().map(|(_, flag)| flag.fix()).collect();
            BadSetting(fixes.join("; or "))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layout_is_read_as_people_write_it() {
        let read = |text: &str| text.parse::<Layout>().ok().map(|numbers| numbers.0);
        for text in ["3,4,5", "(3,4,5)", " 3 4  5 ", "[3, 4, 5]", "{3;4;5}", "3/4/5", "3，4，5"] {
            assert_eq!(read(text), Some(vec![3, 4, 5]), "{text}");
        }
        for text in ["", "345", "3,,5", "3 4 5 6", "(3,4,5", "3,-4,5", "3.4 5", "3 4 16", "a b c"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
