//! Seeded inputs for the benchmarks.

use anyhow::Result;
use fastrand::Rng;
use onediff_goldsets::render::LOOKS;
use onediff_goldsets::{Node, Recipe, Role};
use onediff_model::{NodeKind, Pair};

/// What counts as a page of a contract.
const PAGE_BYTES: usize = 3000;

/// English gold pairs with mixed edits, joined until the old version has `pages` pages. They come
/// round again.
pub fn contracts(pages: usize) -> Result<Pair<Vec<Node>>> {
    let mut pairs = Recipe { role: Role::Train, seed: 1, docs_per_lang: 100 }.pairs()?;
    pairs.retain(|pair| pair.labels.language == "en" && pair.labels.edit == "mixed");
    let (mut joined, mut bytes) = (Pair::<Vec<Node>>::default(), 0);
    for pair in pairs.iter().cycle() {
        for (all, part) in [(&mut joined.old, &pair.nodes.old), (&mut joined.new, &pair.nodes.new)]
        {
            let base = all.len();
            all.extend(part.iter().map(|node| Node {
                parent: node.parent.map(|parent| base + parent),
                ..node.clone()
            }));
        }
        bytes += pair.nodes.old.iter().map(|node| node.text.len()).sum::<usize>();
        if bytes >= pages * PAGE_BYTES {
            break;
        }
    }
    Ok(joined)
}

/// A reviewer's copy of `original`, with a word put into every `every`th block that has several.
pub fn reviewed(original: &[Node], reviewer: usize, every: usize) -> Vec<Node> {
    let mut copy = original.to_vec();
    for node in
        copy.iter_mut().filter(|node| node.bold.is_empty()).skip(reviewer / 2).step_by(every)
    {
        node.text = node.text.replacen(' ', [" also ", " never ", " always "][reviewer % 3], 1);
    }
    copy
}

/// Both versions as Word files.
pub fn as_docx(nodes: &Pair<Vec<Node>>) -> Result<Pair<Vec<u8>>> {
    let render = |nodes: &[Node]| onediff_goldsets::render::docx(nodes, "en", &LOOKS[0]);
    Ok(Pair::new(render(&nodes.old)?, render(&nodes.new)?))
}

/// The pairs that make a careless aligner quadratic.
pub const SHAPES: [&str; 5] = ["unrelated", "shuffled", "identical", "table", "paragraph"];

/// One of [`SHAPES`], made of `count` sentences of about 100 bytes.
pub fn shape(name: &str, count: usize) -> Pair<Vec<Node>> {
    let mut random = Rng::with_seed(1);
    let sentences = |random: &mut Rng| (0..count).map(|_| sentence(random)).collect::<Vec<_>>();
    let old = if name == "identical" {
        vec![sentence(&mut random); count]
    } else {
        sentences(&mut random)
    };
    let mut new = if name == "unrelated" { sentences(&mut random) } else { old.clone() };
    if name == "shuffled" {
        random.shuffle(&mut new);
    }
    for at in (0..count - count / 100).step_by(33).rev() {
        match at % 3 + at / 99 % 3 {
            0 => new.insert(at, sentence(&mut random)),
            1 => drop(new.remove(at)),
            _ => new[at] = new[at].replacen(' ', " never ", 1),
        }
    }
    Pair::new(old, new).map(|texts| match name {
        "table" => table(texts),
        "paragraph" => vec![node(NodeKind::Paragraph, None, texts.join(" "))],
        _ => texts.into_iter().map(|text| node(NodeKind::Paragraph, None, text)).collect(),
    })
}

/// Sixteen made-up words, of which a few are common and most are rare, as in prose.
fn sentence(random: &mut Rng) -> String {
    let word = |_| {
        let mut spelling = Rng::with_seed(20_000f64.powf(random.f64()) as u64);
        (0..spelling.usize(2..10)).map(|_| spelling.lowercase()).collect::<String>()
    };
    format!("The {}.", (0..15).map(word).collect::<Vec<_>>().join(" "))
}

fn node(kind: NodeKind, parent: Option<usize>, text: String) -> Node {
    Node { kind, parent, text, label: String::new(), is_heading: false, bold: Vec::new() }
}

fn table(rows: Vec<String>) -> Vec<Node> {
    let mut nodes = vec![node(NodeKind::Table, None, String::new())];
    for text in rows {
        let row = nodes.len();
        nodes.push(node(NodeKind::Row, Some(0), String::new()));
        for part in text.splitn(4, ' ') {
            nodes.push(node(NodeKind::Cell, Some(row), String::new()));
            nodes.push(node(NodeKind::Paragraph, Some(nodes.len() - 1), part.to_owned()));
        }
    }
    nodes
}
