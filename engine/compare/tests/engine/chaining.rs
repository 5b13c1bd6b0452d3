//! A series of drafts.

use onediff_compare::{Chain, Timeline, chain};

use crate::{compared, listed};

const CLAUSES: [&str; 4] = [
    "The Supplier shall deliver the Goods to the warehouse named in the order.",
    "The Customer shall pay each invoice within 30 days of its receipt.",
    "Either party may end this agreement by giving written notice to the other.",
    "This agreement is governed by the law of England and Wales and no other.",
];
const AUDIT: &str = "An auditor can inspect all books, records and premises at any time.";

fn chained(versions: &[String]) -> Chain {
    let steps = versions.windows(2).map(|pair| compared(&pair[0], &pair[1])).collect();
    let names = (0..versions.len()).map(|version| format!("v{version}")).collect();
    chain(names, steps, compared(&versions[0], &versions[versions.len() - 1])).unwrap()
}

/// The chain in which each step makes its replacements in the numbered [`CLAUSES`] as the step
/// before left them.
fn stepped(steps: &[&[(&str, &str)]]) -> Chain {
    let mut versions = vec![CLAUSES.join("\n") + "\n"];
    for step in steps {
        let last = versions[versions.len() - 1].clone();
        versions.push(step.iter().fold(last, |text, (from, to)| text.replacen(from, to, 1)));
    }
    let numbered =
        |text: &String| text.lines().zip(1..).map(|(line, at)| format!("{at}. {line}\n")).collect();
    chained(&versions.iter().map(numbered).collect::<Vec<_>>())
}

fn credited(chain: &Chain) -> Vec<(String, usize)> {
    let changes = chain.net().changes().iter().filter(|change| change.substantive);
    listed(chain.net()).into_iter().zip(changes.map(|change| chain.version_of(change))).collect()
}

fn reversals(chain: &Chain) -> Vec<String> {
    chain.reversals().iter().map(|own| format!("{}: {}", own.text, chain.course(own))).collect()
}

#[test]
fn a_value_has_one_history_and_its_net_change_belongs_to_the_last_step_that_set_it() {
    let chain = stepped(&[&[("30", "60")], &[("warehouse", "depot")], &[("60", "45")], &[]]);
    assert_eq!(
        credited(&chain),
        [("warehouse → depot".into(), 2), ("30 days → 45 days".into(), 3)]
    );
    assert_eq!(
        chain.made_by(&chain.net().changes()[1]).iter().map(|own| own.version).collect::<Vec<_>>(),
        [1, 3]
    );
    assert_eq!(
        chain.values().iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["30 d → 60 d → 45 d"]
    );
    assert_eq!(chain.reversals(), []);
}

#[test]
fn a_value_is_followed_from_its_insertion_through_a_move_to_its_removal() {
    let [first, later] = ["2%", "4%"].map(|rate| {
        format!("Interest on late sums runs at {rate} above the base rate of the bank.\n")
    });
    let (top, bottom) = (format!("{first}The Supplier"), format!("no other.\n{first}"));
    let chain = stepped(&[
        &[("The Supplier", &top)],
        &[(&first, ""), ("no other.\n", &bottom)],
        &[("2%", "4%")],
        &[(&later, "")],
    ]);
    let history = &chain.values()[0];
    assert_eq!(history.to_string(), "2% → 4% → removed");
    assert_eq!(history.states.iter().map(|state| state.version).collect::<Vec<_>>(), [1, 3, 4]);
    assert_eq!((chain.timelines().len(), chain.timelines()[0].version), (1, 3));
}

#[test]
fn text_that_came_and_went_is_found_though_the_net_change_is_empty() {
    let added = format!("receipt. {AUDIT}");
    let chain = stepped(&[&[("receipt.", &added)], &[], &[(&added, "receipt.")]]);
    assert_eq!(reversals(&chain), [format!("{AUDIT}: put in by v1, taken out by v3")]);
    assert!(chain.net().changes().is_empty());
}

#[test]
fn a_word_that_slips_back_is_one_reversal_and_the_same_word_elsewhere_is_none() {
    let chain = stepped(&[&[("shall pay", "may pay")], &[("may pay", "shall pay")]]);
    assert_eq!(reversals(&chain), ["shall: taken out by v1, put back by v2"]);
    let chain = stepped(&[&[("written ", "")], &[("each invoice", "each written invoice")]]);
    assert_eq!(chain.reversals(), []);
}

#[test]
fn a_clause_that_slips_back_is_found_elsewhere_and_slightly_reworded() {
    let back = format!("{}\nThe Supplier", CLAUSES[2].replace("other", "second"));
    let chain = stepped(&[&[(&format!("{}\n", CLAUSES[2]), "")], &[("The Supplier", &back)]]);
    assert_eq!(
        reversals(&chain),
        [format!(
            "{}: taken out by v1, put back with changes by v2",
            CLAUSES[2].replace("other", "second")
        )]
    );
    assert_eq!(chain.timelines().iter().map(|own| own.changes.len()).collect::<Vec<_>>(), [2]);
}

