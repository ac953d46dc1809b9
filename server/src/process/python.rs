//! What a player in Python is told as it is launched: where our code is, and the rules.

use std::io;

use games::core::Rules;
use player_agent::{Kind, PythonPaths, PythonRole};

use crate::rules::python::{self, UnpackError};
use crate::rules::{self, LoadedRules};

/// The paths for a player of this `kind` in a game with these `rules`. `None` if it needs none.
pub fn paths_for(kind: &Kind, rules: &Rules) -> io::Result<Option<PythonPaths>> {
    let role = kind.python_role(rules.hosted().is_some());
    role.map(|role| paths(role, rules::loaded(rules).as_deref()))
        .transpose()
        .map_err(io::Error::other)
}

/// The paths for `role`, in a hosted game if there are `rules`.
pub fn paths(role: PythonRole, rules: Option<&LoadedRules>) -> Result<PythonPaths, UnpackError> {
    let folder = match role {
        PythonRole::Opponent => python::folder()?,
        PythonRole::FunctionBot => python::folder_for_bots()?,
    };
    Ok(PythonPaths {
        rules: rules.map(|rules| rules.source.clone()),
        rules_folder: rules.and_then(|rules| rules.snapshot.clone()),
        python_folder: Some(folder.into()),
    })
}
