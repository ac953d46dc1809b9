//! A program written against the Rust interface of version 0.1.0. **It is never edited.**
//!
//! It uses every public item of that release, so it stands in for every program that was built
//! on it. If a change stops it from compiling or passing, that change breaks those programs too:
//! mend the change. New items are tested elsewhere.
//!
//! Each crate has a file. Its `shapes`, `traits` and `signatures` do their work at compile time,
//! and the other tests hold the values that the release gave.

// A signature is spelt out in full, and an item that is deprecated later must still work.
#![allow(clippy::type_complexity, deprecated)]

/// Compiles only if each of the types meets the bounds.
macro_rules! implements {
    ($($type:ty),+: $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        $(check::<$type>();)+
    }};
}

/// Compiles only if each of the types has the traits that the compiler gives to plain data.
macro_rules! auto_traits {
    ($($type:ty),+) => {
        implements!($($type),+: Send + Sync + Unpin + std::panic::UnwindSafe
            + std::panic::RefUnwindSafe)
    };
}

/// Takes a struct apart with no `..` and builds it again, so it must have exactly these fields.
macro_rules! closed_struct {
    ($name:ident { $($field:ident: $type:ty),+ $(,)? }) => {
        let _ = |value: $name| {
            let $name { $($field),+ } = value;
            $(let $field: $type = $field;)+
            let _ = $name { $($field),+ };
        };
    };
}

/// Compiles only if a struct has at least these fields.
macro_rules! open_struct {
    ($name:ident { $($field:ident: $type:ty),+ $(,)? }) => {
        let _ = |value: &mut $name| {
            $(let _: &mut $type = &mut value.$field;)+
        };
    };
}

/// Matches each variant of an enum and builds it again. There is no wildcard, unless the list is
/// followed by `else NAME`, which marks an enum that may gain variants.
macro_rules! variants {
    ($name:ident {
        $($variant:ident
            $(($($part:ident: $part_type:ty),+))?
            $({ $($field:ident: $field_type:ty),+ })?
        ),+ $(,)?
    } $(else $later:ident)?) => {
        let _ = |value: $name| {
            let _: $name = match value {
                $($name::$variant $(($($part),+))? $({ $($field),+ })? => {
                    $($(let $part: $part_type = $part;)+)?
                    $($(let $field: $field_type = $field;)+)?
                    $name::$variant $(($($part),+))? $({ $($field),+ })?
                })+
                $($later => $later,)?
            };
        };
    };
}

mod games_crate;
mod globs;
mod player_agent_crate;
mod protocol_crate;
mod referee_crate;
mod schemas;
mod search_module;
mod support;
