//! Galleries live long random lives. All along they must train the model of a fresh fit on the
//! samples that they should hold, and their files must hold nothing that was forgotten.

use crate::support::{Data, Matrix, assert_close, options};
use crate::traces::{header, holds, landmarks, reloaded};
use dpl::{Kernel, LabelType, Options, Samples, Statistics};
use fastrand::Rng;
use std::collections::{BTreeMap, HashSet};

const P: usize = 7;

#[derive(Clone)]
struct Photo {
    x: [f64; P],
    weight: f64,
    group: i64,
    /// When it was added.
    time: usize,
}

/// A gallery, beside a plain record of what it should hold.
struct Life {
    rng: Rng,
    /// What the gallery was asked for.
    asked: Options,
    clock: usize,
    gallery: Statistics,
    people: BTreeMap<String, Vec<Photo>>,
    labels: BTreeMap<String, i64>,
    forgotten: Vec<Photo>,
    forgotten_names: Vec<String>,
}

/// The photos with their weights. The options get their names and groups.
fn batch(photos: &[(&str, &Photo)], options: &mut Options) -> (Data, Vec<f64>) {
    let names = Vec::from_iter(photos.iter().map(|own| own.0));
    let x = Matrix::from_iterator(P, names.len(), photos.iter().flat_map(|own| own.1.x));
    let labels = options.encode_labels(Some(LabelType::String), &names).unwrap();
    options.set_groups(&Vec::from_iter(photos.iter().map(|own| own.1.group)));
    (Data { x, labels }, photos.iter().map(|own| own.1.weight).collect())
}

fn add(gallery: &mut Statistics, name: &str, photos: &[Photo]) {
    let mut options = Options::default();
    let (data, weights) =
        batch(&Vec::from_iter(photos.iter().map(|own| (name, own))), &mut options);
    gallery.add_named(&data.samples(), &data.labels, Some(&weights), &options).unwrap();
}

fn photos(rng: &mut Rng, count: usize, clock: &mut usize) -> Vec<Photo> {
    let single = rng.bool();
    let mut photo = |_| {
        let x =
            [(); P].map(|()| rng.f64() - 0.3).map(|x| if single { f64::from(x as f32) } else { x });
        let weight = if rng.bool() { 1.0 } else { 10f64.powf(3.0 * rng.f64() - 2.0) };
        *clock += 1;
        Photo { x, weight, group: rng.i64(-4..4), time: *clock }
    };
    (0..count).map(&mut photo).collect()
}

fn name(rng: &mut Rng) -> String {
    format!("person {:08x}", rng.u32(..))
}

impl Life {
    fn new(seed: u64) -> Self {
        let (mut rng, mut clock) = (Rng::with_seed(seed), 0);
        let kernel =
            [Kernel::Linear, Kernel::Polynomial, Kernel::Rbf, Kernel::Rbf][seed as usize % 4];
        let mut asked = options(|o| Ok(o.set_kernel(kernel).set_calibrate(true)));
        if seed % 8 >= 4 {
            asked.set_samples_per_landmark(1).unwrap().set_gamma(0.01).unwrap();
        }
        let (mut gallery, mut people) = (Statistics::new(&asked).unwrap(), BTreeMap::new());
        for _ in 0..4 {
            let (name, own) = (name(&mut rng), photos(&mut rng, 6, &mut clock));
            add(&mut gallery, &name, &own);
            people.insert(name, own);
        }
        let (labels, forgotten, forgotten_names) = Default::default();
        Self { rng, asked, clock, gallery, people, labels, forgotten, forgotten_names }
    }

    fn anyone(&mut self) -> (String, i64) {
        let name = self.rng.choice(self.people.keys()).unwrap().clone();
        (name.clone(), self.gallery.label_of(&name).unwrap())
    }

    fn remove(&mut self, label: i64, photo: &Photo) {
        let x = Samples::rows(&photo.x, P).unwrap();
        let weight = self.rng.bool().then_some(std::slice::from_ref(&photo.weight));
        self.gallery.remove(&x, &[label], weight, &Options::default()).unwrap();
    }

