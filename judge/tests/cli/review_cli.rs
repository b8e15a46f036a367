//! A bundle gets no tick by rules that the judge does not follow.

use crate::support::Lab;

#[test]
fn a_bundle_gets_no_tick_while_a_rule_is_ignored() {
    let lab = Lab::new();
    lab.write("a.sh", "cat\n");
    for file in ["sample/1.in", "sample/1.ans", "secret/1.in", "secret/1.ans"] {
        lab.write(&format!("p/data/{file}"), "1\n");
    }
    let bundle = |key: &str| {
        lab.write("p/problem.yaml", format!("name: p\nlimits:\n  {key}: 64\n"));
        lab.judge(&["bundle", "a.sh", "-p", "p"])
    };
    bundle("memory").exits(0).says("✓ the bundle");
    let misspelt = bundle("memry");
    misspelt.exits(0).says("in doubt").never_says("✓");
}
