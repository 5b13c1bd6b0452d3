//! The small edits that decide disputes.

use crate::compared;

/// Each row is a sentence with `{old|new}` in it, and after `=` its signals.
fn check(table: &str) {
    let mut faults = Vec::new();
    for row in table.lines().map(str::trim) {
        let (text, wanted) = row.split_once(" =").unwrap();
        let [before, old, new, after] = text.split(['{', '|', '}']).collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let comparison = compared(&[before, old, after].concat(), &[before, new, after].concat());
        let signals = comparison.changes().iter().flat_map(|change| &change.signals);
        let mut names: Vec<&str> = signals.map(|signal| signal.name()).collect();
        names.dedup();
        if names.join(" ") != wanted.trim() {
            faults.push(format!("{row}: got {names:?}"));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn english() {
    check(
        "The Agent shall use {commercially |}reasonable efforts to sell the car. = standard
        The Agent answers for any {|material }breach of this deed. = standard
        The Bank may refuse in its {reasonable|sole} discretion. = standard
        The Agent {cannot|can not} sell the car. =
        Notices go to {Will|Ann} Smith at the yard. =
        The Agent hands over the training {material|manual} on request. =
        The Agent answers for its {gross |}negligence alone. = standard
        The cap is the {greater|lesser} of the two sums. = bound
        The stock is {not less|not more} than ten crates. = bound
        The fee is due {monthly|quarterly} on the first day. = bound
        The Bank grants a {revocable|perpetual} licence to the Agent. = scope
        The Agent repairs {and|or} replaces the car. = scope
        The Bank may end this deed {with|without} cause. = scope
        The Bank may act {with|without} the Agent. = negation
        The Agent is {|not }liable for the loss. = negation
        The {Landlord|Tenant} shall insure the house. = party
        {Either party|The Customer} may end this deed on notice. = party
        The courts of {Leeds|Paris} have jurisdiction over the matter. = law
        This deed is governed by the laws of {England and Wales|Singapore} alone. = law
        This {Deed|Lease} is governed by English law alone. =
        The Agent pays the sum {before|after} the sale. = bound
        The Agent pays the sum {if|unless} the car is sold. = scope
        This deed is governed by {English|Irish} law alone. = law
        The Agent shall use best {efforts|endeavours} to sell the car. =
        The stock is {at least|not less than} ten crates. =
        The Agent {shall|will} sell the car. =
        The Agent pays the sum {|(without duplication) }that was advanced. =
        The Agent pays{|, whether or not it was asked,} the sum. =
        The Agent drives the car to {Leeds|Paris} for the sale. =",
    );
}

#[test]
fn other_languages() {
    check(
        "Der Vorrat beträgt {mindestens|höchstens} zehn Kisten. = bound
        Der Vertrag unterliegt {deutschem|österreichischem} Recht. = law
        Der {Käufer|Verkäufer} trägt die Kosten der Prüfung. = party
        Les garants sont {solidairement|conjointement} responsables de la dette. = scope
        Le contrat est régi par le droit {français|belge} dans son ensemble. = law
        El agente empleará esfuerzos {razonables|comerciales} para la venta. = standard
        La licenza è {non |}esclusiva per il territorio. = scope
        O estoque não passa de {no mínimo|no máximo} dez caixas. = bound
        De huur is honderd euro per {maand|week} voor het pand. = bound
        卖方应尽{合理|最大}努力取得同意。 = standard
        本合同适用{中国|新加坡}法律。 = law
        {甲|乙}は、商品に保険をかける。 = party
        보증금은 백만 원 {이상으로|이하로} 한다. = bound
        يكون المخزون عشرة صناديق على {الأقل|الأكثر} في كل وقت. = bound",
    );
}

#[test]
fn a_term_that_stands_for_a_company_is_a_party() {
    let text = |who: &str| {
        format!(
            "Alder Works Ltd (“Alder”) and Birch Stores Inc. (“Birch”) agree.\nAlder ships and Birch pays.\nIn transit {who} bears the risk."
        )
    };
    assert_eq!(
        compared(&text("Alder"), &text("Birch")).changes()[0].signals,
        [onediff_model::Signal::Party]
    );
}
