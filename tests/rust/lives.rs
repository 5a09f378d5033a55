//! Galleries live long random lives. All along they must train the model of a fresh fit on the
//! samples that they should hold, and their files must hold nothing that was forgotten.

use crate::support::{Data, Matrix, assert_close, options};
use crate::traces::{header, holds, landmarks, reloaded};
use dpl::{Kernel, LabelType, Model, Options, Samples, Statistics};
use fastrand::Rng;
use std::collections::{BTreeMap, HashSet};

const P: usize = 7;

#[derive(Clone)]
struct Photo {
    x: [f64; P],
    weight: f64,
}

/// A gallery, beside a plain record of what it should hold.
struct Life {
    rng: Rng,
    /// What the gallery was started with.
    start: Options,
    /// The kernel, if every sample should be a landmark.
    exact: Option<(Kernel, f64)>,
    gallery: Statistics,
    people: BTreeMap<String, Vec<Photo>>,
    labels: BTreeMap<String, i64>,
    forgotten: Vec<Photo>,
    forgotten_names: Vec<String>,
}

fn batch(people: &[(&str, &[Photo])], options: &mut Options) -> (Data, Vec<f64>) {
    let photos =
        || people.iter().flat_map(|(name, own)| own.iter().map(move |photo| (*name, photo)));
    let names = Vec::from_iter(photos().map(|(name, _)| name));
    let x = Matrix::from_iterator(P, names.len(), photos().flat_map(|(_, photo)| photo.x));
    let labels = options.encode_labels(Some(LabelType::String), &names).unwrap();
    (Data { x, labels }, photos().map(|(_, photo)| photo.weight).collect())
}

fn add(gallery: &mut Statistics, name: &str, photos: &[Photo]) {
    let mut names = Options::default();
    let (data, weights) = batch(&[(name, photos)], &mut names);
    gallery.add_named(&data.samples(), &data.labels, Some(&weights), &names).unwrap();
}

fn photos(rng: &mut Rng, count: usize) -> Vec<Photo> {
    let single = rng.bool();
    let mut photo = |_| {
        let x =
            [(); P].map(|()| rng.f64() - 0.3).map(|x| if single { f64::from(x as f32) } else { x });
        Photo { x, weight: if rng.bool() { 1.0 } else { 10f64.powf(3.0 * rng.f64() - 2.0) } }
    };
    (0..count).map(&mut photo).collect()
}

fn name(rng: &mut Rng) -> String {
    format!("person {:08x}", rng.u32(..))
}

