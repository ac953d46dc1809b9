//! A page as one file that needs no server, with its styles, scripts and pictures inside it.
//!
//! Each module becomes a `data:` URL, and an import map gives it its name. So the modules keep
//! their own scopes, and there is no build step.

use std::collections::BTreeMap;

use minijinja::{Value, context};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::json;

use super::assets::{self, Asset};
use super::templates::{self, script_json};

/// What has a meaning in a URL, or in the HTML or JSON around it. A space has none in a `data:`
/// URL, and escaping those too would add a third to a script.
const RESERVED: &AsciiSet =
    &CONTROLS.add(b'%').add(b'#').add(b'?').add(b'"').add(b'<').add(b'>').add(b'&').add(b'\\');

/// As [`templates::render`], but self-contained. `lib/base.html` calls the functions given here.
pub fn single_file(template: &str, values: Value) -> String {
    let asset_url = |path: &str| Value::from_safe_string(data_url(&built_in(path)));
    let asset_text = |path: &str| Value::from_safe_string(built_in(path).text);
    let import_map = |entry: &str| script_json(&json!({ "imports": modules(entry) }));
    let values = context! {
        single_file => true,
        asset_url => Value::from_function(asset_url),
        asset_text => Value::from_function(asset_text),
        import_map => Value::from_function(import_map),
        ..values
    };
    templates::render(template, values)
}

fn built_in(path: &str) -> Asset {
    assets::find(path).unwrap_or_else(|| panic!("a page uses web/{path}, which is not built in"))
}

fn data_url(Asset { media_type, text }: &Asset) -> String {
    format!("data:{media_type};charset=utf-8,{}", utf8_percent_encode(text, RESERVED))
}

/// The URL of the module `entry` and of each that it imports, directly or not, by their paths.
fn modules(entry: &str) -> BTreeMap<String, String> {
    let mut urls = BTreeMap::new();
    let mut to_visit = vec![entry.to_owned()];
    while let Some(path) = to_visit.pop() {
        if urls.contains_key(&path) {
            continue;
        }
        let module = built_in(&path);
        let mut text = String::new();
        for line in module.text.lines().filter(|line| !is_comment(line)) {
            // Nothing is relative to a `data:` URL, so an import must use the name in the map.
            if let Some(relative) = imported_path(line) {
                let imported = resolve(&path, relative);
                text += &line.replace(relative, &imported);
                to_visit.push(imported);
            } else {
                text += line;
            }
            text.push('\n');
        }
        urls.insert(path, data_url(&Asset { text, ..module }));
    }
    urls
}

/// Whether `line` is only a comment. A saved page has no use for those, and is smaller without them.
fn is_comment(line: &str) -> bool {
    let line = line.trim();
    let has_code_after = line.split_once("*/").is_some_and(|(_, rest)| !rest.is_empty());
    line.starts_with("//")
        || ((line.starts_with("/**") || line.starts_with('*')) && !has_code_after)
}

/// The path in a line that ends an import: `import "PATH";` or `… from "PATH";`.
fn imported_path(line: &str) -> Option<&str> {
    let (before, path) = line.strip_suffix("\";")?.rsplit_once('"')?;
    let is_import = before == "import " || before.ends_with(" from ");
    (is_import && path.starts_with('.')).then_some(path)
}

/// The path within `server/web/` of what the module `importer` calls `relative`.
fn resolve(importer: &str, relative: &str) -> String {
    let mut parts: Vec<_> = importer.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." => _ = parts.pop(),
            name => parts.push(name),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_followed_across_folders() {
        let paths: Vec<_> = modules("nim/steps.js").into_keys().collect();
        let library = [
            "board",
            "cell",
            "dom",
            "marks",
            "move-buttons",
            "move-choice",
            "move-input",
            "shapes",
        ];
        assert_eq!(paths[..library.len()], library.map(|name| format!("lib/{name}.js")));
        assert_eq!(paths[library.len()..], ["nim/steps.js"]);
    }

    #[test]
    fn only_a_line_with_no_code_is_a_comment() {
        for line in ["// Why.", "/**", " * @param {number} row", " */", "  /** @type {Cell} */"] {
            assert!(is_comment(line), "{line}");
        }
        for line in ["/** @type {Cell} */ (cell).click();", "const area = rows * columns; // Why."]
        {
            assert!(!is_comment(line), "{line}");
        }
    }

    #[test]
    fn only_an_import_statement_is_followed() {
        for line in [r#"import "./a.js";"#, r#"import { b } from "./a.js";"#, r#"} from "./a.js";"#]
        {
            assert_eq!(imported_path(line), Some("./a.js"), "{line}");
        }
        for line in [r#"/** @import { B } from "./a.js" */"#, r#"const name = "./a.js";"#] {
            assert_eq!(imported_path(line), None, "{line}");
        }
    }
}
