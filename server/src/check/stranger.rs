//! Telling a player's wrong first line from that of a client that is not a player at all.

/// Whether `line`, which is not a valid `hello`, comes from a browser, a port scan or the like.
///
/// Other protocols open with a command in capitals, such as `GET`, or with bytes that are not text.
pub fn is_from_a_stranger(line: &[u8]) -> bool {
    // Without its NULs, a hello in UTF-16 reads like any other.
    let text = String::from_utf8_lossy(line.trim_ascii()).replace('\0', "");
    let first_word = text.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    let is_command = !first_word.is_empty() && first_word == first_word.to_ascii_uppercase();
    if is_command && first_word != "HELLO" {
        return true;
    }
    let is_binary = |c: char| c == char::REPLACEMENT_CHARACTER || (c.is_control() && c != '\t');
    let tries_hello = text.starts_with('{') || text.to_ascii_lowercase().contains("hello");
    !tries_hello && (text.is_empty() || line.contains(&0) || text.contains(is_binary))
}

#[cfg(test)]
mod tests {
    use super::is_from_a_stranger;

    #[test]
    fn other_protocols_are_strangers() {
        for line in [
            &b"GET /hello HTTP/1.1"[..],
            b"PRI * HTTP/2.0",
            b"OPTIONS / RTSP/1.0",
            b"SSH-2.0-OpenSSH_9.2",
            b"HELP",
            b"\r\n",
            b"\x16\x03\x01\x02\x00\x01\x00\x01\xfc\x03\x03{\x9a",
            b"l\0B\0\0\0",
        ] {
            assert!(is_from_a_stranger(line), "{}", line.escape_ascii());
        }
    }

    #[test]
    fn a_wrong_hello_is_a_players() {
        for line in [
            &br#"{"type":"helo"}"#[..],
            b"{'type': 'hello'}",
            b"{",
            b"HELLO ada",
            b"Loading the book",
            b"[0, 0]",
            b"\xff\xfe{\0\"\0h\0e\0l\0l\0o\0",
            b"\0\x10{\"type\":\"hello\"}",
        ] {
            assert!(!is_from_a_stranger(line), "{}", line.escape_ascii());
        }
    }
}
