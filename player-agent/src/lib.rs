//! Players for the referee, and bridges to other programs.
