//! Where in its folder a bot starts.

/// What a bot's author would set up in a shell before starting it.
#[derive(Debug, Clone, Default, PartialEq, Eq, clap::Args)]
pub struct Start {
    /// The program starts in this subfolder of its folder
    #[arg(long, hide = true)]
    pub working_folder: Option<String>,
    /// A folder to put on PYTHONPATH, as seen from where the program starts
    #[arg(long, hide = true)]
    pub python_path: Vec<String>,
}

impl Start {
    /// The flags that tell an agent of this.
    pub fn flags(&self) -> Vec<String> {
        let folder = self.working_folder.iter().map(|folder| format!("--working-folder={folder}"));
        folder.chain(self.python_path.iter().map(|path| format!("--python-path={path}"))).collect()
    }
}
