use crate::files::{doubles, npy, npz};
use crate::support::{Desk, PETS, labelled, pet_values, rewritten};

const AUTHORS: &[u8] = include_bytes!("../fixtures/authors.mat");
const NAMED: &[u8] = include_bytes!("../fixtures/named.mat");

/// The pets with each value multiplied by 4, which makes them whole numbers.
fn quadrupled() -> String {
    let cell = |cell: &str| format!("{},", 4.0 * cell.parse::<f64>().unwrap());
    rewritten(PETS, |_, x, label| String::from_iter(x.split(',').map(cell)) + label)
}

#[test]
fn npy_gives_the_same_model_in_any_type_and_order() {
    let (desk, x) = (Desk::new(), pet_values());
    let expected = desk.model(PETS, "");
    desk.put("names.txt", "cat\r\ndog\r\nzoë\r\n".repeat(4));
    let by_column = (0..60).map(|i| x[i % 12 * 5 + i / 12]);
    let forms = [
        doubles("(12, 5)", &x),
        doubles("(12, 1, 5)", &x),
        npy(">f4", false, "(12, 5)", x.iter().flat_map(|&v| (v as f32).to_be_bytes())),
        npy(">f8", true, "(12, 5)", by_column.flat_map(f64::to_be_bytes)),
    ];
    for form in forms {
        assert!(desk.model(form, "--labels names.txt") == expected);
    }
    let integers = [
        npy("|u1", false, "(12, 5)", x.iter().map(|v| (4.0 * v) as u8)),
        npy("<i8", false, "(12, 5)", x.iter().flat_map(|v| ((4.0 * v) as i64).to_le_bytes())),
    ];
    for form in integers {
        assert!(desk.model(form, "--labels names.txt") == desk.model(quadrupled(), ""));
    }
    let names = "catdogzoë".repeat(4);
    desk.put(
        "y.npy",
        npy("<U3", false, "(12,)", names.chars().flat_map(|c| (c as u32).to_le_bytes())),
    );
    assert!(desk.model(doubles("(12, 5)", &x), "--labels y.npy") == expected);
    desk.put("one.npy", doubles("(5,)", &x[5..10]));
    assert_eq!(desk.run("predict model one.npy"), "dog\n");
    desk.put("y.npy", doubles("(12, 1)", &[7.0, -1.0, 3.0].repeat(4)));
    let model = desk.model(doubles("(12, 5)", &x), "--labels y.npy");
    assert!(model == desk.model(labelled(&["7", "-1", "3"]), ""));
}

#[test]
fn images_are_flattened_alike_in_either_order() {
    let desk = Desk::new();
    desk.put("y.txt", "1\n2\n3\n4\n");
    let value = |i: usize, j: usize, k: usize| ((i + 2) * (j + 3 * k + 1) % 11) as u8;
    let c = (0..24).map(|at| value(at / 6, at / 3 % 2, at % 3));
    let fortran = (0..24).map(|at| value(at % 4, at / 4 % 2, at / 8));
    let expected = desk.model(npy("|u1", false, "(4, 6)", c), "--labels y.txt");
    assert!(desk.model(npy("|u1", true, "(4, 2, 3)", fortran), "--labels y.txt") == expected);
}

#[test]
fn a_bad_npy_is_refused() {
    let (desk, mut x) = (Desk::new(), pet_values());
    desk.put("y.txt", "1\n2\n3\n".repeat(4));
    desk.put("x.npy", doubles("(12, 5)", &x));
    desk.refuses("train x.npy model", &["--labels"]);
    desk.refuses("train x.npy model --labels y.txt --ignore 1", &["--ignore has no meaning"]);
    x[7] = f64::NAN;
    let cases = [
        (doubles("(12, 5)", &x), "sample 2, feature 3"),
        (doubles("(12, 5)", &[1.0; 58]), "cut short"),
        (doubles("(11, 5)", &[1.0; 55]), "12 labels"),
        (doubles("(13, 5)", &[1.0; 65]), "12 labels"),
        (doubles("(60,)", &x), "each row"),
        (doubles("(4000000000, 4000000)", &x), "memory"),
        (npy("<c8", false, "(12, 5)", [0; 480].into_iter()), "real numbers"),
        (npy("|O", false, "(12, 5)", [0; 480].into_iter()), "Python objects"),
        (b"\x93NUMPY\x01\x00".to_vec(), "damaged"),
        (b"PK\x03\x04".to_vec(), "zip"),
        (npz(&[]), "no .npy arrays"),
    ];
    for (file, cause) in cases {
        desk.put("x.npy", file);
        desk.refuses("train x.npy model --labels y.txt", &["x.npy", cause]);
    }
}

#[test]
fn mat_is_read_in_the_authors_layout_or_by_name() {
    let desk = Desk::new();
    assert!(desk.model(labelled(&["1", "2", "3"]), "") == desk.model(AUTHORS, ""));
    assert_eq!(desk.run("predict model data"), "1\n2\n3\n1\n");
    assert_eq!(desk.json("score model data")["correct"], 4);
    assert_eq!(desk.json("score model data --variable TrData")["correct"], 12);

    let expected = desk.model(PETS, "");
    assert!(desk.model(NAMED, "--variable X --label cells") == expected);
    assert!(desk.model(NAMED, "--variable bytes --label cells") == desk.model(quadrupled(), ""));
    let expected = desk.model(labelled(&["cat", "dog", "horse"]), "");
    assert!(desk.model(NAMED, "--variable X --label chars") == expected);
    assert_eq!(desk.run("predict model data --variable X"), "cat\ndog\nhorse\n".repeat(4));
}

#[test]
fn a_bad_mat_is_refused() {
    let desk = Desk::new();
    desk.put("x.mat", NAMED);
    desk.refuses("train x.mat model", &["no variable \"TrData\"", "--variable", "\"cells\""]);
    desk.refuses("train x.mat model --variable X", &["--label"]);
    desk.refuses("train x.mat model --variable X --label bytes", &["x.mat, bytes", "vector"]);
    desk.refuses("train x.mat model --variable thin --label cells", &["full matrix"]);
    let big_endian = [&AUTHORS[..126], b"MI", &AUTHORS[128..]].concat();
    let cases = [
        (&[format!("{:124}", "MATLAB 7.3 MAT-file").as_bytes(), b"\0\x02IM"].concat()[..], "-v7"),
        (b"# Created by Octave 7.3.0", "-v7"),
        (&big_endian, "big-endian"),
        (&NAMED[..200], "damaged"),
        (&AUTHORS[..100], "cut short"),
    ];
    for (file, cause) in cases {
        desk.put("x.mat", file);
        desk.refuses("train x.mat model", &["x.mat", cause]);
    }
}
