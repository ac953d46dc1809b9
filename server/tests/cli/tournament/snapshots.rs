//! A launched player is known by its files, and plays from a snapshot of them.
