//! What becomes of an upload.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use serde_json::json;

use super::{BROKEN, FIRST_MOVE, Ladder, QUICK, bot, class, each, row_of};
use crate::bots::zipped;
use crate::support::{REFEREE, eventually, root};
use crate::web::Site;

const MB: usize = 1 << 20;

#[test]
fn a_broken_upload_says_why_and_the_one_before_plays_on() {
    let folder = class("Ann");
    let ladder = Ladder::start(&folder, &format!("{QUICK} --move-time 2"));
    folder.write("home/player.py", std::fs::read(root().join("examples/player.py")).unwrap());
    ladder
        .submit("Ann", "home/player.py")
        .exits(0)
        .prints("version 1 has passed its trial, and plays");

    folder.write("home/bot.py", BROKEN);
    ladder.submit("Ann", "home/bot.py").exits(1).says("NameError").says("version 2 has failed");
    let hangs = "import time\n\ndef choose_action(game, state):\n    time.sleep(999)\n";
    for (file, source, why) in [
        ("bot.py", hangs, "too slow"),
        ("bot.c", "int main() { return missing; }", "undeclared"),
        ("bot.zip", "PK no zip", "could not be run"),
        ("notes.pdf", "%PDF", "could not be run"),
    ] {
        let version = ladder.try_file("Ann", file, source);
        assert_eq!(version["state"], "failed");
        let fault = version["faults"][0].to_string();
        assert!(
            fault.contains(why) && !fault.contains(folder.path("").to_str().unwrap()),
            "{fault}"
        );
    }
    assert_eq!(row_of(&ladder.board(), "Ann")["version"], 1);
    ladder.choose("Ann", 2).is_refused(409, "has not passed its trial");
    ladder.choose("Ann", 9).is_refused(404, "no version 9");
}

#[test]
fn submit_sends_what_a_file_uses_and_nothing_else_from_its_folder() {
    let folder = class("Ann");
    let ladder = Ladder::start(&folder, QUICK);
    folder.write("home/bot.py", "from helper import pick\n\ndef choose_action(game, state):\n    return pick(game.actions(state))\n");
    folder.write("home/helper.py", "from random import choice as pick\n");
    folder.write("home/diary.txt", "Dear diary");
    ladder.submit("Ann", "home/bot.py").exits(0).says("sending bot.py and helper.py");
    assert_eq!(folder.names("ladder/uploads/1/1"), ["bot.zip"]);

    let link = ladder.cell("Ann", "link");
    let (site, key) = link.split_once("#key=").unwrap();
    let wrong = folder.run(&format!("submit home/bot.py --to {site}#key=wrong")).exits(1);
    wrong.says("not on this ladder");
    folder.run(&format!("submit home/bot.py --to {site}")).exits(2).says("copy all of yours");
    folder.run(&format!("submit nothing.py --to {link}")).exits(2).says("cannot find");
    drop(ladder);
    let gone =
        folder.run(&format!("submit home/bot.py --to {link}")).exits(1).says("does not answer");
    assert!(!gone.stderr.contains(key));
}

#[test]
fn the_same_bot_again_is_the_same_version_however_it_is_packed() {
    let folder = class("Ann");
    let ladder = Ladder::start(&folder, QUICK);
    ladder.enter("Ann", FIRST_MOVE);
    let games = row_of(&ladder.until_played(1, 4), "Ann")["games"].as_u64();
    ladder.enter("Ann", &bot("second"));
    let zip = zipped(&[("work/bot.py", FIRST_MOVE.as_bytes()), ("__MACOSX/._bot.py", b"junk")]);
    for (file, bytes) in [("bot%20(1).py", FIRST_MOVE.as_bytes()), ("bot.zip", &zip)] {
        let receipt = ladder.upload("Ann", file, bytes).json();
        assert_eq!(receipt, json!({ "version": 1, "state": "working", "new": false }));
    }
    let board = ladder.board();
    assert!(
        row_of(&board, "Ann")["version"] == 1 && row_of(&board, "Ann")["games"].as_u64() >= games
    );
    ladder.choose("Ann", 2).json();
    assert_eq!(each(&ladder.get("Ann", "/me").json()["versions"], "plays"), json!([true, false]));
}

#[test]
fn each_limit_refuses_with_its_reason_and_counts_for_one_student() {
    let folder = class("Ann, Bo");
    let ladder =
        Ladder::start(&folder, &format!("{QUICK} --upload-size 1 --uploads-a-day 3 --storage 2"));
    let padded = |name: &str, bytes: usize| bot(name) + &"#".repeat(bytes - bot(name).len());
    // This client sends all of it before it reads.
    ladder.upload("Ann", "bot.py", padded("a", 30 * MB)).is_refused(413, "limit of 1 MB");
    ladder.upload("Ann", "bot.py", padded("a", MB + 1)).is_refused(413, "limit of 1 MB");
    ladder.upload("Ann", "bot.py", "").is_refused(400, "empty");
    ladder.upload("Ann", "", bot("a")).is_refused(400, "?file=player.py");
    ladder.upload("Ann", "a.py", padded("a", MB)).json();
    ladder.upload("Ann", "b.py", padded("b", MB - 1000)).json();
    ladder.upload("Ann", "c.py", padded("c", 1001)).is_refused(413, "2 MB in all");
    ladder.upload("Ann", "c.py", bot("c")).json();
    ladder
        .upload("Ann", "d.py", bot("d"))
        .is_refused(429, "3 uploads for 24 hours; the next is possible in 2");
    assert_eq!(each(&ladder.get("Ann", "/me").json()["versions"], "version"), json!([3, 2, 1]));

    let key = ladder.cell("Bo", "key");
    let all_at_once = std::thread::scope(|scope| {
        let upload = |number: u32| {
            ladder.with_key(
                &key,
                "/versions?file=bot.py",
                Some(bot(&number.to_string()).as_bytes()),
            )
        };
        let threads = [1, 2, 3, 4, 5, 6].map(|number| scope.spawn(move || upload(number).status));
        threads.map(|thread| thread.join().unwrap())
    });
    assert_eq!(all_at_once.iter().filter(|&&status| status == 201).count(), 3, "{all_at_once:?}");
    assert!(folder.names("ladder/uploads/incoming").is_empty());
}

