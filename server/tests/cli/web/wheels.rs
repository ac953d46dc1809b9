//! The wheels that `--wheels` offers.

use serde_json::json;

use super::Site;
use crate::support::Folder;

const WHEEL: &str = "referee-0.1.0-py3-none-win_amd64.whl";

fn folder_with_a_wheel() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("wheels")).unwrap();
    folder.write(&format!("wheels/{WHEEL}"), "a wheel");
    folder
}

#[test]
fn every_command_with_a_site_offers_the_wheels() {
    for command in [
        "gui --no-open",
        "serve ttt1 --port 0",
        "serve ttt1 --tables 1 --port 0",
        "tournament ttt1 --player random --player alphabeta --out week1 --stay",
    ] {
        let folder = folder_with_a_wheel();
        let site = Site::start(&folder, &format!("{command} --http 127.0.0.1:0 --wheels wheels"));
        assert_eq!(site.get("/api/site").json()["wheels"], json!([WHEEL]), "{command}");
        assert_eq!(site.get(&format!("/wheels/{WHEEL}")).text, "a wheel", "{command}");
    }
}

#[test]
fn only_the_wheels_in_the_folder_are_served() {
    let folder = folder_with_a_wheel();
    let others = ["marks.csv", "solution-1.0.whl", "referee-$(date).whl", "../referee-1.whl"];
    for name in others {
        folder.write(&format!("wheels/{name}"), "not for students");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("marks.csv", folder.path("wheels/referee-2.whl")).unwrap();
    let site = Site::start(&folder, "gui --no-open --http 127.0.0.1:0 --wheels wheels");
    assert_eq!(site.get("/api/site").json()["wheels"], json!([WHEEL]));
    for name in others.into_iter().chain(["referee-2.whl"]) {
        let path = format!("/wheels/{}", name.replace('/', "%2F"));
        site.get(&path).is_refused(404, "no such wheel");
    }
}

#[test]
fn a_folder_with_no_wheels_is_refused() {
    let folder = folder_with_a_wheel();
    let gui = |wheels: &str| folder.run(&format!("gui --no-open --wheels {wheels}"));
    gui(".").exits(2).says("holds no referee-*.whl").says("cargo xtask wheels");
    gui("absent").exits(2).says("cannot be read");
    gui(&format!("wheels/{WHEEL}")).exits(2).says("it is a file");
}
