//! Reading the pages of earlier releases, which have no signature.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::common::words::file_word;
use crate::competition::plan::cut_names::cut_before;
use crate::grade::marks::rounded;

/// The body of such a page, up to its data, with no white space between its tags.
const BODY: &str = concat!(
    r#"^<main class="stack feedback"><header class="card summary"><div>"#,
    r#"<h1><bdi class="name">[^<]*</bdi></h1><p class="quiet">[^<]*</p></div><p id="marks">"#,
    r#"<strong>(?:(?<marks>[\d.]+) of [\d.]+</strong> marks|Not graded yet</strong>)</p></header>"#,
    r#"(?:<section id="problem" [^>]*><h2 [^>]*>What went wrong</h2><p class="sentence">[^<]*</p>"#,
    r#"(?:<pre tabindex="0">[^<]*</pre>)?<p class="quiet small">To try it as it was run here: "#,
    r#"<code>[^<]*</code> and your file, folder or zip\.</p></section>)?"#,
    r#"(?:<section class="card" aria-label="The marks"><table id="scores"><thead><tr>"#,
    r#"<th>Opponent</th><th>Result</th><th class="number">Marks</th></tr></thead><tbody>"#,
    r#"(?:<tr><th scope="row"><bdi class="name">[^<]*</bdi></th><td>[^<]* was needed\.</td>"#,
    r#"<td class="number \w+">[\d.]+ of [\d.]+</td></tr>)*</tbody></table><p class="quiet small">"#,
    r#"A win is [^<]* and coins\.(?: The first \d+ lost games [^<.]*\.)?</p></section>)?"#,
    r#"<section id="games" [^>]*></section></main>$"#,
);

/// What such a page says.
pub struct UnsignedPage {
    pub name: String,
    pub id: String,
    /// The sum of its marks against each opponent; `None` if it was not graded.
    pub marks: Option<f64>,
    pub problem: String,
    pub looks_unedited: bool,
}

/// Every such page in `folder`.
pub fn all_in(folder: &Path) -> Vec<UnsignedPage> {
    let page =
        |path: &Path| UnsignedPage::read(path.file_name()?.to_str()?, &super::read(path).ok()?);
    super::html_files(folder).filter_map(|path| page(&path)).collect()
}

impl UnsignedPage {
    /// `None` unless `text` is such a page, under the `file_name` that we gave it.
    pub fn read(file_name: &str, text: &str) -> Option<UnsignedPage> {
        static PATTERNS: LazyLock<[Regex; 2]> =
            LazyLock::new(|| [BODY, r">\s+<"].map(|one| Regex::new(one).expect("it is valid")));
        let [unedited_body, space_between_tags] = &*PATTERNS;

        let (body, data) =
            text.split_once("\n<body>")?.1.split_once(r#"<script type="application/json""#)?;
        let body = space_between_tags.replace_all(body.trim(), "><");
        let name = texts_after(&body, r#"<h1><bdi class="name">"#).next()?;
        let details = texts_after(&body, r#"<p class="quiet">"#).next()?;
        let id = details.split(" · ").find_map(|part| part.strip_prefix("id ")).unwrap_or_default();
        if !is_page_name(file_name, &name, id) {
            return None;
        }
        let scores = [r#"<td class="number good">"#, r#"<td class="number bad">"#];
        let scores = scores.into_iter().flat_map(|tag| texts_after(&body, tag));
        let marks = scores.filter_map(|score| score.split_once(" of ")?.0.parse::<f64>().ok());
        let marks = marks.reduce(|sum, more| sum + more).map(rounded);
        let total =
            unedited_body.captures(&body).map(|parts| parts.name("marks")?.as_str().parse().ok());
        let ending = data.split_once("</script>").map(|(_, ending)| ending);
        Some(UnsignedPage {
            problem: texts_after(&body, r#"<p class="sentence">"#).next().unwrap_or_default(),
            looks_unedited: total == Some(marks) && ending == Some("\n</body>\n</html>"),
            id: id.into(),
            name,
            marks,
        })
    }
}

/// Whether we could have called this student's page `file_name`. If not, it is the teacher's copy.
fn is_page_name(file_name: &str, name: &str, id: &str) -> bool {
    let id = if id.is_empty() { String::new() } else { format!(" ({id:.20})") };
    let ending = file_name.strip_prefix(&file_word(&cut_before(name, &id)));
    // Students whose names are alike are told apart by a number.
    let number = ending.and_then(|ending| ending.strip_suffix(".html"));
    number.is_some_and(|number| number.chars().all(|c| c.is_ascii_digit() || c == '.' || c == '-'))
}

/// The text that follows each `tag` in `html`, up to the next tag.
fn texts_after<'a>(html: &'a str, tag: &'a str) -> impl Iterator<Item = String> + 'a {
    const ESCAPES: [(&str, &str); 6] = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#x27;", "'"),
        ("&#x2f;", "/"),
        ("&amp;", "&"),
    ];
    html.split(tag).skip(1).map(|rest| {
        let text = rest.split('<').next().unwrap_or_default().to_owned();
        ESCAPES.iter().fold(text, |text, (escape, plain)| text.replace(escape, plain))
    })
}
