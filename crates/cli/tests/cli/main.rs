//! The binary from end to end, with no JDK.

mod call_graphs;
mod compiled;
mod compiling;
mod failures;
mod files;
mod jimple;
mod lint;
mod rewriting;
mod taint;
mod textbook;
mod x86lite;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;

/// A folder of inputs, in which commands run.
struct Desk(TempDir);

#[derive(Debug, PartialEq, Eq)]
struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| desk.put(name, text));
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// `~` stands for a space within an argument.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_flowthrough"));
        command.args(arguments.split(' ').map(|argument| argument.replace('~', " ")));
        command.current_dir(&self.0).env_remove("JAVA_HOME").env("PATH", "");
        command
    }

    fn run(&self, arguments: &str) -> Run {
        let output = self.command(arguments).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Run { status: output.status.code().unwrap(), out, err }
    }

    /// The output of a command that succeeds.
    #[track_caller]
    fn out(&self, arguments: &str) -> String {
        let Run { status, out, err } = self.run(arguments);
        assert_eq!(status, 0, "{err}");
        out
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Vec<Json> {
        self.out(arguments).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The facts after each unit of the one result of a command.
    #[track_caller]
    fn facts_after(&self, arguments: &str) -> Json {
        let [result] = self.json(&format!("analyze {arguments} --format json")).try_into().unwrap();
        result["units"].as_array().unwrap().iter().map(|unit| unit["after"].clone()).collect()
    }
}

/// Text with single spaces, so that the width of columns does not matter.
fn squeezed(text: &str) -> String {
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.collect::<Vec<_>>().join("\n")
}
