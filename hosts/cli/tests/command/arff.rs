use crate::support::Desk;

const HEADER: &str = "@RELATION 'the weather'\n\n@attribute 'wind speed' REAL\n% Codes, not amounts.\n\
    @attribute\tsky\t{ 2, 10, 'it\\'s, grey', NA }\n@Attribute play{no,yes}\n@data\n";

#[test]
fn it_gives_the_model_of_the_same_table() {
    let desk = Desk::new();
    let table = "wind speed,sky,play\n0,2,no\n1.5,10,no\n,NA,yes\n9,\"it's, grey\",yes\n8,,yes\n";
    let expected = desk.model(table, "--categorical sky --keep sky --missing mean");
    assert_eq!(desk.features("model"), "wind speed sky=2 sky=10 sky=NA sky=it's, grey");
    let forms = [
        "0,2,no\n1.5, 10, 'no' % calm\n\n% Windy.\n?,NA,yes\n9,'it\\'s, grey',yes\n8,?,yes % last\n",
        "0 2 no\n1.5\t10\tno\n? NA yes\n9,\"it's, grey\",yes\n8 ? yes\n5,2,?\n",
        "{}\n{0 1.5, 1 10}\n{0 ?,1 NA,2 yes}\n{0 9, 1 \"it's, grey\", 2 yes}\n{ 0 8, 1 ?, 2 yes }\n",
    ];
    for rows in forms {
        let file = "% A long account of the data.\n".repeat(300) + HEADER + rows;
        for file in [file.replace('\n', "\r\n"), file] {
            assert!(desk.remarked(file, "", &["categories: sky"]) == expected, "{rows}");
            assert!(desk.warned("score model data").0.contains("of 5)"));
        }
    }
}

#[test]
fn a_fault_is_refused_by_its_line() {
    let desk = Desk::new();
    let cases = [
        ("x,2,no", "\"x\" is not a number"),
        ("1,2", "ends early"),
        ("1,2,no,4", "more cells"),
        ("1,'2,no", "never closed"),
        ("1,2,no,{5}", "weight"),
        ("{3 1}", "index"),
        ("{0 1", "never closed"),
    ];
    for (row, cause) in cases {
        desk.put("bad", format!("{HEADER}0,2,no\n7,10,yes\n{row}\n"));
        desk.refuses("train bad model", &["bad, line 10", cause]);
    }
    desk.refuses("train bad model --delimiter ,", &["ARFF", "--delimiter"]);
    desk.put("bad", "@relation r\n@attribute bag relational\n");
    desk.refuses("train bad model", &["line 2", "relational"]);
    desk.put("bad", "@relation r\n@attribute x real\n1\n");
    desk.refuses("train bad model", &["no @data"]);
}