impl Life {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let people = BTreeMap::from_iter((0..4).map(|_| (name(&mut rng), photos(&mut rng, 4))));
        let kernel =
            [Kernel::Linear, Kernel::Polynomial, Kernel::Rbf, Kernel::Rbf][seed as usize % 4];
        let width = [0.03, 0.3, 1.0, 4.0][rng.usize(..4)];
        let mut start = options(|o| {
            o.set_samples_per_landmark(1)?
                .set_kernel(kernel)
                .set_width(width)?
                .set_gamma(0.01)?
                .set_atoms(40)
        });
        let (first, _) =
            batch(&Vec::from_iter(people.iter().map(|(n, own)| (&n[..], &own[..]))), &mut start);
        let by_hand = seed % 8 >= 4 && kernel != Kernel::Linear;
        if by_hand {
            start.set_landmark_samples(&first.samples()).unwrap();
        }
        let start = first.train(&start).options();
        let mut gallery = Statistics::new(&start).unwrap();
        people.iter().for_each(|(name, own)| add(&mut gallery, name, own));
        let exact = (!by_hand).then_some((kernel, width));
        let (labels, forgotten, forgotten_names) = Default::default();
        Self { rng, start, exact, gallery, people, labels, forgotten, forgotten_names }
    }

    fn anyone(&mut self) -> (String, i64) {
        let name = self.rng.choice(self.people.keys()).unwrap().clone();
        (name.clone(), self.gallery.label_of(&name).unwrap())
    }

    fn remove(&mut self, label: i64, photo: &Photo) {
        let x = Samples::rows(&photo.x, P).unwrap();
        self.gallery.remove(&x, &[label], Some(&[photo.weight]), &Options::default()).unwrap();
    }

    fn step(&mut self) {
        let ((who, label), (other, other_label)) = (self.anyone(), self.anyone());
        let (newcomer, count) = (name(&mut self.rng), self.rng.usize(1..5));
        let (mut new, spare) = (photos(&mut self.rng, count), self.people.len() > 2);
        let kept = self.gallery.n_samples(label).unwrap() > 0;
        let fixed = self.exact.is_none_or(|(kernel, _)| kernel == Kernel::Linear);
        match self.rng.usize(..11) {
            action @ 0..=2 => {
                let who = if action == 0 { who } else { newcomer };
                if action == 0 && fixed && self.rng.usize(..3) == 0 {
                    new = photos(&mut self.rng, 1001);
                }
                add(&mut self.gallery, &who, &new);
                self.people.entry(who).or_default().extend(new);
            }
            3 => {
                // A branch with the same start has forgotten nobody, and brings nobody back.
                let mut branch = Statistics::new(&self.start).unwrap();
                add(&mut branch, &newcomer, &new);
                self.gallery.merge_named(&reloaded(&branch), &Options::default()).unwrap();
                self.people.insert(newcomer, new);
            }
            4 => {
                new[0].weight = 10f64.powf(self.rng.f64() * if kept { 40.0 } else { 8.0 });
                add(&mut self.gallery, &who, &new[..1]);
                self.remove(label, &new[0]);
                self.forgotten.push(new.remove(0));
            }
            5 | 6 if spare || self.people[&who].len() > 1 => {
                let own = self.people.get_mut(&who).unwrap();
                let photo = own.remove(self.rng.usize(..own.len()));
                self.remove(label, &photo);
                // A scatter cannot tell whether another copy remains, so the landmark stays.
                self.forgotten.extend(kept.then_some(photo));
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

    /// A model of the record alone. An exact kernel is fitted anew too, at the same absolute width.
    fn fresh_fit(&self, model: &Model) -> Model {
        let mut like = model.options();
        let people = Vec::from_iter(self.people.iter().map(|(name, own)| (&name[..], &own[..])));
        let (data, weights) = batch(&people, &mut like);
        let fit = |options: &Options| {
            dpl::train_weighted(&data.samples(), &data.labels, Some(&weights), options).unwrap()
        };
        let Some((kernel, width)) = self.exact else { return fit(&like) };
        let mut anew = options(|o| {
            o.set_samples_per_landmark(1)?
                .set_kernel(kernel)
                .set_width(width)?
                .set_gamma(0.01)?
                .set_atoms(40)
        });
        let spread = |model: &Model| {
            header(&model.to_bytes().unwrap())["kernel"]["spread"].as_f64().unwrap_or(1.0)
        };
        let ratio = spread(model) / spread(&fit(&anew));
        fit(anew.set_width(width * ratio).unwrap())
    }

    fn check(&mut self) {
        let (model, probes) =
            (self.gallery.train(&Options::default()).unwrap(), Data::new(P, &[5], 1));
        assert_close(&probes.residuals(&model), &probes.residuals(&self.fresh_fit(&model)), 1e-5);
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
    let mut checks = 0;
    for seed in 0..16 {
        let mut life = Life::new(seed);
        for step in 0..80 {
            println!("seed {seed}, step {step}");
            life.step();
            if life.gallery.warning().is_some() {
                break; // It has warned that it can no longer be exact, or no longer forget.
            } else if step % 5 == 4 {
                life.check();
                checks += 1;
            }
        }
    }
    assert!(checks > 200, "most lives must run to their end, but there were {checks} checks");
}
