//! A value is right, or is not given.

use onediff_model::{Side, Signal};

use crate::compared;
use crate::values::check;

fn check_english(table: &str) {
    check("The parties agree that the limit is ", " for each of the orders.", table);
}

/// The type and the new value of each change.
fn read(old: &str, new: &str) -> Vec<String> {
    let comparison = compared(old, new);
    let changes = comparison.changes().iter().filter(|change| change.substantive);
    changes
        .map(|change| {
            let value = change.value(Side::New).map_or("?".to_owned(), ToString::to_string);
            format!("{} {value}", change.value_type.map_or("none", |kind| kind.name()))
        })
        .collect()
}

#[test]
fn a_figure_that_goes_on_under_a_block_has_no_value() {
    let fee = |text| format!("The Customer shall pay {text} for each of the orders.");
    for (old, new) in [("$12,500", "$12,█"), ("$12,500", "$1█00"), ("125 days", "█5 days")] {
        let found = read(&fee(old), &fee(new));
        assert!(!found.is_empty() && found.iter().all(|own| own.ends_with('?')), "{found:?}");
    }
    assert_eq!(read(&fee("█ 30 days"), &fee("█ 45 days")), read(&fee("30 days"), &fee("45 days")));
}

#[test]
fn decimals_of_a_rate_in_words() {
    let rate = |text| format!("Os juros do contrato são de {text} ao mês para as partes.");
    let old = rate("0,25% (vinte e cinco centésimos por cento)");
    let new = rate("1,5% (um inteiro e cinco décimos por cento)");
    assert_eq!(read(&old, &new), ["percentage 1.5%"]);
    assert_eq!(compared(&old, &new).findings(), []);
}

#[test]
fn fractions() {
    check_english(
        "percentage; 3/8%; 0.375%; 2 1/4%; 2.25%
        percentage; 6-1/2%; 6.5%; ½%; 0.5%
        percentage; 33 1/3%; ?; 66⅔%; ?
        percentage; 1/2 of 1%; 0.5%; one-quarter of one percent; 0.25%
        percentage; one and three-eighths percent; 1.375%; 7 ¾ percent; 7.75%
        duration; 2 1/2 years; 2.5 y; 30/60 days; ?",
    );
    check(
        "A quorum is ",
        " of the members.",
        "percentage; two-thirds; ?; three-fifths; 60%\npercentage; 3/4; 75%; one half; 50%",
    );
    check("双方同意须经", "以上成员通过。", "percentage; 四分之三; 75%; 三分之二; ?");
    assert_eq!(read("It names one third party.", "It names two third parties.")[0], "number 2");
}

#[test]
fn ratios_and_times() {
    check_english(
        "ratio; 3.50:1.00; 3.5; 4.25 to 1.00; 4.25
        ratio; 2.5x; 2.5; 60:40; 1.5
        time; 5:00 p.m.; 17:00; 11 am; 11:00
        time; 12:00 noon; 12:00; 12:01 a.m.; 00:01
        time; 17:30; 17:30; 5:00; ?",
    );
    check("The cap is ", " the annual fees.", "ratio; two (2) times; 2; three times; 3");
    check("Die Meldung erfolgt bis ", " am selben Tag.", "time; 17 Uhr; 17:00; 9.30 Uhr; 09:30");
    check("通知は、", "までに行う。", "time; 午後5時; 17:00; 9時半; 09:30");
    assert_eq!(read("It meets three times a year.", "It meets four times a year."), ["number 4"]);
}

#[test]
fn signs_minor_units_and_brackets() {
    check_english(
        "amount; -$5,000; USD -5000; $-250; USD -250
        percentage; −0.5%; -0.5%; 0.5%; 0.5%
        amount; 50p; GBP 0.5; 75 pence; GBP 0.75
        amount; 5 cents; USD 0.05; 12 cents; USD 0.12
        amount; $[5,000]; USD 5000; $[7,500]; USD 7500
        duration; [ten (10)] days; 10 d; [twenty (20)] days; 20 d
        date; [30] June 2027; 2027-06-30; [15] June 2027; 2027-06-15",
    );
    assert_eq!(
        read("Item | Sum\nRebate | $400", "Item | Sum\nRebate | ($400)"),
        ["amount USD -400"]
    );
    assert_eq!(read("It pays a $500 fee.", "It pays a $600 fee."), ["amount USD 600"]);
}

#[test]
fn no_part_is_read_as_the_whole() {
    check_english(
        "duration; 10-20 days; ?; 10-30 days; ?
        amount; $5 to $10 million; ?; $6 to $10 million; ?
        duration; one year and six months; 18 mo; 2 hours 30 minutes; 150 min",
    );
    check("双方同意上限为", "，不得变更。", "percentage; 1,075个百分点; 1075%; 三成半; 35%");
}

#[test]
fn a_number_that_names_something_has_no_value() {
    for (old, new) in [
        ("It follows version 2.1 of the guide.", "It follows version 1.9 of the guide."),
        ("It files Form 10 each year.", "It files Form 20 each year."),
        ("It follows rule 52.204-7 in full.", "It follows rule 52.204-8 in full."),
        ("Interest runs on a 30/360 basis.", "Interest runs on a 30/365 basis."),
    ] {
        assert_eq!(read(old, new), ["none ?"], "{new}");
    }
}

