//! Writing a small model's file, as libdpl's `docs/formats.md` describes it. The file is allocated
//! whole and filled in place, so the model is never in memory twice.

use super::memory::{Result, zeroed};
use super::{points::Points, scores::Calibration};
use alloc::vec::Vec;
use dpl_eval::file::{Element, Element::*, VERSION};

/// The RBF kernel's width, and the fewest samples that a landmark is the mean of.
pub const WIDTH: f64 = 2.0;
pub const SAMPLES_PER_LANDMARK: usize = 3;
/// With fewer held-out samples, the least familiarity, 1 / (n + 1), is above 0.05.
const FEWEST_SAMPLES: usize = 19;
/// No header is longer than this, without its legend.
const LONGEST_HEADER: usize = 2400;

/// The tensors, in the order of `NAMES` and of the file. Wider numbers come first, so that every
/// tensor is aligned.
#[derive(Clone, Copy, PartialEq)]
pub enum Name {
    Labels,
    ClassOffsets,
    Center,
    Factor,
    Norms,
    Allowance,
    Typicalities,
    Scales,
    Offsets,
    Direction,
    Landmarks,
    Filters,
    Bases,
}

const NAMES: &[u8] = b"labels class_offsets center factor norms allowance typicalities scales offsets direction landmarks filters bases";
const TENSORS: usize = Name::Bases as usize + 1;

/// All of a model but its rows and landmarks.
pub struct Contents<'a> {
    pub points: &'a Points<'a>,
    /// τ, λ and γ
    pub weights: [f64; 3],
    /// o of (24), and what it gives each class.
    pub offset: f64,
    pub offsets: &'a [f64],
    pub codes: usize,
    /// 0 for a linear model, whose rows have 16 bits. A kernel model's have 32.
    pub landmarks: usize,
    pub calibration: &'a Calibration,
    pub legend: &'a [u8],
}

pub struct File {
    bytes: Vec<u8>,
    data_start: usize,
    /// Each tensor's type, and where it begins in the data.
    tensors: [(Element, usize); TENSORS],
}

impl File {
    /// A file in which the tensors that `Contents` lacks are zeros.
    pub fn new(contents: &Contents) -> Result<Self> {
        let Contents { points, calibration, .. } = contents;
        let mut header =
            Text { bytes: zeroed(LONGEST_HEADER + 4 * contents.legend.len())?, len: 0 };
        contents.describe(&mut header);
        let (mut tensors, mut end) = ([(F64, 0); TENSORS], 0usize);
        let all = NAMES.split(|&byte| byte == b' ').zip(contents.shapes()).zip(&mut tensors);
        for ((name, (element, shape)), tensor) in all {
            *tensor = (element, end);
            if shape[0] > 0 {
                let size =
                    shape.iter().fold(element.size(), |n, &len| n.saturating_mul(len.max(1)));
                let start = core::mem::replace(&mut end, tensor.1.saturating_add(size));
                header.tensor(name, element, shape, [start, end]);
            }
        }
        let checksum = br#","checksum":{"dtype":"U8","shape":[4],"data_offsets":[$,$]}}"#;
        header.add(checksum, &[end as f64, end as f64 + 4.0]);
        while !header.len.is_multiple_of(8) {
            header.push(b' ');
        }

        let data_start = 8 + header.len;
        let mut bytes = zeroed(end.saturating_add(data_start + 4))?;
        bytes[..8].copy_from_slice(&(header.len as u64).to_le_bytes());
        bytes[8..data_start].copy_from_slice(&header.bytes[..header.len]);
        let labels = bytes[data_start + tensors[Name::Labels as usize].1..].as_chunks_mut().0;
        for member in &points.members.all {
            labels[member.class] = member.label.to_le_bytes();
        }
        let mut file = Self { bytes, data_start, tensors };
        file.put(Name::ClassOffsets, 0, contents.offsets);
        file.put(Name::Center, 0, points.center());
        file.put(Name::Factor, 0, points.factor());
        file.put(Name::Typicalities, 0, &calibration.typicalities);
        Ok(file)
    }

    /// Rounds some values into a tensor, from its entry `first` on.
    #[inline(never)]
    pub fn put(&mut self, name: Name, first: usize, values: &[f64]) {
        let (element, start) = self.tensors[name as usize];
        let size = element.size();
        for (i, &value) in values.iter().enumerate() {
            let bits = match element {
                I16 => (value + 0.5f64.copysign(value)) as i16 as u64,
                F32 => (value as f32).to_bits().into(),
                _ => value.to_bits(),
            };
            let at = self.data_start + start + (first + i) * size;
            self.bytes[at..at + size].copy_from_slice(&bits.to_le_bytes()[..size]);
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        const CRC: crc::Crc<u32, crc::NoTable> =
            crc::Crc::<u32, crc::NoTable>::new(&crc::CRC_32_ISO_HDLC);
        if let Some((content, sum)) = self.bytes.split_last_chunk_mut() {
            *sum = CRC.checksum(content).to_le_bytes();
        }
        self.bytes
    }
}

impl Contents<'_> {
    /// Each tensor's type and shape. One whose first size is 0 is left out.
    fn shapes(&self) -> [(Element, [usize; 3]); TENSORS] {
        let &Self { points, codes, landmarks, .. } = self;
        let (classes, q) = (points.members.classes.len(), points.dimension());
        let (linear, kernel) = (usize::from(landmarks == 0), usize::from(landmarks > 0));
        let rows =
            if landmarks == 0 { (I16, [classes, codes, q]) } else { (F32, [1, codes, landmarks]) };
        [
            (I64, [classes, 0, 0]),
            (F64, [self.offsets.len(), 0, 0]),
            (F64, [points.center().len(), 0, 0]),
            (F64, [points.factor().len(), 0, 0]),
            (F64, [kernel, 2, 0]),
            (F64, [2 * linear, 0, 0]),
            (F32, [self.calibration.typicalities.len(), 0, 0]),
            (F32, [2 * linear, classes, codes]),
            (F32, [2 * linear, classes, codes]),
            (F32, [q * linear, 0, 0]),
            (F32, [landmarks, q, 0]),
            rows,
            rows,
        ]
    }

