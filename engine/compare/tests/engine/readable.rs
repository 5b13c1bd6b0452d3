//! A change is what a lawyer would mark.

use std::sync::Arc;

use onediff_compare::{Preset, Settings, compare};
use onediff_model::{
    Block, Builder, Category, ChangeKind, Formatting, Pair, Side, Structure, Style, StyleId,
};

use crate::{compare_with, compared, listed};

#[test]
fn edits_are_neither_cut_nor_run_together() {
    for (old, new, changes) in [
        (
            "The Supplier delivers the goods to the warehouse of the Buyer.",
            "The Carrier delivers the goods to the office of the Buyer.",
            &["Supplier → Carrier", "warehouse → office"][..],
        ),
        (
            "Title passes on payment. The Buyer bears the cost of the transport to the port. Notices are in writing.",
            "Title passes on payment. The insurer of the vessel answers to the harbour master. Notices are in writing.",
            &[
                "The Buyer bears the cost of the transport to the port. → The insurer of the vessel answers to the harbour master.",
            ],
        ),
        (
            "The Buyer pays the price. The Buyer takes delivery.",
            "The Buyer pays the price. The Buyer inspects the goods. The Buyer takes delivery.",
            &["→ The Buyer inspects the goods."],
        ),
        (
            "This is an exclusive licence.",
            "This is an non-exclusive licence.",
            &["exclusive → non-exclusive"],
        ),
        (
            "Payment is due within 30 days.",
            "Payment is due within 30 weeks. Time is of the essence.",
            &["30 days → 30 weeks", "→ Time is of the essence."],
        ),
        (
            "Joint ownership is hard to manage. Someone must answer. It is better to name one owner.",
            "Joint ownership is hard to manage so it is better to name one owner.",
            &[". Someone must answer. It → so it"],
        ),
        ("卖方应当承担运输费用。", "卖方应当承担运营费用。", &["运输 → 运营"]),
        (
            "乙はソフトウェアを納入する。",
            "乙はハードウェアを納入する。",
            &["ソフトウェア → ハードウェア"],
        ),
        ("担当はリリース エンジニアとする。", "担当はリリースエンジニアとする。", &[]),
        ("卖方应当在仓库交付货物。", "卖方应当在港口交付货物。", &["仓库 → 港口"]),
    ] {
        assert_eq!(listed(&compared(old, new)), changes);
    }
}

#[test]
fn typography_is_counted_by_the_legal_preset_and_listed_by_the_strict_one() {
    let (old, new) = ("The \"Buyer's\" option - if any.", "The “Buyer’s”  option – if any.");
    let legal = compared(old, new);
    assert_eq!((legal.changes().len(), legal.ledger()[0].category), (0, Category::Typography));
    let strict = compare_with(old, new, &Settings::default().preset(Preset::Strict));
    assert_eq!((strict.changes().len(), strict.ledger().len()), (legal.ledger()[0].count, 0));
    assert!(listed(&strict).is_empty());
    let shown = compare_with(old, new, &Settings::default().report(Category::Typography, true));
    assert_eq!(shown.changes(), strict.changes());
}

#[test]
fn a_change_of_obligation_is_flagged() {
    for (old, new, is_flagged) in [
        ("The Buyer shall inspect the goods.", "The Buyer may inspect the goods.", true),
        ("The Buyer shall assign its rights.", "The Buyer shall not assign its rights.", true),
        ("The Buyer shall inspect the goods.", "The Buyer must inspect the goods.", false),
        ("The Buyer shall inspect the goods.", "The Buyer shall count the goods.", false),
        ("Der Käufer muss die Ware prüfen.", "Der Käufer kann die Ware prüfen.", true),
        ("Le client doit vérifier les biens.", "Le client peut vérifier les biens.", true),
        ("El cliente podrá ceder sus derechos.", "El cliente no podrá ceder sus derechos.", true),
        ("买方应当检验货物。", "买方可以检验货物。", true),
    ] {
        assert_eq!(
            compared(old, new).changes().iter().any(|change| change.obligation),
            is_flagged,
            "{new}"
        );
    }
}

#[test]
fn a_change_knows_its_clause_and_heading() {
    let text = "4. Fees\n4.1 The Buyer pays:\n(a) the price; and\n(b) the cost of freight.";
    let comparison = compared(text, &text.replace("freight", "storage"));
    let quote = comparison.changes()[0].new.as_ref().unwrap();
    assert_eq!((quote.clause.as_deref(), quote.heading.as_deref()), (Some("4.1(b)"), Some("Fees")));
}

#[test]
fn formatting_alone_is_a_change_that_is_not_substantive() {
    let version = |bold: bool| {
        let (mut builder, mut style) =
            (Builder::new(Structure::Stated, Formatting::Full), Style::default());
        style.bold = bold;
        let style = builder.style(style);
        builder.open_block(Block::default());
        builder.push("Liability is ", StyleId::PLAIN);
        builder.push("not limited", style);
        Arc::new(builder.finish())
    };
    let comparison = compare(Pair::new(false, true).map(version), &Settings::default());
    let [change] = comparison.changes() else { panic!("{:?}", comparison.changes()) };
    assert_eq!((change.kind, change.substantive), (ChangeKind::Format, false));
    assert_eq!(
        (change.text(Side::New), change.detail.as_deref()),
        ("not limited", Some("bold added"))
    );
}

#[test]
fn brackets_put_around_a_name_are_one_change() {
    let comparison = compared(
        "Notices go to the Service Provider in writing.",
        "Notices go to the [Service Provider] in writing.",
    );
    assert_eq!(listed(&comparison), ["Service Provider → [Service Provider]"]);
}

#[test]
fn a_short_line_of_a_form_that_is_filled_in_keeps_its_caption() {
    let form = |line: &str| {
        format!(
            "Send every notice to the address below.\n{line}\nA notice takes effect when it arrives."
        )
    };
    let comparison =
        compared(&form("Email:"), &form("Email: whichever mailbox the legal team last gave us"));
    assert_eq!(listed(&comparison), ["→ whichever mailbox the legal team last gave us"]);
}
