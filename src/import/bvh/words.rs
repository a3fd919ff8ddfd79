//! Splits BVH text into words, names and rows of numbers, without its comments.

use std::fmt::Display;
use std::io::{self, BufRead};

use memchr::memchr2;

use crate::import::{ReadError, diagnosis, text};

pub(super) struct Words<'a> {
    input: &'a mut dyn BufRead,
    line: Vec<u8>,
    /// How much of `line` has been read.
    position: usize,
    line_number: usize,
}

impl<'a> Words<'a> {
    pub fn new(input: &'a mut dyn BufRead) -> Self {
        Self { input, line: Vec::new(), position: 0, line_number: 0 }
    }

    pub fn line_number(&self) -> usize {
        self.line_number
    }

    /// The next word in lower case, which stays unread; empty at the end of the file.
    /// A brace or a colon is a word of its own.
    pub fn peek(&mut self) -> io::Result<String> {
        self.find_word()?;
        Ok(String::from_utf8_lossy(self.word()).to_ascii_lowercase())
    }

    /// Passes the word that [`peek`](Self::peek) gave.
    pub fn advance(&mut self) {
        self.position += self.word().len();
    }

    /// Passes the next word if it is `keyword`, in any letter case.
    pub fn accept(&mut self, keyword: &str) -> io::Result<bool> {
        let is_next = self.peek()?.eq_ignore_ascii_case(keyword);
        if is_next {
            self.advance();
        }
        Ok(is_next)
    }

    pub fn expect(&mut self, keyword: &str) -> Result<(), ReadError> {
        if self.accept(keyword)? { Ok(()) } else { Err(self.unexpected(format_args!("`{keyword}`"))) }
    }

    pub fn number(&mut self) -> Result<f32, ReadError> {
        let Some(number) = text::number(&self.peek()?) else { return Err(self.unexpected("a number")) };
        self.advance();
        Ok(number)
    }

    /// The rest of a line, up to an opening brace or a comment.
    pub fn name(&mut self) -> io::Result<String> {
        // A name may begin like a comment.
        if self.rest().trim_ascii().is_empty() {
            self.find_word()?;
        }
        let rest = self.rest();
        let is_last_of_word = |at: usize| rest.get(at + 1).is_none_or(|&byte| is_space(byte));
        let ends_name = |&at: &usize| {
            let is_first_of_word = at == 0 || is_space(rest[at - 1]);
            match rest[at] {
                b'{' => is_first_of_word || is_last_of_word(at),
                b'#' => is_first_of_word && is_last_of_word(at),
                _ => is_first_of_word && rest[at..].starts_with(b"//"),
            }
        };
        let length = (0..rest.len()).find(ends_name).unwrap_or(rest.len());
        let name = String::from_utf8_lossy(rest[..length].trim_ascii()).into_owned();
        self.position += length;
        Ok(name)
    }

    /// Adds the numbers of the next line that has any words to `numbers`. False at the end of the file.
    pub fn row(&mut self, numbers: &mut Vec<f32>) -> Result<bool, ReadError> {
        if !self.find_word()? {
            return Ok(false);
        }
        let rest = self.rest();
        let line = str::from_utf8(rest).map_or_else(|_| String::from_utf8_lossy(rest), Into::into);
        for word in line.split_ascii_whitespace() {
            let word = word.trim_end_matches(['\0', '\x1a']);
            match text::number(word) {
                Some(number) => numbers.push(number),
                None if word.is_empty() || is_comment(word.as_bytes()) => break,
                None => return Err(format!("line {}: `{word:.40}` is not a number", self.line_number).into()),
            }
        }
        self.position = self.line.len();
        Ok(true)
    }

    /// The error for the word that [`peek`](Self::peek) gave. If it is the file's last, the file was cut.
    pub fn unexpected(&mut self, wanted: impl Display) -> ReadError {
        let (line, found) = (self.line_number, String::from_utf8_lossy(self.word()).into_owned());
        self.advance();
        match self.find_word() {
            Ok(true) => format!("line {line}: expected {wanted}, and found `{found:.40}`").into(),
            Ok(false) => diagnosis::truncated(format_args!("it ends where {wanted} should follow")),
            Err(error) => error.into(),
        }
    }

    fn rest(&self) -> &[u8] {
        &self.line[self.position..]
    }

    fn word(&self) -> &[u8] {
        let rest = self.rest();
        let end = rest.iter().position(|&byte| is_space(byte) || b"{}:".contains(&byte));
        &rest[..end.map_or(rest.len(), |end| end.max(1))]
    }

    /// Moves to the start of the next word. False at the end of the file.
    fn find_word(&mut self) -> io::Result<bool> {
        loop {
            self.position += self.rest().iter().take_while(|&&byte| is_space(byte)).count();
            if !self.rest().is_empty() && !is_comment(self.rest()) {
                return Ok(true);
            }
            if !self.next_line()? {
                return Ok(false);
            }
        }
    }

    /// A line ends with LF, CR or both.
    fn next_line(&mut self) -> io::Result<bool> {
        self.line.clear();
        self.position = 0;
        self.line_number += 1;
        loop {
            let buffer = self.input.fill_buf()?;
            let Some(end) = memchr2(b'\n', b'\r', buffer) else {
                let length = buffer.len();
                if length == 0 {
                    return Ok(!self.line.is_empty());
                }
                self.line.extend_from_slice(buffer);
                self.input.consume(length);
                continue;
            };
            let is_return = buffer[end] == b'\r';
            self.line.extend_from_slice(&buffer[..end]);
            self.input.consume(end + 1);
            if is_return && self.input.fill_buf()?.starts_with(b"\n") {
                self.input.consume(1);
            }
            return Ok(true);
        }
    }
}

/// Some programs end a text with NUL or Ctrl-Z.
fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0 || byte == 0x1A
}

fn is_comment(text: &[u8]) -> bool {
    matches!(text, [b'#' | b';', ..] | [b'/', b'/', ..])
}
