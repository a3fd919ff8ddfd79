//! XML as a tree of elements, of any depth.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::import::{ReadError, diagnosis, text};

/// What the tree takes for an element, beside its text.
pub(super) const ELEMENT_BYTES: usize = size_of::<Entry>();

/// Text that is not UTF-8 is read in the encoding that it declares.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let declared = || match Reader::from_reader(bytes).read_event().ok()? {
        Event::Decl(declaration) => Encoding::for_label(&declaration.encoding()?.ok()?),
        _ => None,
    };
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        // A declaration that could be read as bytes is not in UTF-16, whatever it says.
        Err(_) => declared().map_or(UTF_8, Encoding::output_encoding).decode_without_bom_handling(bytes).0,
    }
}

/// The elements in document order.
pub(super) struct Tree<'a> {
    text: &'a str,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    tag: String,
    attributes: Vec<(String, String)>,
    text: Cow<'a, str>,
    parent: Option<usize>,
    /// One past the index of its last descendant.
    end: usize,
    /// Where it is in the text.
    offset: usize,
}

impl<'a> Tree<'a> {
    /// Reads up to the end of the first outermost element.
    pub fn parse(text: &'a str) -> Result<Self, ReadError> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        let mut tree = Self { text, entries: Vec::new() };
        let mut open = None;
        loop {
            let event = reader.read_event().map_err(|error| {
                let offset = reader.error_position() as usize;
                match text.as_bytes().get(offset..) {
                    Some(rest) if rest.contains(&b'>') => format!("line {}: {error}", tree.line_at(offset)).into(),
                    _ => diagnosis::truncated("it ends inside a tag"),
                }
            })?;
            match (event, open) {
                (Event::Start(start), parent) => {
                    open = Some(tree.entries.len());
                    tree.entries.push(Entry::new(&start, parent, reader.buffer_position() as usize));
                }
                (Event::End(_), Some(index)) => {
                    tree.entries[index].end = tree.entries.len();
                    open = tree.entries[index].parent;
                    if open.is_none() {
                        return Ok(tree);
                    }
                }
                (Event::Text(text), Some(index)) => tree.entries[index].append(text.decode()?),
                (Event::CData(text), Some(index)) => tree.entries[index].append(text.decode()?),
                (Event::GeneralRef(name), Some(index)) => {
                    tree.entries[index].append(unescaped(&format!("&{};", name.decode()?)).into());
                }
                (Event::Eof, Some(_)) => {
                    return Err(diagnosis::truncated(format_args!("<{:.40}> is never closed", tree.entries[0].tag)));
                }
                (Event::Eof, None) => return Err("it holds no XML".into()),
                _ => {}
            }
        }
    }

    pub fn root(&'a self) -> Element<'a> {
        Element { tree: self, index: 0 }
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }
}

impl<'a> Entry<'a> {
    fn new(start: &BytesStart, parent: Option<usize>, offset: usize) -> Self {
        let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut attributes = start.html_attributes();
        let attributes = attributes.with_checks(false).map_while(Result::ok);
        let attributes = attributes.map(|pair| (string(pair.key.as_ref()), unescaped(&string(&pair.value)))).collect();
        Self { tag: string(start.local_name().as_ref()), attributes, text: "".into(), parent, end: 0, offset }
    }

    fn append(&mut self, text: Cow<'a, str>) {
        if self.text.trim_ascii_start().is_empty() {
            self.text = text;
        } else {
            self.text.to_mut().push_str(&text);
        }
    }
}

/// Some exporters leave the ampersands in names as they are.
fn unescaped(text: &str) -> String {
    unescape(text).unwrap_or(text.into()).into_owned()
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    tree: &'a Tree<'a>,
    index: usize,
}

impl<'a> Element<'a> {
    /// Its place in the document, which tells it from every other element.
    pub fn index(self) -> usize {
        self.index
    }

    /// Without a namespace prefix.
    pub fn tag(self) -> &'a str {
        &self.entry().tag
    }

    /// None if it is missing or empty.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        let (_, value) = self.entry().attributes.iter().find(|(key, _)| key == name)?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    /// An attribute that is a count or an offset.
    pub fn count(self, name: &str) -> Option<usize> {
        self.attribute(name)?.trim().parse::<u32>().ok().map(|count| count as usize)
    }

    /// The first of these attributes that it has, or nothing.
    pub fn label(self, attributes: &[&str]) -> &'a str {
        attributes.iter().find_map(|name| self.attribute(name)).unwrap_or_default()
    }

    pub fn text(self) -> &'a str {
        self.entry().text.trim_ascii()
    }

    pub fn numbers(self) -> Result<Vec<f32>, ReadError> {
        self.list("a number", text::number)
    }

    pub fn integers(self) -> Result<Vec<i32>, ReadError> {
        self.list("a whole number", |word| word.parse().ok())
    }

    pub fn parent(self) -> Option<Self> {
        Some(Self { index: self.entry().parent?, ..self })
    }

    pub fn all_children(self) -> impl Iterator<Item = Self> {
        let child_at = move |index| (index < self.entry().end).then_some(Self { index, ..self });
        std::iter::successors(child_at(self.index + 1), move |child| child_at(child.entry().end))
    }

    pub fn children(self, tag: &str) -> impl Iterator<Item = Self> {
        self.all_children().filter(move |child| child.tag() == tag)
    }

    pub fn child(self, tag: &str) -> Option<Self> {
        self.children(tag).next()
    }

    /// Itself and all that it holds, in document order.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        (self.index..self.entry().end).map(move |index| Self { index, ..self })
    }

    /// The first element of its subtree with this tag.
    pub fn find(self, tag: &str) -> Option<Self> {
        self.subtree().find(|element| element.tag() == tag)
    }

    /// An error that begins with the element's line and tag.
    pub fn error(self, what: impl std::fmt::Display) -> ReadError {
        format!("line {}: <{:.40}> {what}", self.tree.line_at(self.entry().offset), self.tag()).into()
    }

    fn list<T>(self, wanted: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Vec<T>, ReadError> {
        let item =
            |word| parse(word).ok_or_else(|| self.error(format_args!("holds `{word:.40}`, which is not {wanted}")));
        self.text().split_ascii_whitespace().map(item).collect()
    }

    fn entry(self) -> &'a Entry<'a> {
        &self.tree.entries[self.index]
    }
}
