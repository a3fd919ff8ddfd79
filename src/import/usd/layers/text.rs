//! Checks a text layer, and respells what Pixar's parser accepts and that of `openusd` does not.

use std::borrow::Cow;

use memchr::memmem;
use openusd::sdf;
use openusd::usda::parser::Parser;

use crate::import::{ReadError, diagnosis, text};
use crate::model::memory::MemoryBudget;

const LIST_EDITS: [&str; 4] = ["add", "append", "prepend", "delete"];
const MAX_NESTING: usize = 300;
/// Roughly what a prim or a property takes once parsed, besides its path and values.
const SPEC_BYTES: usize = 256;

/// The text that `openusd` should be given, which has the file's lines, and what it holds.
pub(super) fn parse(bytes: &[u8], budget: &MemoryBudget) -> Result<(String, sdf::Data), ReadError> {
    let decoded = text::with_line_feeds(text::decode_bom(bytes).map_or(Cow::Borrowed(bytes), Cow::Owned));
    let decoded = String::from_utf8_lossy(&decoded);
    let decoded = decoded.trim_end_matches(['\0', '\x1A']);
    let header = decoded.trim_start();
    if !header.starts_with("#usda ") {
        return Err("it begins with neither \"#usda\" nor \"PXR-USDC\", as a USD layer must".into());
    }
    let mut scanner = Scanner { text: decoded, output: "#usda 1.0".into(), ..Scanner::default() };
    scanner.position = decoded.len() - header.trim_start_matches(|letter| letter != '\n').len();
    scanner.output.extend(decoded[..scanner.position].matches('\n'));
    while scanner.position < decoded.len() {
        scanner.next_token()?;
    }
    if !scanner.open.is_empty() {
        return Err(diagnosis::truncated("it ends inside a block"));
    }
    budget.reserve(1, scanner.spec_bytes)?;
    let mut parser = Parser::new(&scanner.output);
    let specs = parser.parse().map_err(|error| {
        let Some(place) = parser.last_error_highlight() else { return error.root_cause().to_string() };
        let line = decoded.lines().nth(place.line - 1).unwrap_or_default();
        let excerpt: String = line.chars().skip(place.column - 1).take(24).collect();
        format!("line {} is not valid USD, at {excerpt:?}", place.line)
    })?;
    let data = sdf::Data::from_specs(specs);
    Ok((scanner.output, data))
}

/// An open bracket.
struct Bracket {
    closer: u8,
    /// Whether it is a `(` that begins a value, and holds only numbers so far.
    is_tuple: bool,
    numbers: usize,
    /// About the length of the path of what is inside.
    path_length: usize,
}

#[derive(Default)]
struct Scanner<'a> {
    text: &'a str,
    position: usize,
    output: String,
    open: Vec<Bracket>,
    previous: &'a str,
    /// How many numbers a tuple of the latest declared type has.
    tuple_size: usize,
    /// The length of the name of the latest prim or variant.
    name_length: usize,
    spec_bytes: usize,
    /// The depth of the spline whose knots are being left out. `openusd` parses only some, and evaluates none.
    spline_depth: Option<usize>,
}

impl<'a> Scanner<'a> {
    fn next_token(&mut self) -> Result<(), ReadError> {
        let rest = &self.text[self.position..];
        let length = token_length(rest).ok_or_else(|| {
            diagnosis::truncated(format_args!("line {} opens a string, path or comment that never ends", self.line()))
        })?;
        let token = &rest[..length];
        let is_comment = token.starts_with('#') || token.starts_with("//") || token.starts_with("/*");
        let mut spelling = Cow::Borrowed(token);
        if !is_comment && !token.as_bytes()[0].is_ascii_whitespace() {
            spelling = self.respelled(token, &rest[length..]);
            self.track(token)?;
            self.previous = token;
        }
        let opens_spline = token == "{" && self.spline_depth == Some(self.open.len());
        if is_comment || self.spline_depth.is_some_and(|depth| self.open.len() >= depth) && !opens_spline {
            self.output.push(' ');
            self.output.extend(token.matches('\n'));
        } else {
            self.output.push_str(&spelling);
        }
        self.position += length;
        Ok(())
    }

