//! An engine on several hosts. `.ci/checks/ssh` does the same through a real sshd.

use crate::sandbox::{Sandbox, stockfish, wait_until, without_notes, without_work};

const ANALYSIS: &str = "-d 6 -l --ahead 0 --no-cache e4 e5 Nf3";

/// The second host runs only while the file `up` is there, and then leaves the file `started`.
fn with_hosts(second_engine: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let second = format!(
        "touch tried; test -e up && echo $$ >> started && exec {}",
        stockfish().with_file_name(second_engine).display()
    );
    let hosts = format!(
        "[{{ argv = [{:?}] }}, {{ argv = ['sh', '-c', '{second}'], slots = 4 }}]",
        stockfish()
    );
    sandbox.write(
        "line_sharpness/engines.toml",
        format!("default = 'all'\nengines.all.hosts = {hosts}"),
    );
    sandbox
}

#[test]
fn hosts_give_the_local_result_and_one_that_is_down_costs_a_warning() {
    let sandbox = with_hosts("stockfish");
    let expected = without_work(Sandbox::new().json(ANALYSIS));
    let (stdout, stderr) = sandbox.ends_with(0, &format!("{ANALYSIS} --json"));
    assert_eq!(
        without_work(without_notes(serde_json::from_str(&stdout).unwrap()).0),
        expected
    );
    assert_eq!(stderr.matches("going on without a host").count(), 1);
    sandbox.write("up", "");
    assert_eq!(without_work(sandbox.json(ANALYSIS)), expected);
}

#[test]
fn a_host_is_tried_again() {
    let sandbox = with_hosts("stockfish");
    let mut running = sandbox
        .command("-d 40 -q -l --ahead 0 e4 e5")
        .spawn()
        .unwrap();
    wait_until("the host fails", || sandbox.path("tried").exists());
    std::thread::sleep(std::time::Duration::from_millis(300));
    sandbox.write("up", "");
    wait_until("the host is back", || sandbox.path("started").exists());
    crate::sandbox::signal("TERM", running.id());
    assert_eq!(running.wait().unwrap().code(), Some(130));
}

#[test]
fn hosts_with_different_versions_are_refused() {
    let sandbox = with_hosts("fairy-stockfish");
    sandbox.write("up", "");
    sandbox.refuses(1, ANALYSIS, &["versions differ", "Fairy-Stockfish"]);
}
