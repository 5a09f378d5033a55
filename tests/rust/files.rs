//! Saving and loading lose nothing, and a bad file gets an error that names its fault.

use crate::fixtures::{ALL, LINEAR, STATISTICS};
use crate::support::{Data, assert_refused, options};
use dpl::{Error, Fault, Kernel, Model, Options, Samples, Statistics};

fn fault(bytes: &[u8]) -> Fault {
    match Model::from_bytes(bytes) {
        Err(Error::Format { fault, .. }) => fault,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_loaded_model_is_the_saved_one() {
    let (data, folder) = (Data::new(7, &[9, 12, 5], 1), tempfile::tempdir().unwrap());
    let path = folder.path().join("modèle 模型.dpl");
    for model in [
        data.train(&Options::default()),
        data.tune(&options(|o| o.set_kernel(Kernel::Rbf).set_legend("\"%s\"\n"))),
    ] {
        model.save(&path).unwrap();
        let loaded = Model::load(&path).unwrap();
        assert_eq!(data.residuals(&loaded), data.residuals(&model));
        assert_eq!(
            (loaded.settings(), loaded.report(), loaded.search(), loaded.legend()),
            (model.settings(), model.report(), model.search(), model.legend())
        );
        assert_eq!(std::fs::read(&path).unwrap(), loaded.to_bytes().unwrap());
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_refused(Model::load(folder.path()), &["not a regular file"]);
}

fn replaced(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    [&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat()
}

fn repair(bytes: &mut [u8]) {
    let (body, checksum) = bytes.split_at_mut(bytes.len() - 4);
    checksum.copy_from_slice(&crc32fast::hash(body).to_le_bytes());
}

#[test]
fn no_save_deletes_what_another_has_saved() {
    let (model, folder) = (Model::from_bytes(LINEAR).unwrap(), tempfile::tempdir().unwrap());
    let names = [".dpl-model1", ".dpl-a1B2c3", ".dpl-model.tmp", ".dpl-model1.tmp.dpl", "other"];
    names.iter().for_each(|name| model.save(folder.path().join(name)).unwrap());
    let refusal = model.save(folder.path().join(".dpl-model1.tmp")).unwrap_err();
    assert!(refusal.to_string().contains("temporary file"), "{refusal}");
    assert!(names.iter().all(|name| folder.path().join(name).exists()));
    assert_eq!(folder.path().read_dir().unwrap().count(), names.len());
}

#[test]
fn each_fault_is_named() {
    for len in 0..LINEAR.len() {
        assert_eq!(fault(&LINEAR[..len]), Fault::Truncated, "{len} bytes");
    }
    assert_eq!(fault(&replaced(LINEAR, r#"version\":1"#, r#"version\":9"#)), Fault::Newer);
    assert_eq!(fault(&replaced(LINEAR, r#"lambda\":0.01"#, r#"lambda\":0.02"#)), Fault::Damaged);
    assert_eq!(fault(&[LINEAR, b"x"].concat()), Fault::Damaged);
    for foreign in
        [STATISTICS, b"MATLAB 5.0 MAT-file, Platform", b"hello", &[0; 100], b"\x02\0\0\0\0\0\0\0{}"]
    {
        assert_eq!(fault(foreign), Fault::Foreign);
    }
}

#[test]
fn settings_that_no_options_take_are_damage() {
    let mut bytes = replaced(LINEAR, r#"lambda\":0.01"#, r#"lambda\":-0.1"#);
    repair(&mut bytes);
    assert_refused(Model::from_bytes(&bytes), &["damaged", "settings"]);
}

#[test]
fn any_changed_byte_is_noticed() {
    for at in 0..LINEAR.len() {
        let mut bytes = LINEAR.to_vec();
        bytes[at] ^= 1 << (at % 8);
        assert!(Model::from_bytes(&bytes).is_err(), "byte {at}");
    }
}

/// Does most of what can be done to a gallery, whether or not each step is refused.
fn live_on(mut gallery: Statistics, file: &[u8]) -> dpl::Result<()> {
    let (plain, p) = (Options::default(), gallery.n_features());
    let x = Samples::strided(&[1.0], 0, [1, p], [0, 0])?;
    drop(gallery.nearest(&x, 1, 1, &plain));
    for label in [0, 2] {
        drop(gallery.add(&x, &[label], None, &plain));
        drop(gallery.remove(&x, &[label], None, &plain));
    }
    drop(gallery.drop_class(1));
    drop(gallery.merge_named(&Statistics::from_bytes(file)?, &plain));
    gallery.to_bytes().map(drop)
}

/// With the checksum put right, only the loader's own checks stand between a file and a panic.
#[test]
fn mutated_files_never_panic() {
    let (mut rng, plain, mut opened) = (fastrand::Rng::with_seed(1), Options::default(), 0);
    for _ in 0..30_000 {
        let mut bytes = ALL[rng.usize(..ALL.len())].to_vec();
        let end = bytes.len() - 4;
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..end);
            bytes[at] = if bytes[at].is_ascii_digit() { rng.u8(b'0'..=b'9') } else { rng.u8(..) };
        }
        repair(&mut bytes);
        if let Ok(lite) = dpl_eval::Model::open(&bytes[..]) {
            let _ = lite.predict(&vec![1.0; lite.n_features()]).map(|label| lite.name(label));
        }
        drop(Statistics::from_bytes(&bytes).and_then(|gallery| live_on(gallery, &bytes)));
        if let Ok(model) =
            Model::from_bytes(&bytes).or_else(|_| Statistics::from_bytes(&bytes)?.train(&plain))
        {
            let x = Samples::strided(&[1.0], 0, [2, model.n_features()], [0, 0]).unwrap();
            drop((
                model.familiarity(&x, &plain),
                model.predict_top(&x, &plain, 2),
                model.compact(),
                Statistics::new(&model.options()),
            ));
            opened += usize::from(
                model.predict(&x, &plain).is_ok_and(|labels| model.labels().contains(&labels[0])),
            );
        }
    }
    assert!(opened > 1000, "the mutations must get past the checksum");
}

#[test]
fn zeros_in_an_old_calibration_stand_for_every_negative_typicality() {
    // These dictionaries turn a sample round, so no class explains any of it.
    let (axes, plain) = (dpl::nalgebra::DMatrix::<f64>::identity(2, 2), dpl::Options::default());
    let (turned, x) = (-&axes, dpl::Samples::rows(&[1.0, 2.0, 3.0, 1.0, 1.0, 1.0], 2).unwrap());
    let [synthesis, analysis] = [&axes, &turned].map(dpl::Samples::columns);
    let model = Model::import(&synthesis, &analysis, &[0, 1], &plain).unwrap();
    let model = dpl::calibrate(&model, &x, &[0, 1, 1], &plain).unwrap().compact().unwrap();
    let mut bytes = model.to_bytes().unwrap();
    let place = dpl_eval::file::File::new(&bytes).unwrap().find("typicalities").unwrap().range;
    bytes[place].copy_from_slice([0.0f32, 0.0, 0.5].map(f32::to_le_bytes).as_flattened());
    let digit = bytes.windows(10).position(|text| text == br#"version\":"#).unwrap() + 10;

    for (version, expected) in [(b'2', 0.75), (b'3', 0.75), (b'4', 0.25)] {
        bytes[digit] = version;
        repair(&mut bytes);
        let loaded = Model::from_bytes(&bytes).unwrap();
        assert_eq!(loaded.familiarity(&x, &plain).unwrap(), [expected; 3]);
        for bytes in [bytes.clone(), loaded.to_bytes().unwrap()] {
            let device = dpl_eval::Model::open(bytes).unwrap();
            let mut found = [0.0; 2];
            for (sample, out) in [[1.0, 2.0], [0.0, 0.0]].iter().zip(&mut found) {
                device.decide(sample, &mut [0], None, Some(out)).unwrap();
            }
            assert_eq!(found, [expected, 0.25]);
        }
    }
}
