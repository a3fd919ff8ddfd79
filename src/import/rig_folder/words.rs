//! Text as a row of words, however it is broken into lines.

/// A place in a text. White space parts words, and `#` starts a comment.
pub(super) struct Words<'a> {
    text: &'a str,
    /// From the next word on.
    rest: &'a str,
    /// Where the word last taken ends.
    taken: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut words = Self { text, rest: text, taken: 0 };
        words.skip_gap();
        words
    }

    /// The line of the word last taken, counted from 1.
    pub fn line(&self) -> usize {
        let before = &self.text[..self.taken];
        1 + before.matches('\n').count().max(before.matches('\r').count())
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.rest.split(|character| is_gap(character) || character == '#').next().filter(|word| !word.is_empty())
    }

    /// The next word, if it is on the same line as the last. A backslash carries a line on.
    pub fn peek_in_line(&self) -> Option<&'a str> {
        let gap = &self.text[self.taken..self.text.len() - self.rest.len()];
        self.peek().filter(|_| !gap.contains(['\n', '\r']) || gap.trim_start().starts_with('\\'))
    }

    /// `what` is what the words should be, for the error.
    pub fn numbers<const N: usize>(&mut self, what: &str) -> Result<[f32; N], String> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.parsed(what, |word| word.parse().ok())?;
        }
        Ok(numbers)
    }

    /// It may be written as any number without a fraction, as NumPy and MATLAB do.
    pub fn integer(&mut self, what: &str) -> Result<i64, String> {
        self.parsed(what, whole_number)
    }

    pub fn count(&mut self, what: &str) -> Result<usize, String> {
        self.parsed(what, |word| whole_number(word)?.try_into().ok())
    }

    pub fn parsed<T>(&mut self, what: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, String> {
        let word = self.next().ok_or_else(|| format!("the file is truncated: it ends before {what}"))?;
        parse(word).ok_or_else(|| format!("expected {what}, found {:?}", word.chars().take(40).collect::<String>()))
    }

    /// Fails if any words are left.
    pub fn end(&mut self) -> Result<(), String> {
        self.next().map_or(Ok(()), |_| Err("it holds more numbers than its header says".into()))
    }

    fn skip_gap(&mut self) {
        self.rest = self.rest.trim_start_matches(is_gap);
        while self.rest.starts_with('#') {
            self.rest =
                self.rest.trim_start_matches(|character| !['\n', '\r'].contains(&character)).trim_start_matches(is_gap);
        }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let word = self.peek()?;
        self.rest = &self.rest[word.len()..];
        self.taken = self.text.len() - self.rest.len();
        self.skip_gap();
        Some(word)
    }
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || character.is_control() || character == '\\'
}

fn whole_number(word: &str) -> Option<i64> {
    word.parse().ok().filter(|number: &f64| number.fract() == 0.0).map(|number| number as i64)
}
