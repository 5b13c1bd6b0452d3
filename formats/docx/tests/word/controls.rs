//! A content control's store and state follow its text through Accept All and Reject All.

use onediff_model::{Pair, Side, WarningKind};

use crate::inspect::Opened;
use crate::markup::{Docx, block, bound, control_with, docx, run, tracked};
use crate::{hosted_by, redline_with, resolve};

fn sentence(control: &str) -> String {
    block("", &[&run("The agreed term is "), control, &run(" for each order.")].concat())
}

/// The redline with either host, resolved to each side.
fn resolutions(old: &[u8], new: &[u8]) -> Vec<(Side, Opened)> {
    let mut resolved = Vec::new();
    for host in Side::BOTH {
        let (bytes, warnings) = redline_with(Pair::new(old, new), &hosted_by(host));
        assert!(
            warnings.iter().all(|warning| warning.kind() == Some(WarningKind::DocxUnbound)),
            "{warnings:?}"
        );
        Opened::new(&bytes).assert_sound();
        resolved.extend(Side::BOTH.map(|side| (side, Opened::new(&resolve(&bytes, side)))));
    }
    resolved
}

#[test]
fn only_a_control_whose_text_changed_is_cut_off_from_its_store() {
    let file = |price: &str| {
        let store = format!("<deal><price>{price}</price><buyer>Northwind</buyer></deal>");
        let body = sentence(&bound("/deal[1]/price[1]", price))
            + &sentence(&bound("/deal[1]/buyer[1]", "Northwind"));
        Docx::default().with_store(&store).body(&body)
    };
    for (side, resolved) in resolutions(&file("100"), &file("900")) {
        let paths: Vec<_> =
            resolved.all("w:dataBinding").iter().map(|own| own.get("w:xpath")).collect();
        assert_eq!(paths, ["/deal[1]/buyer[1]"]);
        assert_eq!(resolved.marked("w:sdt")[0], Pair::new("100", "900")[side]);
    }
}

#[test]
fn rejecting_an_edit_in_a_bound_control_puts_the_old_value_back_in_the_store() {
    let edit = tracked("del", 1, &run("100")) + &tracked("ins", 2, &run("900"));
    let control = bound("/deal[1]/price[1]", "900").replace(&run("900"), &edit);
    let file =
        Docx::default().with_store("<deal><price>900</price></deal>").body(&sentence(&control));
    for (side, price) in [(Side::Old, "100"), (Side::New, "900")] {
        let resolved = Opened::new(&resolve(&file, side));
        assert!(
            resolved
                .text_of("customXml/item1.xml")
                .ends_with(&format!("<deal><price>{price}</price></deal>"))
        );
    }
}

#[test]
fn a_tick_a_prompt_and_a_date_come_back_with_their_text() {
    let check_box = |value: u8, text: &str| {
        control_with(
            &format!(r#"<w14:checkbox><w14:checked w14:val="{value}"/></w14:checkbox>"#),
            &run(text),
        )
    };
    let date =
        |day: &str| control_with(&format!(r#"<w:date w:fullDate="{day}T00:00:00Z"/>"#), &run(day));
    let prompt = control_with("<w:showingPlcHdr/><w:text/>", &run("Click to enter"));
    let state = |file: &Opened| {
        let values = |name: &str, attribute: &str| -> Vec<String> {
            file.all(name).iter().map(|own| own.get(attribute).to_owned()).collect()
        };
        let has_prompt = !file.all("w:showingPlcHdr").is_empty();
        (
            values("w14:checked", "w14:val"),
            values("w:date", "w:fullDate"),
            has_prompt,
            file.marked("w:sdt"),
        )
    };
    for (old, new) in [
        (check_box(0, "☐"), check_box(1, "☒")),
        (date("2027-03-01"), date("2027-04-01")),
        (control_with("<w:text/>", &run("Net cash")), prompt),
    ] {
        let files = Pair::new(old, new).map(|control| docx(&sentence(&control)));
        for (side, resolved) in resolutions(&files.old, &files.new) {
            assert_eq!(state(&resolved), state(&Opened::new(&files[side])));
        }
    }
}
