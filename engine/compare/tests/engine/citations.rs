//! Only a reference to the document's own clause follows a renumbering, or goes stale.

use onediff_model::FindingKind;

use crate::compared;

const ENGLISH: [&str; 4] = [
    "#. The Supplier delivers the goods to the named address.",
    "#. An accountant may inspect the books once a year.",
    "#. The Buyer pays each invoice within a month.",
    "#. Either party may end it by written notice.",
];
const GERMAN: [&str; 4] = [
    "§ # Der Lieferant liefert die Waren an die genannte Anschrift.",
    "§ # Ein Prüfer darf die Bücher einmal im Jahr einsehen.",
    "§ # Der Käufer zahlt jede Rechnung nach ihrem Eingang.",
    "§ # Jede Partei kann den Vertrag schriftlich beenden.",
];
const FRENCH: [&str; 4] = [
    "#. Le fournisseur livre les biens à la bonne adresse.",
    "#. Un expert peut examiner les comptes chaque année.",
    "#. Le client règle chaque facture dès sa réception.",
    "#. Chaque partie peut y mettre fin par écrit.",
];
const JAPANESE: [&str; 4] = [
    "第#条 乙は、商品を指定の場所に納入する。",
    "第#条 会計士は、毎年帳簿を検査することができる。",
    "第#条 甲は、請求書を受領した後に代金を支払う。",
    "第#条 当事者は、書面により解約することができる。",
];
const KOREAN: [&str; 4] = [
    "제#조(납품) 을은 물품을 지정된 장소에 납품한다.",
    "제#조(감사) 회계사는 매년 장부를 검사할 수 있다.",
    "제#조(대금) 갑은 청구서를 받은 후 대금을 지급한다.",
    "제#조(해지) 당사자는 서면으로 해지할 수 있다.",
];

/// The second clause is new, so that clause 3 becomes clause 4.
fn check(clauses: [&str; 4], closing: &str, is_own: bool) {
    let contract = |kept: &[usize], cited: &str| {
        let lines =
            (1..).zip(kept).map(|(number, &at)| clauses[at].replace('#', &format!("{number}")));
        lines.chain([closing.replace('#', cited)]).collect::<Vec<_>>().join("\n")
    };
    let old = contract(&[0, 2, 3], "3");
    let left = compared(&old, &contract(&[0, 1, 2, 3], "3"));
    let is_stale = left.findings().iter().any(|own| own.kind == FindingKind::StaleReference);
    assert_eq!(is_stale, is_own, "{closing}");

    let substantive =
        |changes: &[onediff_model::Change]| changes.iter().filter(|own| own.substantive).count();
    let updated = compared(&old, &contract(&[0, 1, 2, 3], "4"));
    assert_eq!(substantive(left.changes()), 1, "{closing}");
    assert_eq!(substantive(updated.changes()), if is_own { 1 } else { 2 }, "{closing}");
}

#[test]
fn a_reference_to_another_text_or_a_schedule_is_not_the_contracts_own() {
    for (clauses, closing) in [
        (ENGLISH, "The GDPR (Article #) applies."),
        (ENGLISH, "In the Lease, clause # is deleted."),
        (ENGLISH, "Both waive Lease Section #."),
        (ENGLISH, "The lease is attached, and Section # thereof applies."),
        (ENGLISH, "It complies with ISO 27001, clause #."),
        (ENGLISH, "It complies with the Data Act 2018, in particular section #."),
        (ENGLISH, "It complies with the Data Act 2018 (including section #)."),
        (ENGLISH, "If the Data Act 2018, section # applies, nothing is due."),
        (ENGLISH, "The prices in Schedule # apply."),
        (ENGLISH, "It complies with clause # of Schedule 2."),
        (ENGLISH, "It complies with Schedule 2, paragraph #."),
        (GERMAN, "Es gilt § # Abs. 1 Satz 2 BGB für die Parteien."),
        (GERMAN, "Es gelten die §§ # ff. UWG für die Parteien."),
        (GERMAN, "Es gilt § # Produkthaftungsgesetz für die Parteien."),
        (GERMAN, "Es gilt § # unserer AGB für die Parteien."),
        (FRENCH, "Le client respecte l'article #, alinéa 2, de la loi."),
        (FRENCH, "Le client respecte l'article # dudit bail."),
        (JAPANESE, "乙は、基本契約第#条に従うものとする。"),
        (JAPANESE, "乙は、保護法（平成15年法律第57号）第#条に従うものとする。"),
        (KOREAN, "을은 하도급법 제#조에 따라야 한다."),
    ] {
        check(clauses, closing, false);
    }
}

#[test]
fn a_section_right_after_an_exhibit_is_not_called_stale() {
    let text = |clauses: &[&str]| {
        let lines = (1..).zip(clauses).map(|(at, own)| own.replace('#', &format!("{at}")) + "\n");
        lines.collect::<String>() + "The rates are set out in Exhibit C, Section 3."
    };
    assert_eq!(
        compared(&text(&[ENGLISH[0], ENGLISH[2], ENGLISH[3]]), &text(&ENGLISH)).findings(),
        []
    );
}

#[test]
fn a_reference_to_the_contract_itself_is_its_own() {
    for (clauses, closing) in [
        (ENGLISH, "On termination of the Agreement, Section # survives."),
        (ENGLISH, "Subject to Schedule 2, clause # applies."),
        (ENGLISH, "Except as stated in Exhibit C, Section # applies to any breach."),
        (ENGLISH, "Subject to the Data Act 2018, Section # applies."),
        (ENGLISH, "In the Initial Term, clause # applies."),
        (ENGLISH, "On termination of the Contract clause # continues."),
        (JAPANESE, "乙は、本業務委託契約第#条に従うものとする。"),
        (KOREAN, "을은 본 임대차계약 제#조에 따라야 한다."),
        (ENGLISH, "In this Lease, clause # prevails."),
        (ENGLISH, "It waives its rights under the Act in clause #."),
        (ENGLISH, "Notwithstanding Section #, nothing is due."),
        (GERMAN, "Es gilt § # Abs. 1 Satz 2 für die Parteien."),
        (FRENCH, "Le client respecte l'article #, alinéa 2, du présent contrat."),
        (JAPANESE, "乙は、本契約第#条に従うものとする。"),
        (KOREAN, "을은 본 계약 제#조에 따라야 한다."),
    ] {
        check(clauses, closing, true);
    }
}
