//! What a tournament does with no flags: its sandbox, its seed and its openings.
