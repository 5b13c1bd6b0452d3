//! Combines two reviewers' copies of a clause, and follows the same texts as a chain of drafts.

use onediff::{Input, Options};

fn main() -> Result<(), onediff::Error> {
    let options = Options::default();
    let read =
        |days| Input::from_bytes("draft", format!("Pay within {days} days.").into(), &options);
    let (base, legal, sales) = (read(30)?, read(60)?, read(45)?);

    let combined = onediff::combine(&base, &[("Legal", &legal), ("Sales", &sales)], &options)?;
    for variant in combined.conflicts().iter().flat_map(|conflict| &conflict.variants) {
        println!("in conflict: {}", variant.text);
    }
    let chain = onediff::chain(&[("Base", &base), ("Legal", &legal), ("Sales", &sales)], &options)?;
    chain.values().iter().for_each(|history| println!("{history}"));
    Ok(())
}