#[test]
fn an_upload_with_no_length_is_held_to_the_limit_and_half_of_one_leaves_nothing() {
    let folder = class("Ann");
    let ladder = Ladder::start(&folder, &format!("{QUICK} --upload-size 1"));
    let begin = |headers: &str| {
        let (host, key) = (&ladder.site.host, ladder.cell("Ann", "key"));
        let mut socket = TcpStream::connect(host).unwrap();
        let head = format!(
            "POST /api/ladder/versions?file=a.py HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {key}"
        );
        write!(socket, "{head}\r\n{headers}\r\n\r\n").unwrap();
        socket
    };
    let status = |mut socket: TcpStream| {
        let mut start = [0; 12];
        socket.read_exact(&mut start).unwrap();
        String::from_utf8_lossy(&start[9..]).into_owned()
    };
    assert_eq!(status(begin("Content-Length: 99999999999")), "413");
    let mut endless = begin("Transfer-Encoding: chunked");
    write!(endless, "{:x}\r\n{}\r\n", MB + 1, "#".repeat(MB + 1)).unwrap();
    assert_eq!(status(endless), "413");

    let mut half = begin("Content-Length: 1000");
    half.write_all(bot("half").as_bytes()).unwrap();
    eventually("the upload to begin", || {
        (!folder.names("ladder/uploads/incoming").is_empty()).then_some(())
    });
    drop(half);
    eventually("it to be dropped", || {
        folder.names("ladder/uploads/incoming").is_empty().then_some(())
    });
    assert_eq!(ladder.get("Ann", "/me").json()["versions"], json!([]));
}

#[test]
fn an_upload_chooses_no_path_no_port_and_no_limit() {
    let folder = class("Ann");
    let ladder = Ladder::start(&folder, QUICK);
    assert_eq!(ladder.try_file("Ann", "..%2F..%2F..%2Fescape.py", bot("a"))["file"], "escape.py");
    assert_eq!(folder.names("ladder/uploads/1/1"), ["escape.py"]);

    // The bot fails its trial if it can read anybody's key, through the link or by the path.
    let secret = folder.path("ladder/students.csv");
    let spy = format!(
        "import os\nassert not os.path.lexists('keys.csv')\ntry:\n    open({secret:?})\n    os._exit(1)\nexcept OSError:\n    pass\n{FIRST_MOVE}"
    );
    let (mut archive, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    header.set_size(spy.len() as u64);
    archive.append_data(&mut header.clone(), "bot.py", spy.as_bytes()).unwrap();
    header.set_size(0);
    header.set_entry_type(tar::EntryType::Symlink);
    archive.append_link(&mut header, "keys.csv", &secret).unwrap();
    let version = ladder.try_file("Ann", "bot.tar", archive.into_inner().unwrap());
    assert_eq!(version["state"], "working", "{version}");

    for (manifest, why) in [
        ("protocol = 'prolog'\nrun = 'port=7400 python3 bot.py'", "port"),
        ("port = 7400", "its keys are"),
        ("memory = 99999", "its keys are"),
        ("move-time = 99999", "its keys are"),
    ] {
        let zip = zipped(&[("bot.py", FIRST_MOVE.as_bytes()), ("bot.toml", manifest.as_bytes())]);
        let version = ladder.try_file("Ann", "bot.zip", zip);
        assert!(
            version["state"] == "failed" && version["faults"][0].to_string().contains(why),
            "{version}"
        );
    }
}

#[test]
#[ignore = "needs user namespaces"]
fn a_full_disk_refuses_an_upload_and_the_ladder_goes_on_once_there_is_room() {
    let folder = class("Ann, Bo");
    let script = format!(
        "mkdir small && mount -t tmpfs -o size=16m none small && \
         exec \"$0\" ladder {QUICK} --roster class.csv --out small/ladder --http 127.0.0.1:0"
    );
    let mut unshare = Command::new("unshare");
    let referee = folder.spawn(unshare.args([
        "--user",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        &script,
        REFEREE,
    ]));
    referee.wait_until_it_says("deadline");
    let disk = format!("/proc/{}/cwd/small", referee.child.id());
    std::os::unix::fs::symlink(format!("{disk}/ladder"), folder.path("ladder")).unwrap();
    let ladder = Ladder { site: Site::of(referee), folder: &folder };
    ladder.enter("Ann", &bot("a"));

    let mut filler = std::fs::File::create(format!("{disk}/filler")).unwrap();
    while filler.write_all(&[0; 4096]).is_ok() {}
    ladder.upload("Bo", "bot.py", bot("b") + &"#".repeat(MB)).is_refused(507, "disk is full");
    ladder.until(|board| board["held_up"] == true);
    assert_eq!(ladder.get("Bo", "/me").json()["versions"], json!([]));

    filler.set_len(0).unwrap();
    ladder.enter("Bo", &bot("b"));
    ladder.until_played(2, 4);
    assert_eq!(each(&ladder.get("Ann", "/me").json()["versions"], "problem"), json!([null]));
    assert!(
        Command::new("nsenter")
            .args(["--user", "--mount", "--wd", "--preserve-credentials", "--target"])
            .args([&ladder.site.referee.child.id().to_string(), REFEREE, "verify", "small/ladder"])
            .status()
            .unwrap()
            .success()
    );
}
