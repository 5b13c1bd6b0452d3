//! Merges made from releases of source code, which repeats itself far more than prose does.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

#[derive(clap::Args)]
pub struct Arguments {
    /// Three or more unpacked releases, oldest first
    #[arg(num_args = 3.., required = true)]
    releases: Vec<PathBuf>,
    /// Where the cases go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Arguments {
    /// A text file that differs in three releases in a row gives three merges, with each release as
    /// the base.
    pub fn run(&self) -> Result<String> {
        let mut count = 0;
        for releases in self.releases.windows(3) {
            for entry in walkdir::WalkDir::new(&releases[0]).sort_by_file_name() {
                let entry = entry?;
                let name = entry.path().strip_prefix(&releases[0])?;
                let texts = [0, 1, 2].map(|at| {
                    fs::read_to_string(releases[at].join(name))
                        .ok()
                        .filter(|text| !text.contains('\0'))
                });
                let [Some(a), Some(b), Some(c)] = &texts else { continue };
                for triple in [[a, b, c], [b, c, a], [c, a, b]]
                    .into_iter()
                    .filter(|_| a != b && b != c && a != c)
                {
                    let case = self.out.join(format!("{count:05}"));
                    fs::create_dir_all(&case)?;
                    super::gates::TRIPLE
                        .iter()
                        .zip(triple)
                        .try_for_each(|(name, text)| fs::write(case.join(name), text))?;
                    count += 1;
                }
            }
        }
        Ok(format!("{count} merges\n"))
    }
}
