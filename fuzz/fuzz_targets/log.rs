//! The log reader, and the rules that it feeds: no panic, and errors that are safe to print.

#![no_main]

use protocol::text::is_control;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match referee::audit(bytes, &mut ()) {
        Ok(audit) => {
            assert!(audit.length <= bytes.len() as u64);
            // `resume` cuts the file here, which must lose no game.
            let kept = referee::audit(&bytes[..audit.length as usize], &mut ()).unwrap();
            assert_eq!(kept.summary().players, audit.summary().players);
        }
        Err(error) => assert!(!error.to_string().contains(is_control), "{error:?}"),
    }
});