#[test]
fn a_clause_keeps_one_timeline_under_its_last_number() {
    let top = format!("{AUDIT}\nThe Supplier");
    let chain = stepped(&[&[("30", "60")], &[("The Supplier", &top)], &[("receipt", "date")]]);
    let versions =
        |own: &Timeline| own.changes.iter().map(|change| change.version).collect::<Vec<_>>();
    let timelines: Vec<_> =
        chain.timelines().iter().map(|own| (own.clause.as_deref(), versions(own))).collect();
    assert_eq!(timelines, [(Some("1"), vec![2]), (Some("3"), vec![1, 3])]);
}

#[test]
fn a_move_and_a_later_edit_of_the_moved_clause_have_their_own_versions() {
    let (line, bottom) = (format!("{}\n", CLAUSES[0]), format!("no other.\n{}\n", CLAUSES[0]));
    let chain =
        stepped(&[&[(&line, ""), ("no other.\n", &bottom)], &[("warehouse", "depot")], &[]]);
    assert_eq!(
        credited(&chain).into_iter().map(|(_, version)| version).collect::<Vec<_>>(),
        [1, 2]
    );
}

#[test]
fn steps_that_do_not_meet_make_no_chain() {
    let names = || ["a", "b", "c"].map(String::from).to_vec();
    assert!(
        chain(
            names(),
            vec![compared("One", "Two"), compared("Six", "Ten")],
            compared("One", "Ten")
        )
        .is_none()
    );
    assert!(chain(names(), vec![compared("One", "Two")], compared("One", "Two")).is_none());
}

#[test]
fn random_chains_give_exactly_the_planted_credits_histories_and_reversals() {
    let words: Vec<&str> =
        "audit books cargo depot export freight goods harbour import jetty keys ledger manuals \
        notices orders permits quotas records samples tools units vessels wares yards"
            .split(' ')
            .collect();
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let subject =
            |_| (0..14).map(|_| words[random.usize(..words.len())]).collect::<Vec<_>>().join(" ");
        let subjects: Vec<String> = (0..8).map(subject).collect();
        // Each clause's period in each version. The first four change theirs; the others come and
        // go.
        let mut states: Vec<Vec<Option<u32>>> =
            vec![(0..8).map(|at| (at < 4 || random.bool()).then_some(30)).collect()];
        for _ in 0..3 + seed % 3 {
            let mut next = states[states.len() - 1].clone();
            let (changed, toggled) = (random.usize(..4), random.usize(4..8));
            (next[changed], next[toggled]) =
                (Some(15 * random.u32(2..6)), next[toggled].xor(Some(30)));
            states.push(next);
        }
        let line = |at: usize, days: u32| format!("Provide {} within {days} days.", subjects[at]);
        let text = |state: &Vec<Option<u32>>| {
            [0, 4, 1, 5, 2, 6, 3, 7]
                .iter()
                .filter_map(|&at| Some(line(at, state[at]?) + "\n"))
                .collect()
        };
        let chain = chained(&states.iter().map(text).collect::<Vec<_>>());

        let (mut credits, mut histories, mut undone) =
            (Vec::<usize>::new(), Vec::new(), Vec::new());
        for at in [0, 4, 1, 5, 2, 6, 3, 7] {
            let turns: Vec<usize> =
                (1..states.len()).filter(|&own| states[own][at] != states[own - 1][at]).collect();
            credits.extend(turns.last().filter(|&&last| states[last][at] != states[0][at]));
            if at >= 4 {
                undone.extend(turns.windows(2).map(|pair| (pair[0], pair[1], line(at, 30))));
            } else if !turns.is_empty() {
                let periods = [0]
                    .iter()
                    .chain(&turns)
                    .filter_map(|&own| Some(format!("{} d", states[own][at]?)));
                histories.push(periods.collect::<Vec<_>>().join(" → "));
            }
        }
        let found: Vec<usize> = credited(&chain).into_iter().map(|(_, version)| version).collect();
        assert_eq!(found, credits, "seed {seed}");
        assert_eq!(
            chain.values().iter().map(ToString::to_string).collect::<Vec<_>>(),
            histories,
            "seed {seed}"
        );
        let clauses = chain.reversals().iter().filter(|own| own.text.starts_with("Provide"));
        undone.sort_by_key(|(_, undone, _)| *undone);
        let found: Vec<_> =
            clauses.map(|own| (own.done.version, own.undone.version, own.text.clone())).collect();
        assert_eq!(found, undone, "seed {seed}");
    }
}

#[test]
fn a_clause_that_comes_back_reworded_is_quoted_as_it_now_stands_and_said_to_differ() {
    let clause = "The goods are supplied as they are, with all faults, and without any warranty of fitness or title.";
    for (back, is_altered) in [(clause.to_owned(), false), (clause.replace("all", "certain"), true)]
    {
        let chain =
            chained(&[format!("Terms\n{clause}"), "Terms".to_owned(), format!("Terms\n{back}")]);
        let [reversal] = chain.reversals() else { panic!("{:?}", chain.reversals()) };
        assert_eq!(
            (&reversal.text, chain.course(reversal).contains("with changes")),
            (&back, is_altered)
        );
    }
}