#[test]
fn a_bare_dollar_is_the_one_that_the_document_declares() {
    for (declaration, value) in [
        ("All amounts are in Australian dollars.", "AUD 60"),
        ("References to “$” are to the lawful currency of Canada.", "CAD 60"),
        ("Prices are stated in SGD.", "SGD 60"),
        ("All amounts are in CAD\n30 days of notice apply.", "CAD 60"),
        ("All amounts are in [Canadian] dollars.", "CAD 60"),
        ("The Buyer may keep an account in Canadian dollars.", "USD 60"),
        ("“C$” means Canadian dollars.", "USD 60"),
        ("References to C$ are to Canadian dollars.", "USD 60"),
        ("All amounts are in US$.", "USD 60"),
        ("All amounts are in NZ$ unless otherwise stated.", "?"),
        ("All amounts are in Hong Kong dollars (HK$).", "?"),
        ("All amounts, whether or not invoiced, are in Canadian dollars.", "CAD 60"),
        ("All amounts are not in Canadian dollars.", "?"),
        ("No amounts are in Canadian dollars.", "?"),
        ("No amount is payable in US dollars.", "?"),
        ("The Buyer pays by transfer, and not in USD.", "?"),
        ("No amount is payable in Canadian dollars.", "USD 60"),
        ("The deposit is of five hundred pesos.", "?"),
        ("All fees are in US dollars. All prices are in Canadian dollars.", "?"),
    ] {
        let text = |fee: u8| format!("{declaration}\nThe fee for the work is ${fee}.");
        assert_eq!(read(&text(50), &text(60)), [format!("amount {value}")], "{declaration}");
    }
}

#[test]
fn a_blank_has_the_type_of_what_fills_it() {
    for (old, new, expected) in [
        ("$________", "$5,000", "amount USD 5000"),
        ("$[●]", "$5,000", "amount USD 5000"),
        ("[●]%", "15%", "percentage 15%"),
        ("___ days", "30 days", "duration 30 d"),
        ("March __, 2027", "March 8, 2027", "date 2027-03-08"),
        ("[insert date]", "8 March 2027", "date 2027-03-08"),
        ("TBD", "£90", "amount GBP 90"),
        ("[name of bank]", "the local savings bank", "none ?"),
    ] {
        let [old, new] =
            [old, new].map(|text| format!("The parties have agreed on {text} for this purpose."));
        assert_eq!(read(&old, &new), [expected], "{old}");
        assert_eq!(compared(&old, &new).changes()[0].signals, [Signal::Blank], "{old}");
    }
}

#[test]
fn what_only_looks_like_a_value_or_is_a_part_of_one() {
    for (old, new, wanted) in [
        (
            "It is one-eighth of one percent (0.125%).",
            "It is three-eighths of one percent (0.375%).",
            "percentage 0.375%",
        ),
        ("It is 0.5% of the sum.", "It is negative 0.25% of the sum.", "percentage -0.25%"),
        ("It is between $5 and $10 million.", "It is between $6 and $10 million.", "amount ?"),
        (
            "It is 2 years, 6 months and 10 days.",
            "It is 3 years, 6 months and 10 days.",
            "duration ?",
        ),
        ("It may weigh at most 500 pounds.", "It may weigh at most 750 pounds.", "none ?"),
        ("It is at 10 Mill Street.", "It is at 12 Mill Street.", "none ?"),
        ("It runs from 1 to 31 March 2027.", "It runs from 5 to 31 March 2027.", "none ?"),
        ("代金は100百万円とする。", "代金は1,500百万円とする。", "amount JPY 1500000000"),
        ("总价为人民币一万五元。", "总价为人民币两万五元。", "amount ?"),
        ("代金は毎月25日までに支払う。", "代金は毎月20日までに支払う。", "none ?"),
        (
            "Le client livre les biens avant 17 heures.",
            "Le client livre les biens avant 18 heures.",
            "none ?",
        ),
    ] {
        assert_eq!(read(old, new), [wanted], "{new}");
    }
}

#[test]
fn only_a_definition_of_the_dollar_itself_settles_it() {
    for (definition, wanted) in [
        ("“Other Currency” means Euro or Canadian Dollars.", "amount USD 20"),
        ("“Canadian Dollars” means the currency of Canada.", "amount USD 20"),
        ("“Dollars” means the currency of Canada.", "amount CAD 20"),
        ("A reference to $ is to New Zealand currency.", "amount NZD 20"),
    ] {
        let text = |sum: u8| format!("{definition}\nThe fee is ${sum} a day.");
        assert_eq!(read(&text(10), &text(20)), [wanted], "{definition}");
    }
}

#[test]
fn a_sign_belongs_to_the_figure_that_it_is_written_onto() {
    for (old, new, expected) in [
        ("Year 2 $1,000 net.", "Year 2 $1,200 net.", "amount USD 1200"),
        ("Year one £1,000 £250 net.", "Year one £1,000 £350 net.", "amount GBP 350"),
        ("In 2027 US$900 net.", "In 2027 US$950 net.", "amount USD 950"),
        ("Tier 2 €1,000 net.", "Tier 3 €1,000 net.", "number 3"),
        ("Soit 100 € 30 jours après.", "Soit 200 € 30 jours après.", "amount EUR 200"),
    ] {
        assert_eq!(read(old, new), [expected], "{new}");
    }
}
