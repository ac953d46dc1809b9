//! Changing a few parts of a TOML text, and leaving the rest as its author wrote it.

use std::collections::BTreeMap;
use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

pub struct Editor<'a> {
    text: &'a str,
    /// Where each comment is, in order.
    comments: Vec<Range<usize>>,
    /// The end of each part that goes, and what takes its place, by its start.
    changes: BTreeMap<usize, (usize, String)>,
}

impl<'a> Editor<'a> {
    pub fn new(text: &'a str) -> Editor<'a> {
        let comments = Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
        let comments = comments.map(|token| token.span().start()..token.span().end()).collect();
        Editor { text, comments, changes: BTreeMap::new() }
    }

    /// Puts `value` in the place of the one at `span`.
    pub fn replace(&mut self, span: Range<usize>, value: impl Into<toml::Value>) {
        self.changes.insert(span.start, (span.end, value.into().to_string()));
    }

    /// Removes the lines of `span`, and the comment right above them, which is about them.
    pub fn remove_lines(&mut self, span: Range<usize>) {
        let mut start = self.line_start(span.start);
        let earlier = self.comments.partition_point(|comment| comment.start < start);
        for comment in self.comments[..earlier].iter().rev() {
            if comment.end + 1 != start || !self.is_whole_line(comment) {
                break;
            }
            start = self.line_start(comment.start);
        }
        let end = self.next_line(span.end);
        let is_a_paragraph =
            self.text[..start].ends_with("\n\n") && self.text[end..].starts_with('\n');
        self.remove(start..end + usize::from(is_a_paragraph));
    }

    /// Removes each comment that `is_unwanted`, and the lines of comment that continue it.
    pub fn remove_comments(&mut self, is_unwanted: impl Fn(&str) -> bool) {
        let mut continued_at = None;
        for comment in self.comments.clone() {
            let (line, is_whole_line) =
                (self.line_start(comment.start), self.is_whole_line(&comment));
            if (is_whole_line && continued_at == Some(line))
                || is_unwanted(&self.text[comment.clone()])
            {
                let next_line = self.next_line(comment.end);
                continued_at = Some(next_line);
                self.remove(match is_whole_line {
                    true => line..next_line,
                    false => self.text[..comment.start].trim_end().len()..comment.end,
                });
            }
        }
    }

    /// The text with every change. A change that is within another has no effect.
    pub fn finish(self) -> String {
        let (mut edited, mut copied) = (String::new(), 0);
        for (start, (end, replacement)) in self.changes {
            if start >= copied {
                edited += &self.text[copied..start];
                edited += &replacement;
            }
            copied = copied.max(end);
        }
        edited + &self.text[copied..]
    }

    fn remove(&mut self, part: Range<usize>) {
        let (end, _) = self.changes.entry(part.start).or_default();
        *end = part.end.max(*end);
    }

    fn is_whole_line(&self, comment: &Range<usize>) -> bool {
        self.text[self.line_start(comment.start)..comment.start].trim().is_empty()
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |newline| newline + 1)
    }

    fn next_line(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |newline| at + newline + 1)
    }
}
