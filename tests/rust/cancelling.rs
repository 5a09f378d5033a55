//! Every change to a gallery, and every save and load, obeys the options and can be cancelled.

use crate::support::{Data, assert_refused, options};
use dpl::{Kernel, Model, Options, Statistics};
use std::ops::ControlFlow;

/// Options that cancel a call at its last chance.
fn late() -> Options {
    let progress =
        |_, done| if done < 1.0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    options(|o| Ok(o.set_progress(progress)))
}

#[test]
fn a_change_that_is_cancelled_or_lacks_memory_leaves_the_gallery_as_it_was() {
    let data = Data::new(10, &[100, 99, 60, 50], 1);
    let (kernel, some) = (options(|o| Ok(o.set_kernel(Kernel::Rbf))), data.select([120]));
    let [mut gallery, mut stream] = [data.gathered(&kernel), data.streamed(&kernel)];
    let others = [data.gathered(&kernel), data.streamed(&kernel)];
    let (before, tight) = (
        others.each_ref().map(|own| own.to_bytes().unwrap()),
        options(|o| Ok(o.set_memory_limit(5000))),
    );
    for (held, other) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let held = if held == 0 { &mut gallery } else { &mut stream };
        assert_refused(held.drop_classes(&[1, 2], &late()), &["cancelled"]);
        assert_refused(held.merge_classes_with(1, 2, &late()), &["cancelled"]);
        assert_refused(held.merge(&others[other], &late()), &["cancelled"]);
        assert_refused(held.merge(&others[other], &tight), &["memory"]);
    }
    for (options, word) in [(&late(), "cancelled"), (&tight, "memory")] {
        assert_refused(gallery.remove(&some.samples(), &some.labels, None, options), &[word]);
        assert_refused(stream.drop_classes(&[1], options), &[word]);
    }
    assert!([gallery, stream].map(|own| own.to_bytes().unwrap()) == before);
}

#[test]
fn a_cancelled_save_leaves_the_old_file_and_a_load_obeys_the_memory_limit() {
    let (data, plain) = (Data::new(100, &[20, 20], 1), Options::default());
    let (folder, small) = (tempfile::tempdir().unwrap(), options(|o| Ok(o.set_memory_limit(9000))));
    let (path, model, gallery) =
        (folder.path().join("file"), data.train(&plain), data.gathered(&plain));
    model.save_with(&path, &plain).unwrap();
    assert_refused(gallery.save_with(&path, &late()), &["cancelled"]);
    assert_refused(Model::load_with(&path, &late()), &["cancelled"]);
    assert_refused(Model::load_with(&path, &small), &["limit is 9000"]);
    assert_eq!(Model::load_with(&path, &plain).unwrap().labels(), [0, 1]);

    gallery.save_with(&path, &plain).unwrap();
    assert!(matches!(model.save_with(&path, &late()), Err(dpl::Error::Cancelled)));
    assert_refused(Statistics::load_with(&path, &late()), &["cancelled"]);
    assert_refused(Statistics::load_with(&path, &small), &["limit is 9000"]);
    assert_eq!(Statistics::load_with(&path, &plain).unwrap().labels().len(), 2);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}
