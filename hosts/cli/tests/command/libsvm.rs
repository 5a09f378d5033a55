use crate::support::{DIGITS, Desk, joined, rewritten};

fn sparse(table: &str, base: usize) -> String {
    rewritten(table, |_, features, label| {
        let pairs = features.split(',').enumerate().filter(|pair| pair.1 != "0");
        pairs.fold(label.into(), |line, (j, value)| format!("{line} {}:{value}", j + base))
    })
}

#[test]
fn it_gives_the_model_of_the_same_table() {
    let (desk, table) = (Desk::new(), joined(DIGITS.lines().take(200)));
    let (expected, text) = (desk.model(&table, ""), sparse(&table, 1));
    let forms = [
        text.clone(),
        format!("\u{feff}# digits\r\n\r\n{}", text.replace('\n', " # seen, twice\r\n")),
        text.replace(' ', "\t"),
        joined(text.lines().map(|line| format!("+{}", line.replacen(' ', ".0 ", 1)))),
    ];
    for form in forms {
        assert!(desk.model(&form, "") == expected, "{form}");
        assert!(desk.piped("train - piped", form.as_bytes()).status.success());
        assert!(desk.learnt("piped") == expected);
    }
    assert!(desk.model(sparse(&table, 0), "--zero-based") == expected);
    assert!(desk.model("a 0:1 1:9\nb 0:2 2:9\n", "") == desk.model("1,9,0,a\n2,0,9,b\n", ""));
    desk.model(&table, "");
    desk.put("sparse", &text);
    desk.run("train sparse streamed --stream");
    desk.agree("model", "streamed", "test.csv");
    let refusal = desk.piped("train - streamed --stream", text.as_bytes()).stderr;
    assert!(String::from_utf8(refusal).unwrap().contains("--features"));
}

#[test]
fn a_test_file_may_have_fewer_or_more_features() {
    let desk = Desk::new();
    desk.model("+1 1:1 3:0.1\n-1 2:1\n", "");
    desk.put("short", "-1 2:1\n1:4\n");
    assert_eq!(desk.run("predict model short"), "-1\n1\n");
    desk.put("long", "-1 2:1 9:1\n1 1:1 8:1\n");
    let (labels, warning) = desk.warned("predict model long");
    assert_eq!((&*labels, warning.lines().count()), ("-1\n1\n", 1));
    assert!(warning.contains("long, line 1, column 8"), "{warning}");
    desk.refuses("train long model --features 8", &["line 1, column 8", "beyond the 8 features"]);
}

#[test]
fn a_bad_pair_is_refused_by_line_and_column() {
    let desk = Desk::new();
    desk.model("1 1:1\n2 2:1\n", "");
    let cases = [
        ("1 1:1 2000000000:1", "column 7", "index is 2000000000"),
        ("1 99999999999999999999999:1 2:1", "column 3", "index is 9999"),
        ("1 -1:1", "column 3", "index is -1"),
        ("1 2:1 1:1", "column 7", "ascend"),
        ("1 1:1 1:2", "column 7", "ascend"),
        ("1 1:nan", "column 5", "missing"),
        ("1 1:x", "column 5", "not a number"),
        ("1 1:1 2", "column 7", "INDEX:VALUE"),
    ];
    for (line, column, cause) in cases {
        desk.put("bad", format!("1 1:1\n\n2 2:1\n{line}\n"));
        for words in ["train bad other", "train bad other --stream", "predict model bad"] {
            desk.refuses(words, &[&format!("bad, line 4, {column}"), cause]);
        }
    }
}

#[test]
fn a_file_too_vast_to_be_dense_is_refused() {
    let desk = Desk::new();
    desk.put("vast", "1 1:1\n2 16000000:1\n".repeat(50_000));
    desk.refuses("train vast model", &["vast", "memory"]);
}