    /// Writes libdpl's own entry in the header, and the empty record of a solver that ran no rounds.
    fn describe(&self, out: &mut Text) {
        let &Self { points, weights: [tau, lambda, gamma], calibration, .. } = self;
        out.add(
            br#"{"__metadata__":{"libdpl":"{'kind':'model','version':$,'features':$,'bias':$,'normalize':"#,
            &[VERSION as f64, points.members.features() as f64, points.bias],
        );
        out.add(if points.normalize { b"true" } else { b"false" }, &[]);
        if self.landmarks > 0 {
            out.add(
                b",'kernel':{'kind':'rbf','width':$,'degree':2,'spread':$,'samples_per_landmark':$}",
                &[WIDTH, 2.0 * points.varying, SAMPLES_PER_LANDMARK as f64],
            );
        }
        out.add(
            b",'settings':{'atoms':$,'tau':$,'lambda':$,'gamma':$,'solver':'optimal',\
            'max_iterations':100,'tolerance':1e-6,'change_tolerance':0,'seed':0,'balanced':false",
            &[self.codes as f64, tau, lambda, gamma],
        );
        if self.offset > 0.0 {
            out.add(b",'rare_offset':$", &[self.offset]);
        }
        out.add(b"},'lineage':{'free_atoms':true,'free_offset':true},'stop':'imported'", &[]);
        let held = calibration.typicalities.len();
        if held > 0 {
            out.add(b",'temperature':$", &[calibration.temperature]);
        }
        if (1..FEWEST_SAMPLES).contains(&held) {
            out.add(b",'warning':'few_samples'", &[]);
        }
        out.add(
            concat!(",'written_by':'", env!("CARGO_PKG_VERSION"), "','legend':'").as_bytes(),
            &[],
        );
        // The legend is a string within a string, so it is escaped twice.
        for &byte in self.legend {
            if matches!(byte, b'"' | b'\\') {
                out.add(br"\\\", &[]);
            }
            out.push(byte);
        }
        out.add(br#"'}"}"#, &[]);
        for name in [b"energy", b"change"] {
            out.tensor(name, F64, [0; 3], [0; 2]);
        }
    }
}

/// JSON, written without the formatting code, which is larger than all of this file.
struct Text {
    bytes: Vec<u8>,
    len: usize,
}

impl Text {
    #[inline(never)]
    fn push(&mut self, byte: u8) {
        self.bytes[self.len] = byte;
        self.len += 1;
    }

    /// Adds a template, in which each $ stands for the next number, and ' for an escaped quote.
    #[inline(never)]
    fn add(&mut self, template: &[u8], mut numbers: &[f64]) {
        for &byte in template {
            match byte {
                b'$' => self.number(numbers.split_off_first().map_or(0.0, |number| *number)),
                b'\'' => self.add(br#"\""#, &[]),
                _ => self.push(byte),
            }
        }
    }

    /// Adds a number that is not negative, to 13 digits. A whole number is written as one.
    fn number(&mut self, mut value: f64) {
        let mut places = 0;
        while value > 0.0 && value < 1e12 {
            (value, places) = (10.0 * value, places + 1);
        }
        let mut digits = (value + 0.5) as u64;
        while places > 0 && digits.is_multiple_of(10) {
            (digits, places) = (digits / 10, places - 1);
        }
        self.digits(digits);
        if places > 0 {
            self.add(b"e-", &[]);
            self.digits(places);
        }
    }

    fn digits(&mut self, value: u64) {
        if value >= 10 {
            self.digits(value / 10);
        }
        self.push(b'0' + (value % 10) as u8);
    }

    fn tensor(&mut self, name: &[u8], element: Element, shape: [usize; 3], ends: [usize; 2]) {
        self.add(br#",""#, &[]);
        self.add(name, &[]);
        self.add(br#"":{"dtype":""#, &[]);
        self.push(if matches!(element, F32 | F64) { b'F' } else { b'I' });
        self.add(br#"$","shape":[$"#, &[8.0 * element.size() as f64, shape[0] as f64]);
        for &len in shape[1..].iter().filter(|&&len| len > 0) {
            self.add(b",$", &[len as f64]);
        }
        self.add(br#"],"data_offsets":[$,$]}"#, &[ends[0] as f64, ends[1] as f64]);
    }
}
