//! The clause and the subject that a change is given.

use crate::compared;

/// Edits each `@` of `text` in turn, and gives the place of that change.
fn places(text: &str) -> Vec<String> {
    let comparison = compared(&text.replace('@', "red"), &text.replace('@', "blue"));
    let places = comparison.changes().iter().map(|change| {
        let quote = change.new.as_ref().unwrap();
        let names = quote.part.iter().chain(&quote.clause).chain(&change.subject);
        names.map(String::as_str).collect::<Vec<_>>().join("/")
    });
    places.collect()
}

#[test]
fn the_contents_and_the_recitals_hold_no_clauses() {
    let text = "1.\tPaint\t1\n2.\tCars\t2\n3.\tNotices\t4\n(A) The Owner has a @ van.\n(B) The Painter paints vans.\n\
                It is agreed of the @ van as follows:\n1. Paint\n1.1 The paint is @ and dry.\n2. Cars\n(a) The van is @ inside.";
    assert_eq!(places(text), ["(A)", "", "1.1", "2(a)"]);
}

#[test]
fn a_label_in_words_is_its_number() {
    let text = "PRIMERA.- Objeto. Se vende un coche @ usado.\nSEGUNDA.- Precio. Se paga en un sobre @ cerrado.\n\
                (a) con un sello @ de cera.";
    assert_eq!(places(text), ["1", "2", "2(a)"]);
    let text = "CLÁUSULA DÉCIMA – OBJETO\nVende-se um carro @ usado.\nCLÁUSULA DÉCIMA PRIMEIRA – PREÇO\nPaga-se num envelope @ fechado.";
    assert_eq!(places(text), ["10", "11"]);
}

#[test]
fn a_clause_goes_on_after_its_limbs() {
    let text = "4. Paint\n4.1 The Painter shall:\n(a) sand the van; and\n(b) paint it @ twice,\nprovided that the @ paint has come.\n\
                4.2 Drying. The van dries for a week.\n(a) Indoors. The shed is warm.\nIts door is @ all day.\n(b) Outdoors. The yard is dry.\n\
                IN WITNESS WHEREOF the parties sign in @ ink.";
    assert_eq!(places(text), ["4.1(b)", "4.1", "4.2(a)", ""]);
}

#[test]
fn a_definition_is_in_the_clause_that_holds_them_all() {
    let text = "1. Definitions\n1.1 In this deed:\n“Van” means:\n(a) a small lorry; or\n(b) a @ bus.\n“Paint” means @ enamel.\n\
                1.2 “Shed” means the @ hut.\n1.3 Headings in @ ink mean nothing.";
    assert_eq!(places(text), ["1.1(b)/Van", "1.1/Paint", "1.2/Shed", "1.3"]);
}

#[test]
fn articles_stand_over_sections_and_inner_lists_end() {
    let text = "ARTICLE I\nPAINT\nSection 1.01 Colours. The colours are these:\n1. a deep @ one; and\n2. a pale one.\n\
                Section 1.02 Brushes. They are @ too.\nARTICLE II\nVANS\nSection 2.01 Doors. (a) They are @ as well.";
    assert_eq!(places(text), ["1.01(1)", "1.02", "2.01"]);
}

#[test]
fn a_schedule_starts_again_under_its_name() {
    let text = "1. The van is clean.\n2. The van is @ outside.\nSchedule 1 – Colours\n1. The doors are @ inside.\n2. The roof is white.\n\
                SCHEDULE 2\nThe wheels are @ all over.";
    assert_eq!(places(text), ["2", "Schedule 1/1", "SCHEDULE 2"]);
}

#[test]
fn a_cell_is_named_by_its_row_and_its_column() {
    assert_eq!(places("Part | Coats | Colour\nDoor | 2 | a @ gloss"), ["Door, Colour"]);
    assert_eq!(places("Owner | Tarn Trust\nColour | a @ gloss"), ["Colour"]);
}

#[test]
fn a_schedule_cites_its_own_paragraphs_and_the_clauses_of_its_contract() {
    let text = |extra: &str, number: u8| {
        format!(
            "1. Paint. The van is painted.\n2. Drying. The van dries.\nSchedule 1\n{extra}{number}. Doors are done first.\n{}. The roof follows paragraph 1, as clause 1 says.",
            number + 1
        )
    };
    let comparison = compared(&text("", 1), &text("1. Wheels come off before all else.\n", 2));
    let [finding] = comparison.findings() else { panic!("{:?}", comparison.findings()) };
    let cited =
        &comparison.document(onediff_model::Side::New).text()[finding.places[0].span.clone()];
    assert_eq!((cited, finding.places.len()), ("paragraph 1", 1));
}

#[test]
fn a_new_filing_number_in_the_footer_is_not_substantive() {
    use onediff_model::{Builder, Formatting, NodeKind, Pair, Structure};
    let with_footer = |footer: &str| {
        let mut builder = Builder::new(Structure::Stated, Formatting::Full);
        builder.paragraph("The Keeper stores the barrels.");
        builder.story(NodeKind::Footer, None, Vec::new());
        builder.paragraph(footer);
        std::sync::Arc::new(builder.finish())
    };
    for (old, new, is_substantive) in [
        ("Lease\tACTIVE 48123456v7", "Lease\tACTIVE 48123456v8", false),
        ("Lease\tDraft of 3 March 2027", "Lease\tDraft of 14 April 2027", true),
        ("Draft - open until 3 March 2027", "Draft - open until 9 March 2027", true),
        ("Bank draft 3 March 2027", "Bank draft 9 March 2027", true),
        ("Lease\tDraft: rent £500", "Lease\tDraft: rent £600", true),
        ("Lease\tOrder 48123456", "Lease\tOrder 48123457", true),
    ] {
        let comparison =
            onediff_compare::compare(Pair::new(old, new).map(with_footer), &Default::default());
        let [change] = comparison.changes() else { panic!("{:?}", comparison.changes()) };
        assert_eq!(change.substantive, is_substantive, "{new}");
    }
}
