//! The HTML files of `server/web/`, which are minijinja templates.
//!
//! A value is escaped as it goes into a page, unless it is marked as safe.

use std::sync::LazyLock;

use minijinja::{Environment, UndefinedBehavior, Value};

use super::assets;

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    templates.set_loader(|path| Ok(assets::find(path).map(|asset| asset.text)));
    // A misspelt name is then an error, and not a gap in the page.
    templates.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    templates
        .add_function("asset_url", |path: &str| Value::from_safe_string(format!("/assets/{path}")));
    templates
});

/// The template at `path`, filled in with `values`.
///
/// # Panics
/// If it is missing or wrong. Templates are built in, so no request can cause that.
pub fn render(path: &str, values: Value) -> String {
    let page = TEMPLATES.get_template(path).and_then(|template| template.render(values));
    page.unwrap_or_else(|error| panic!("web/{path} cannot be rendered: {error:#}"))
}

/// `data` as the text of a `<script>` element. HTML's escapes mean nothing there, so JSON's own
/// is used for `<`, the one character that could end the element.
pub fn script_json(data: &serde_json::Value) -> Value {
    Value::from_safe_string(data.to_string().replace('<', "\\u003c"))
}