    fn respelled(&self, token: &'a str, after: &str) -> Cow<'a, str> {
        match token {
            "uint" | "uint64" if after.starts_with("[]") => "int64".into(),
            "pathExpression" => "string".into(),
            // `openusd` parses no edit of this list, so each becomes a key of its own.
            _ if LIST_EDITS.contains(&token) && after.trim_start().starts_with("inactiveIds") => "".into(),
            "inactiveIds" if LIST_EDITS.contains(&self.previous) => format!("{token}:{}", self.previous).into(),
            "-nan" => "nan".into(),
            // A time sample of an asset.
            _ if token.starts_with('@') && self.previous == ":" => format!("{:?}", token.trim_matches('@')).into(),
            _ if token.starts_with('.') && token.len() > 1 => format!("0{token}").into(),
            _ if is_number(token) && (token.ends_with('.') || token.contains(".e")) => token.replace('.', ".0").into(),
            _ if !token.is_ascii() && !token.starts_with(['"', '\'', '@', '<']) => {
                let escaped = |c: char| if c.is_ascii() { c.into() } else { format!("_u{:X}", u32::from(c)) };
                token.chars().map(escaped).collect::<String>().into()
            }
            _ => token.into(),
        }
    }

    fn track(&mut self, token: &str) -> Result<(), ReadError> {
        let path_length = self.open.last().map_or(0, |bracket| bracket.path_length);
        match token.as_bytes()[0] {
            opener @ (b'(' | b'[' | b'{') => {
                if self.open.len() == MAX_NESTING {
                    return Err(format!("line {} is nested more than {MAX_NESTING} deep", self.line()).into());
                }
                self.holds_more_than_numbers();
                let closer = if opener == b'(' { b')' } else { opener + 2 };
                let is_tuple = opener == b'(' && ["=", "[", "(", ",", ":", ";"].contains(&self.previous);
                let is_next_tuple = opener == b'('
                    && self.previous == ")"
                    && self.open.last().is_some_and(|outer| outer.closer != b'}');
                let path_length = path_length + if opener == b'{' { self.name_length } else { 0 };
                self.open.push(Bracket { closer, is_tuple: is_tuple || is_next_tuple, numbers: 0, path_length });
            }
            closer @ (b')' | b']' | b'}') => {
                let Some(bracket) = self.open.pop().filter(|bracket| bracket.closer == closer) else {
                    return Err(format!("line {} has a \"{token}\" that closes nothing", self.line()).into());
                };
                self.spline_depth.take_if(|depth| *depth > self.open.len());
                // `openusd` would leave the rest of a short tuple uninitialised.
                if bracket.is_tuple && bracket.numbers < self.tuple_size && self.spline_depth.is_none() {
                    let (line, found, needed) = (self.line(), bracket.numbers, self.tuple_size);
                    return Err(format!("line {line} has {found} numbers where {needed} belong").into());
                }
            }
            b',' | b';' => {}
            _ if self.open.last().is_some_and(|bracket| bracket.is_tuple) => {
                let last = self.open.len() - 1;
                self.open[last].numbers += usize::from(token != "-" && token != "+");
            }
            b'"' | b'\'' if self.open.last().is_none_or(|bracket| bracket.closer == b'}') && self.previous != "=" => {
                self.name_length = token.len();
                self.spec_bytes += SPEC_BYTES + path_length + token.len();
            }
            first if first.is_ascii_alphabetic() => {
                if token == "spline" && self.previous == "." {
                    self.spline_depth = Some(self.open.len() + 1);
                } else if let Some(size) = tuple_size(token).filter(|_| !self.follows_type()) {
                    self.tuple_size = size;
                }
                self.spec_bytes += path_length;
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether the next word is a name, even if it is spelled like a type.
    fn follows_type(&self) -> bool {
        tuple_size(self.previous).is_some() || self.output.trim_end_matches(' ').ends_with("[]")
    }

    fn holds_more_than_numbers(&mut self) {
        if let Some(outer) = self.open.last_mut() {
            outer.is_tuple = false;
        }
    }

    fn line(&self) -> usize {
        self.text[..self.position].matches('\n').count() + 1
    }
}

/// Of the token, comment or white space that `text` begins with; none if it never ends.
fn token_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let through = |opener: usize, closer: &[u8]| Some(opener + memmem::find(&bytes[opener..], closer)? + closer.len());
    let run = |belongs: fn(u8) -> bool| Some(1 + bytes[1..].iter().take_while(|&&byte| belongs(byte)).count());
    match bytes {
        [b'#', ..] | [b'/', b'/', ..] => run(|byte| byte != b'\n'),
        [b'/', b'*', ..] => through(2, b"*/"),
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] | [b'@', b'@', b'@', ..] => through(3, &bytes[..3]),
        [b'@', ..] => through(1, b"@"),
        [b'<', ..] => through(1, b">"),
        [quote @ (b'"' | b'\''), ..] => {
            let mut end = 1;
            while bytes.get(end)? != quote {
                end += if bytes[end] == b'\\' { 2 } else { 1 };
            }
            Some(end + 1)
        }
        [b'-', b'n', b'a', b'n', ..] => Some(4),
        _ if is_number(text) => run(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'-' | b'+')),
        [first, ..] if first.is_ascii_whitespace() => run(|byte| byte.is_ascii_whitespace()),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => {
            run(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b':' | 0x80..))
        }
        _ => Some(1),
    }
}

fn is_number(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'..=b'9', ..] | [b'-' | b'+' | b'.', b'0'..=b'9', ..] | [b'-', b'.', b'0'..=b'9', ..])
}

/// How many numbers a tuple of this type holds, or a row of this matrix; none if the word is no such type.
fn tuple_size(word: &str) -> Option<usize> {
    const KINDS: [&str; 11] =
        ["int", "half", "float", "double", "point", "normal", "vector", "color", "texCoord", "matrix", "frame"];
    if ["quath", "quatf", "quatd"].contains(&word) {
        return Some(4);
    }
    match KINDS.iter().find_map(|kind| word.strip_prefix(kind))?.as_bytes() {
        [size @ b'2'..=b'4'] | [size @ b'2'..=b'4', b'h' | b'f' | b'd'] => Some(usize::from(size - b'0')),
        _ => None,
    }
}
