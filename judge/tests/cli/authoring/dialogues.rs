//! The dialogues of interactive samples.

use crate::support::Lab;

const FILE: &str = "testdata/sample/1.interaction";

fn interactive() -> Lab {
    let lab = Lab::problem("[interactor]\nsource = 'ask.sh'\n");
    lab.write("ask.sh", "cat $1; read reply; echo thanks; exit 42\n")
        .solution("reference.sh", "read n; echo got $n; read end\n");
    lab.write("testdata/sample/1.in", "5\n")
        .write("testdata/secret/1.in", "6\n");
    lab
}

#[test]
fn gen_records_dialogues_and_check_notices_one_that_is_out_of_date() {
    let lab = interactive();
    lab.judge(&["check"])
        .exits(0)
        .says("sample/1 has no dialogue");
    lab.judge(&["gen"])
        .exits(0)
        .says("recorded the dialogue of sample/1");
    assert_eq!(lab.read(FILE), "<5\n>got 5\n<thanks\n");
    assert!(!lab.path("testdata/secret/1.interaction").exists());
    lab.write(FILE, lab.read(FILE).replace('\n', "\r\n"))
        .judge(&["check"])
        .exits(0)
        .says("1 sample dialogue up to date");
    lab.write("testdata/sample/1.in", "7\n")
        .judge(&["check"])
        .exits(1)
        .says("the dialogue of sample/1 is out of date");
    lab.judge(&["gen"]).exits(0).never_says(".~1~");
    assert_eq!(lab.read(FILE), "<7\n>got 7\n<thanks\n");
    std::fs::remove_file(lab.path("testdata/sample/1.in")).unwrap();
    lab.judge(&["gen"]).exits(0);
    assert!(!lab.path(FILE).exists());
}

#[test]
fn a_dialogue_that_a_person_wrote_is_replaced_only_when_asked_and_then_kept() {
    let lab = interactive();
    let possible = "<5\n>a hint\n<thanks\n";
    lab.write(FILE, possible).judge(&["gen"]).exits(0);
    lab.judge(&["check"])
        .exits(0)
        .says("1 sample dialogue up to date");
    assert_eq!(lab.read(FILE), possible);
    let own = "<4\n>a hint\n<thanks\n";
    lab.write(FILE, own)
        .judge(&["gen"])
        .exits(0)
        .says("written by hand");
    lab.judge(&["check"]).exits(0).says("written by hand");
    assert_eq!(lab.read(FILE), own);
    lab.judge(&["gen", "--answers"]).exits(0);
    assert_eq!(lab.read(&format!("{FILE}.~1~")), own);
    lab.write(FILE, own)
        .judge(&["check"])
        .exits(1)
        .says("was edited");
}

#[test]
fn a_random_reference_is_no_defect() {
    let lab = interactive();
    lab.solution("reference.sh", "read n; echo $SRANDOM $SRANDOM; read end\n")
        .judge(&["gen"])
        .exits(0);
    lab.judge(&["check"])
        .exits(0)
        .says("differs from run to run");
}