    fn step(&mut self) {
        let ((who, label), (other, other_label)) = (self.anyone(), self.anyone());
        let (newcomer, count) = (name(&mut self.rng), self.rng.usize(1..5));
        let (mut new, spare) =
            (photos(&mut self.rng, count, &mut self.clock), self.people.len() > 4);
        match self.rng.usize(..11) {
            action @ 0..=2 => {
                let who = if action == 0 { who } else { newcomer };
                add(&mut self.gallery, &who, &new);
                self.people.entry(who).or_default().extend(new);
            }
            3 => {
                let mut branch = Statistics::new(&self.asked).unwrap();
                add(&mut branch, &newcomer, &new);
                self.gallery.merge_named(&reloaded(&branch), &Options::default()).unwrap();
                self.people.insert(newcomer, new);
            }
            4 => {
                new[0].weight = 10f64.powf(self.rng.f64() * 40.0);
                add(&mut self.gallery, &who, &new[..1]);
                self.remove(label, &new[0]);
                self.forgotten.push(new.remove(0));
            }
            5 | 6 if spare || self.people[&who].len() > 1 => {
                let own = self.people.get_mut(&who).unwrap();
                let photo = own.remove(self.rng.usize(..own.len()));
                self.remove(label, &photo);
                self.forgotten.push(photo);
                if self.people[&who].is_empty() {
                    self.people.remove(&who);
                    self.forgotten_names.push(who);
                }
            }
            7 => {
                self.gallery.set_name(label, &newcomer).unwrap();
                let own = self.people.remove(&who).unwrap();
                self.people.insert(newcomer.clone(), own);
                self.labels.insert(newcomer, label);
                self.forgotten_names.push(who);
            }
            8 if spare && who != other => {
                self.gallery.merge_classes(other_label, label).unwrap();
                let own = self.people.remove(&who).unwrap();
                self.people.get_mut(&other).unwrap().extend(own);
                self.forgotten_names.push(who);
            }
            9 if spare => {
                self.gallery.drop_class(label).unwrap();
                self.forgotten.extend(self.people.remove(&who).unwrap());
                self.forgotten_names.push(who);
            }
            _ => self.gallery = reloaded(&self.gallery),
        }
    }

    /// One call on the record alone, in the order in which its photos were added.
    fn fresh_fit(&self) -> dpl::Result<dpl::Model> {
        let all = self
            .people
            .iter()
            .flat_map(|(name, own)| own.iter().map(move |photo| (&name[..], photo)));
        let (mut all, mut asked) = (Vec::from_iter(all), self.asked.clone());
        all.sort_by_key(|own| own.1.time);
        let (data, weights) = batch(&all, &mut asked);
        let labels = Vec::from_iter(all.iter().map(|own| self.gallery.label_of(own.0).unwrap()));
        dpl::train_weighted(&data.samples(), &labels, Some(&weights), asked.set_legend("")?)
    }

    fn check(&mut self) {
        let (plain, probes) = (Options::default(), Data::new(P, &[5], 1));
        let (model, fresh) = (self.gallery.train(&plain).unwrap(), self.fresh_fit().unwrap());
        assert_close(&probes.residuals(&model), &probes.residuals(&fresh), 1e-9);
        assert_eq!(model.temperature(), fresh.temperature());
        assert_eq!(model.labels().len(), self.people.len());
        for name in self.people.keys() {
            let label = model.label_of(name).unwrap();
            assert_eq!(*self.labels.entry(name.clone()).or_insert(label), label);
        }
        for file in [self.gallery.to_bytes().unwrap(), model.to_bytes().unwrap()] {
            let (words, points) = (HashSet::<&[u8]>::from_iter(file.chunks(4)), landmarks(&file).0);
            let text = header(&file).to_string();
            assert!(self.forgotten_names.iter().all(|name| !text.contains(name)));
            for photo in &self.forgotten {
                let in_single =
                    photo.x.iter().all(|&x| words.contains(&(x as f32).to_le_bytes()[..]));
                let in_double = photo.x.iter().all(|x| words.contains(&x.to_le_bytes()[4..]));
                assert!(!in_single && !in_double && !holds(&points, (&photo.x[..]).into()));
            }
        }
    }
}

#[test]
fn long_random_lives_match_a_fresh_fit_and_leave_no_trace() {
    for seed in 0..16 {
        let mut life = Life::new(seed);
        for step in 0..80 {
            println!("seed {seed}, step {step}");
            life.step();
            if step % 8 == 7 {
                life.check();
            }
        }
    }
}
