use crate::support::{DIGITS, Desk, PETS};
use std::io::{BufRead, BufReader, Write};
use std::{sync::mpsc, thread, time::Duration};

#[test]
fn each_line_is_answered_as_it_arrives() {
    let desk = Desk::new();
    desk.model(PETS, "");
    let mut child = desk.command("predict model -").spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, answers) = mpsc::channel();
    thread::spawn(move || BufReader::new(output).lines().try_for_each(|l| sender.send(l.unwrap())));
    for line in PETS.lines() {
        input.write_all(format!("{line}\r\n").as_bytes()).unwrap();
        let answer = answers.recv_timeout(Duration::from_secs(60)).unwrap();
        assert_eq!(line.rsplit(',').next(), Some(&*answer));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_is_quiet() {
    let desk = Desk::new();
    desk.run("train train.csv model");
    for words in [
        "predict model test.csv",
        "predict model test.csv --top 9",
        "info model",
        "suspects test.csv",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(words).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{words}: {output:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let desk = Desk::new();
    desk.model(PETS, "");
    for words in ["predict model pets.csv", "predict model pets.csv --top 1"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        assert_eq!(desk.command(words).stdout(full).output().unwrap().status.code(), Some(1));
    }
}

#[test]
#[cfg(unix)]
fn an_interrupt_leaves_the_old_model_whole() {
    use signal_hook::{consts::SIGINT, flag::register_conditional_default};
    use std::os::unix::process::ExitStatusExt;
    // A background job ignores Ctrl-C, and passes that on to its children unless it has a handler.
    register_conditional_default(SIGINT, std::sync::Arc::new(true.into())).unwrap();
    let desk = Desk::new();
    let old = desk.model(PETS, "");
    let files = || std::fs::read_dir(desk.path("")).unwrap().count();
    let (before, mut child) = (files(), desk.command("train - model --stream").spawn().unwrap());
    // More than a pipe holds, so it is at work by the time that this returns.
    child.stdin.as_mut().unwrap().write_all(DIGITS.as_bytes()).unwrap();
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
    assert!(desk.get("model") == old && files() == before);
}

#[test]
fn every_subcommand_has_its_manual() {
    let desk = Desk::new();
    let names = "train predict score info calibrate compact enrol forget rename merge suspects";
    for name in names.split(' ') {
        assert!(desk.run("--help").contains(&format!("\n  {name} ")));
        let manual = desk.run(&format!("{name} --help"));
        assert_eq!(manual.contains("--ignore"), manual.contains("DATA is a file"), "{manual}");
    }
}
