use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::{fs, path::PathBuf};

pub const PETS: &str = include_str!("../fixtures/pets.csv");
pub const DIGITS: &str = include_str!("../../../../data/digits.csv");

/// A folder to run the command in.
pub struct Desk(tempfile::TempDir);

impl Desk {
    /// It holds pets.csv, and the digits' alternate lines as train.csv and test.csv.
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.put("pets.csv", PETS);
        desk.put("train.csv", joined(DIGITS.lines().step_by(2)));
        desk.put("test.csv", joined(DIGITS.lines().skip(1).step_by(2)));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn get(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dpl"));
        command.args(words.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn piped(&self, words: &str, input: &[u8]) -> Output {
        let mut child = self.command(words).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        })
    }

    /// What a run that succeeds prints, and its warnings.
    #[track_caller]
    pub fn warned(&self, words: &str) -> (String, String) {
        let output = self.piped(words, b"");
        let warnings = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "dpl {words}: {warnings}");
        (String::from_utf8(output.stdout).unwrap(), warnings)
    }

    #[track_caller]
    pub fn run(&self, words: &str) -> String {
        let (printed, warnings) = self.warned(words);
        assert_eq!(warnings, "", "dpl {words}");
        printed
    }

    #[track_caller]
    pub fn json(&self, words: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{words} --json"))).unwrap()
    }

    /// Checks that a run fails with a message that has all these parts.
    #[track_caller]
    pub fn refuses(&self, words: &str, parts: &[&str]) {
        let output = self.piped(words, b"");
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "dpl {words}: {message}");
        assert!(parts.iter().all(|part| message.contains(part)), "dpl {words}: {message}");
    }

    /// Checks that a run succeeds with a warning that has all these parts, and returns its output.
    #[track_caller]
    pub fn warns(&self, words: &str, parts: &[&str]) -> String {
        let (printed, warnings) = self.warned(words);
        assert!(parts.iter().all(|part| warnings.contains(part)), "dpl {words}: {warnings}");
        printed
    }

    /// Writes a table whose rows are separated by spaces.
    pub fn rows(&self, name: &str, rows: &str) {
        self.put(name, joined(rows.split(' ')));
    }

    /// The bytes of a model without its schema, which says how its file was laid out.
    pub fn learnt(&self, name: &str) -> Vec<u8> {
        let mut model = dpl::Model::load(self.path(name)).unwrap();
        model.set_metadata("schema", "").unwrap();
        model.to_bytes().unwrap()
    }

    /// What is learnt by training on these.
    #[track_caller]
    pub fn model(&self, data: impl AsRef<[u8]>, flags: &str) -> Vec<u8> {
        self.put("data", data);
        self.run(&format!("train data model {flags}"));
        self.learnt("model")
    }

    /// What is learnt by training on a table, with a remark that has all these parts.
    #[track_caller]
    pub fn remarked(&self, data: impl AsRef<[u8]>, flags: &str, parts: &[&str]) -> Vec<u8> {
        self.put("data", data);
        self.warns(&format!("train data model {flags}"), parts);
        self.learnt("model")
    }

    /// The names of a model's or a gallery's features, with spaces between them.
    pub fn features(&self, name: &str) -> String {
        let names = self.json(&format!("info {name}"))["feature_names"].take();
        serde_json::from_value::<Vec<String>>(names).unwrap().join(" ")
    }

    /// Checks that two models give the same three best classes, and residuals to rounding.
    #[track_caller]
    pub fn agree(&self, a: &str, b: &str, data: &str) {
        let [a, b] = [a, b].map(|model| self.warned(&format!("predict {model} {data} --top 3")).0);
        assert_eq!(a.lines().count(), b.lines().count());
        for (a, b) in a.split([',', '\n']).zip(b.split([',', '\n'])) {
            let close = a.parse().and_then(|a: f64| Ok((a - b.parse::<f64>()?).abs() < 1e-6));
            assert!(a == b || close == Ok(true), "{a} and {b}");
        }
    }
}

pub fn joined(lines: impl Iterator<Item = impl AsRef<str>>) -> String {
    lines.map(|line| format!("{}\n", line.as_ref())).collect()
}

/// The table, with each line made anew from its number, features and label.
pub fn rewritten(table: &str, line: impl Fn(usize, &str, &str) -> String) -> String {
    let parts = table.lines().map(|line| line.rsplit_once(',').unwrap());
    joined(parts.enumerate().map(|(i, (features, label))| line(i, features, label)))
}

/// The pets, with these labels in turn.
pub fn labelled(labels: &[&str]) -> String {
    rewritten(PETS, |i, features, _| format!("{features},{}", labels[i % labels.len()]))
}

pub fn pet_values() -> Vec<f64> {
    PETS.split([',', '\n']).filter_map(|cell| cell.parse().ok()).collect()
}

/// A number from -1 to 1 that looks random.
pub fn noise(i: usize) -> f64 {
    let mixed = (i as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 31)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (mixed >> 40) as f64 / f64::from(1 << 23) - 1.0
}
