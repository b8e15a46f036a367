//! Groups the commands in `judge --help` by who uses them. This needs a template, since clap has
//! headings only for flags.

use clap::Command;

const GROUPS: [(&str, &[&str]); 4] = [
    ("For everyone", &["run", "add", "stress"]),
    (
        "For contestants",
        &["listen", "exec", "build", "bundle", "compare"],
    ),
    (
        "For problem setters",
        &[
            "new",
            "gen",
            "check",
            "mutate",
            "format",
            "statement",
            "export",
        ],
    ),
    (
        "For CI and setting up",
        &["merge", "schema", "doctor", "completions"],
    ),
];

pub fn with_groups(judge: Command) -> Command {
    let styles = judge.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (heading, names) in GROUPS {
        template += &format!("\n{header}{heading}:{header:#}\n");
        for command in names.iter().filter_map(|name| judge.find_subcommand(name)) {
            let about = command.get_about().cloned().unwrap_or_default();
            template += &format!("  {literal}{:12}{literal:#} {about}\n", command.get_name());
        }
    }
    template += &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    judge.help_template(template)
}
