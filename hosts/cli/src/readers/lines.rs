//! Numbered lines of text, which end in LF, CRLF or CR.

use super::arff;
use crate::source::{Input, InputOrigin, UNREAD};
use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memchr2;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::rc::Rc;

/// The size of the preview that a file's layout is worked out from: the most lines, and the most
/// bytes.
const HEAD: (usize, usize) = (200, 8 << 20);
/// The bytes of an endless pipe that a first pass may look at.
const FIRST_PASS: u64 = 64 << 20;
const LONGEST_LINE: usize = 1 << 28;

/// How to turn a file's bytes into lines.
#[derive(Clone, Copy, Default)]
pub struct Decoding {
    /// The encoding, unless it is UTF-8 or a byte-order mark tells it.
    pub encoding: Option<&'static Encoding>,
    /// The number of lines to skip at the start.
    pub skip: u64,
}

pub struct Lines {
    pub name: String,
    /// The number of the line last read, from 1.
    pub number: u64,
    /// That line, without its ending.
    pub line: String,
    /// Whether that line ended in CR, so that an LF which follows belongs to it.
    after_return: bool,
    text: BufReader<Box<dyn Read>>,
    origin: InputOrigin,
    decoding: Decoding,
    binary: bool,
}

fn buffered(text: impl Read + 'static) -> BufReader<Box<dyn Read>> {
    BufReader::with_capacity(1 << 20, Box::new(text))
}

impl Lines {
    pub fn open(source: Input, decoding: Decoding) -> Result<Self> {
        let Input { name, origin, binary, bytes, .. } = source;
        let text = DecodeReaderBytesBuilder::new()
            .encoding(decoding.encoding)
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes);
        let (line, text) = (String::new(), buffered(text));
        let mut lines =
            Self { name, number: 0, line, after_return: false, text, origin, decoding, binary };
        while lines.number < decoding.skip && lines.advance_bytes()?.is_some() {}
        Ok(lines)
    }

    /// The lines of `text`, numbered as if they came next in this file.
    pub fn with_text(&self, text: Rc<[u8]>) -> Self {
        let (name, origin, text) =
            (self.name.clone(), self.origin.clone(), buffered(Cursor::new(text)));
        Self { name, origin, text, line: String::new(), after_return: false, ..*self }
    }

    pub fn is_pipe(&self) -> bool {
        matches!(self.origin, InputOrigin::Pipe)
    }

    /// A second reader of the same lines, for a first pass over them. Call it before `advance`.
    /// A pipe is read into memory for this, but only its start if it may be `endless`.
    pub fn second_reader(&mut self, endless: bool) -> Result<Self> {
        if let Some(source) = self.origin.reopen() {
            return Self::open(source?, self.decoding);
        }
        let (mut start, most) = (Vec::new(), if endless { FIRST_PASS } else { u64::MAX });
        let read = self.text.by_ref().take(most).read_to_end(&mut start);
        read.with_context(|| format!("cannot read {}", self.name))?;
        let cut = start.len() as u64 == most;
        let whole = memchr::memrchr2(b'\n', b'\r', &start).filter(|_| cut).unwrap_or(start.len());
        let start: Rc<[u8]> = start.into();
        let rest = std::mem::replace(&mut self.text, BufReader::new(Box::new(io::empty())));
        self.text = buffered(Cursor::new(start.clone()).chain(rest));
        let text = buffered(Cursor::new(start).take(whole as u64));
        Ok(Self { text, ..self.with_text(Rc::default()) })
    }

    pub fn place(&self) -> String {
        format!("{}, line {}", self.name, self.number)
    }

    /// Whether another line can be had without waiting for it.
    pub fn ready(&self) -> bool {
        memchr2(b'\n', b'\r', self.text.buffer().trim_ascii_start()).is_some()
    }

    /// Reads the next line, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        let Some(bytes) = self.advance_bytes()? else { return Ok(false) };
        let has_nul = memchr::memchr(0, &bytes).is_some();
        let text = String::from_utf8(bytes).ok().filter(|_| !has_nul);
        self.line = text.ok_or_else(|| {
            if self.binary {
                return anyhow!("{} {UNREAD}", self.name);
            }
            let cure = match has_nul {
                true => "it holds a NUL byte. If it is UTF-16, give --encoding utf-16le",
                false => "save it as UTF-8, or give --encoding, such as windows-1252",
            };
            anyhow!("{}: this is not UTF-8 text: {cure}", self.place())
        })?;
        Ok(true)
    }

    fn advance_bytes(&mut self) -> Result<Option<Vec<u8>>> {
        let mut line = std::mem::take(&mut self.line).into_bytes();
        line.clear();
        self.number += 1;
        loop {
            let more =
                self.text.fill_buf().with_context(|| format!("cannot read {}", self.name))?;
            if more.is_empty() {
                self.number -= u64::from(line.is_empty());
                return Ok((!line.is_empty()).then_some(line));
            }
            let from = usize::from(std::mem::take(&mut self.after_return) && more[0] == b'\n');
            let end = memchr2(b'\n', b'\r', &more[from..]).map(|end| from + end);
            line.extend_from_slice(&more[from..end.unwrap_or(more.len())]);
            self.after_return = end.is_some_and(|end| more[end] == b'\r');
            let used = end.map_or(more.len(), |end| end + 1);
            self.text.consume(used);
            if end.is_some() {
                return Ok(Some(line));
            }
            ensure!(line.len() <= LONGEST_LINE, "{}: it is longer than 256 MiB", self.place());
        }
    }

    /// A preview of the first lines, which `advance` will still return.
    ///
    /// A program that writes to a pipe may wait for an answer to each line. So unless `patient` is
    /// set, the preview does not wait for more input once a line has a word that `is_data`.
    pub fn head(&mut self, patient: bool, is_data: impl Fn(&str) -> bool) -> Result<String> {
        let (start, mut head, mut count) = (self.number, String::new(), 0);
        let mut in_vector = false;
        while count < HEAD.0 && head.len() < HEAD.1 && self.advance()? {
            head.extend([&self.line, "\n"]);
            // NumPy breaks a long vector into lines, and ARFF's declarations may be many.
            let bracket = self.line.rfind(['[', ']']).map(|at| self.line[at..].starts_with('['));
            in_vector = bracket.map_or(in_vector, |opens| opens && self.line.contains("\"["));
            if in_vector || arff::is_aside(&self.line) {
                continue;
            }
            count += usize::from(self.line.contains(char::is_alphanumeric));
            let mut words = self.line.split([',', ';', '|', '\t', ' ', ':', '[', ']']);
            if !patient && !self.ready() && words.any(&is_data) {
                break;
            }
        }
        let rest = std::mem::replace(&mut self.text, BufReader::new(Box::new(io::empty())));
        // A line feed may still be due, so the last line ends as it did in the file.
        let mut replayed = head.clone();
        if std::mem::take(&mut self.after_return) {
            replayed.replace_range(head.len().saturating_sub(1).., "\r");
        }
        (self.number, self.text) = (start, buffered(Cursor::new(replayed).chain(rest)));
        Ok(head)
    }
}
