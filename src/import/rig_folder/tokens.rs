//! Splits text into tokens at white space, however it is broken into lines.

/// A position in a text. White space separates tokens, and `#` starts a comment.
pub(super) struct Tokens<'a> {
    text: &'a str,
    /// From the next token on.
    rest: &'a str,
    /// Where the token last taken ends.
    last_end: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Self { text, rest: text, last_end: 0 };
        tokens.skip_separators();
        tokens
    }

    /// The line of the token last taken, counted from 1.
    pub fn line(&self) -> usize {
        let before = &self.text[..self.last_end];
        1 + before.matches('\n').count().max(before.matches('\r').count())
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.rest
            .split(|character| is_separator(character) || character == '#')
            .next()
            .filter(|token| !token.is_empty())
    }

    /// The next token, if it is on the same line as the last. A backslash carries a line on.
    pub fn peek_in_line(&self) -> Option<&'a str> {
        let gap = &self.text[self.last_end..self.text.len() - self.rest.len()];
        self.peek().filter(|_| !gap.contains(['\n', '\r']) || gap.trim_start().starts_with('\\'))
    }

    /// `what` is what the tokens should be, for the error.
    pub fn numbers<const N: usize>(&mut self, what: &str) -> Result<[f32; N], String> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.parsed(what, |token| token.parse().ok())?;
        }
        Ok(numbers)
    }

    /// It may be written as any number without a fraction, as NumPy and MATLAB do.
    pub fn integer(&mut self, what: &str) -> Result<i64, String> {
        self.parsed(what, parse_integer)
    }

    pub fn count(&mut self, what: &str) -> Result<usize, String> {
        self.parsed(what, |token| parse_integer(token)?.try_into().ok())
    }

    pub fn parsed<T>(&mut self, what: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, String> {
        let token = self.next().ok_or_else(|| format!("the file is truncated: it ends before {what}"))?;
        parse(token).ok_or_else(|| format!("expected {what}, found {:?}", token.chars().take(40).collect::<String>()))
    }

    /// Fails if any tokens are left.
    pub fn end(&mut self) -> Result<(), String> {
        self.next().map_or(Ok(()), |_| Err("it holds more numbers than its header says".into()))
    }

    fn skip_separators(&mut self) {
        self.rest = self.rest.trim_start_matches(is_separator);
        while self.rest.starts_with('#') {
            self.rest = self
                .rest
                .trim_start_matches(|character| !['\n', '\r'].contains(&character))
                .trim_start_matches(is_separator);
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let token = self.peek()?;
        self.rest = &self.rest[token.len()..];
        self.last_end = self.text.len() - self.rest.len();
        self.skip_separators();
        Some(token)
    }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character.is_control() || character == '\\'
}

fn parse_integer(token: &str) -> Option<i64> {
    token.parse().ok().filter(|number: &f64| number.fract() == 0.0).map(|number| number as i64)
}
