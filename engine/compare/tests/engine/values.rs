//! Each type of value, as contracts in each language write it.

use onediff_model::{Change, Side, ValueType};

use crate::compared;

/// Each row is `type; old text; old value; new text; new value`, with `?` for a value that must
/// stay open.
pub fn check(before: &str, after: &str, table: &str) {
    let mut faults = Vec::new();
    for row in table.lines().map(str::trim).filter(|row| !row.is_empty()) {
        let cells: Vec<&str> = row.split("; ").collect();
        let sentence = |text: &str| format!("{before}{text}{after}");
        let comparison = compared(&sentence(cells[1]), &sentence(cells[3]));
        let described = |change: &Change| {
            let value =
                |side| change.quote(side).and_then(|quote| quote.value.as_deref()).unwrap_or("?");
            let kind = change.value_type.map_or("none", ValueType::name);
            [
                kind,
                change.text(Side::Old),
                value(Side::Old),
                change.text(Side::New),
                value(Side::New),
            ]
            .join("; ")
        };
        let found: Vec<String> = comparison.changes().iter().map(described).collect();
        if found != [row] {
            faults.push(format!("wanted {row}\n   got {}", found.join(" ## ")));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn english() {
    check(
        "The parties agree that the limit is ",
        " for each of the orders.",
        "amount; $1,250,000; USD 1250000; $1,520,000; USD 1520000
        amount; $1.5M; USD 1500000; $5MM; USD 5000000
        amount; US $5,000; USD 5000; 5,000 US dollars; USD 5000
        amount; USD 1 million; USD 1000000; 2 million euros; EUR 2000000
        amount; $5,000 CAD; CAD 5000; AUD$7,000; AUD 7000
        amount; Five Thousand U.S. Dollars (US$5,000.00); USD 5000; £250,000 (two hundred and fifty thousand pounds); GBP 250000
        amount; $12,000; USD 12000; $12,0000; ?
        amount; $0.05; USD 0.05; $.50; USD 0.5
        amount; ¥300,000; JPY 300000; 1 250 000 SEK; SEK 1250000
        amount; a million dollars; USD 1000000; twenty-five hundred dollars; USD 2500
        date; Jan. 1, 2027; 2027-01-01; 2027/02/28; 2027-02-28
        date; 22nd of June 2027; 2027-06-22; June the 23rd, 2027; 2027-06-23
        date; 1 May 2027; 2027-05-01; 15JUN2027; 2027-06-15
        duration; 30-day; 30 d; ninety-day; 90 d
        duration; fifteen (15) minutes; 15 min; 30 seconds; 30 s
        duration; forty five (45) working days; 45 bd; twelve (12) consecutive months; 12 mo
        duration; three (3)-year; 3 y; two and a half years; 2.5 y
        duration; one month; 1 mo; a fortnight; 2 w
        percentage; ten percent; 10%; one hundred and ten per cent. (110%); 110%
        percentage; 1½%; 1.5%; 0.5 percent; 0.5%
        amount; $2.5 million; USD 2500000; $2.5 billion; USD 2500000000
        amount; £5m; GBP 5000000; €5m; EUR 5000000
        amount; $5 MM; USD 5000000; $6 M; USD 6000000
        amount; €1.250; ?; €950; EUR 950
        amount; $5 K; USD 5000; $4,000; USD 4000
        amount; USD 1.2bn; USD 1200000000; CHF 1'200.50; CHF 1200.5
        amount; US$500; USD 500; HK$500; HKD 500
        amount; Rs. 12,50,000; INR 1250000; INR 5 crore; INR 50000000
        amount; ten thousand dollars ($10,000); USD 10000; twelve thousand five hundred dollars ($12,500); USD 12500
        amount; $100.00; USD 100; 100 euros; EUR 100
        amount; One Hundred and 50/100 Dollars; USD 100.5; fifty cents; USD 0.5
        amount; $50k; USD 50000; 75,000 GBP; GBP 75000
        amount; half a million dollars; USD 500000; one and a half million dollars; USD 1500000
        amount; EUR 1.000.000,00; EUR 1000000; 1,000 Canadian dollars; CAD 1000
        date; 1st March 2027; 2027-03-01; March 2, 2027; 2027-03-02
        date; first day of March, 2027; 2027-03-01; 31 Dec. 2027; 2027-12-31
        date; 2027-03-01; 2027-03-01; 25/03/2027; 2027-03-25
        date; 03/25/2027; 2027-03-25; 03/04/2027; ?
        date; Sept. 30th, 2027; 2027-09-30; 1-Oct-2027; 2027-10-01
        duration; thirty (30) days; 30 d; sixty (60) days; 60 d
        duration; 10 days; 10 d; 10 business days; 10 bd
        duration; ten (10) calendar days; 10 d; five (5) Business Days; 5 bd
        duration; twenty-four hours; 24 h; 2 weeks; 2 w
        duration; one hundred and eighty (180) days; 180 d; six months; 6 mo
        duration; 1.5 years; 1.5 y; 90 minutes; 90 min
        duration; 30 (thirty) days; 30 d; 30 (thirty) months; 30 mo
        percentage; five per cent; 5%; 12.5%; 12.5%
        percentage; one and one-half percent (1.5%); 1.5%; two percent (2%); 2%
        percentage; 99.9 %; 99.9%; 99.95 %; 99.95%
        percentage; 50 basis points; 0.5%; 125 bps; 1.25%
        number; 42; 42; 1,042; 1042
        number; three (3); 3; five (5); 5
        party; Northfield Supplies Ltd; Northfield Supplies Ltd; Northfield Trading LLC; Northfield Trading LLC
        reference; Section 8.4(b); 8.4(b); Section 8.4(c); 8.4(c)
        reference; Schedule 2; 2; Schedule 3; 3",
    );
}

#[test]
fn german() {
    check(
        "Die Parteien vereinbaren hierfür ",
        " als Grenze der Leistung.",
        "amount; 4.200,50 €; EUR 4200.5; 4.800,50 €; EUR 4800.5
        amount; € 1.000,-; EUR 1000; 2 Mio €; EUR 2000000
        amount; 1 250 000 EUR; EUR 1250000; 1.250.000,00 Euro; EUR 1250000
        amount; 3 Millionen US-Dollar; USD 3000000; Fr. 500.–; CHF 500
        amount; zehntausend Euro (10.000 €); EUR 10000; 750 Tsd. EUR; EUR 750000
        date; 31. Jänner 2027; 2027-01-31; 01. Okt 2027; 2027-10-01
        duration; 14-tägigen; 14 d; dreimonatigen; 3 mo
        duration; zwölf (12) Monaten; 12 mo; anderthalb Jahren; 1.5 y
        duration; fünf Arbeitstagen; 5 bd; eines Monats; 1 mo
        percentage; zehn Prozent (10 %); 10%; zweieinhalb Prozent; 2.5%
        amount; 2,5 Mio. EUR; EUR 2500000; 1,2 Mrd. Euro; EUR 1200000000
        amount; EUR 10.000,–; EUR 10000; CHF 12'500.00; CHF 12500
        amount; 50 TEUR; EUR 50000; zweihundertfünfzigtausend Euro; EUR 250000
        amount; 5.000 € (in Worten: fünftausend Euro); EUR 5000; eine Million Euro; EUR 1000000
        date; 1. März 2027; 2027-03-01; 15. Dez. 2027; 2027-12-15
        date; 01.03.2027; 2027-03-01; 2.4.2027; 2027-04-02
        duration; drei Monaten; 3 mo; sechs Monaten; 6 mo
        duration; vierzehn (14) Tagen; 14 d; 10 Werktagen; 10 bd
        duration; einundzwanzig Kalendertage; 21 d; einem Jahr; 1 y
        duration; 48 Stunden; 48 h; zwei Wochen; 2 w
        percentage; 12,5 %; 12.5%; fünf Prozent; 5%
        percentage; 3 v.H.; 3%; 0,25 %; 0.25%
        number; 1.200; 1200; 1.500; 1500
        party; Nordlicht GmbH; Nordlicht GmbH; Nordlicht AG; Nordlicht AG
        reference; § 3 Abs. 2; 3(2); § 4 Abs. 1; 4(1)
        reference; Ziffer 8.4; 8.4; Ziffer 9.4; 9.4",
    );
}

#[test]
fn french() {
    check(
        "Les parties conviennent que la limite est ",
        " pour chacune des commandes.",
        "amount; 4 200,50 €; EUR 4200.5; 14\u{202F}200 euros; EUR 14200
        amount; 2,5 millions d'euros; EUR 2500000; 3 M€; EUR 3000000
        amount; 1 000 000 $; USD 1000000; 1.500,00 EUR; EUR 1500
        amount; deux cent cinquante mille euros; EUR 250000; un milliard d’euros; EUR 1000000000
        amount; 1 500 (mille cinq cents) euros; EUR 1500; 2,5 Mds €; EUR 2500000000
        date; premier janvier 2027; 2027-01-01; 31 déc. 2027; 2027-12-31
        date; 1er avril deux mille vingt-sept; 2027-04-01; 15.06.2027; 2027-06-15
        duration; vingt et un (21) jours; 21 d; quatre-vingt-dix (90) jours; 90 d
        amount; 1,459 €; EUR 1.459; 2 €; EUR 2
        duration; une demi-heure; 0.5 h; deux heures; 2 h
        duration; soixante-douze heures; 72 h; une semaine; 1 w
        duration; cinq (5) jours ouvrables; 5 bd; deux (2) années; 2 y
        percentage; dix pour cent (10 %); 10%; 0,5 pour cent; 0.5%
        amount; quatre-vingt-dix mille euros; EUR 90000; soixante-quinze euros; EUR 75
        amount; dix mille euros (10 000 €); EUR 10000; 50 k€; EUR 50000
        date; 1er mars 2027; 2027-03-01; 15 août 2027; 2027-08-15
        date; 01/03/2027; 2027-03-01; 2 févr. 2027; 2027-02-02
        duration; trente (30) jours; 30 d; quarante-cinq (45) jours; 45 d
        duration; 10 jours ouvrés; 10 bd; 10 jours calendaires; 10 d
        duration; un an; 1 y; dix-huit mois; 18 mo
        percentage; 12,5 %; 12.5%; cinq pour cent; 5%
        number; 1 200; 1200; 1 500; 1500
        party; Lumière SAS; Lumière SAS; Lumière SARL; Lumière SARL
        reference; article 8.4; 8.4; article 9.4; 9.4
        reference; article L. 441-10; L.441-10; article L. 441-11; L.441-11",
    );
}

#[test]
fn spanish() {
    check(
        "Las partes acuerdan que el límite es ",
        " para cada uno de los pedidos.",
        "amount; 4.200,50 €; EUR 4200.5; 4.800 euros; EUR 4800
        amount; un millón de dólares; USD 1000000; 1,5 M€; EUR 1500000
        amount; US$ 1.500.000; USD 1500000; 250.000 MXN; MXN 250000
        amount; DOCE MIL EUROS (12.000,00 €); EUR 12000; 3.000 millones de euros; EUR 3000000000
        date; 1º de enero del 2027; 2027-01-01; 31 dic. 2027; 2027-12-31
        date; primero de julio de 2027; 2027-07-01; 15-08-2027; 2027-08-15
        duration; veintiún (21) días; 21 d; ciento ochenta (180) días naturales; 180 d
        duration; 48 horas; 48 h; dos semanas; 2 w
        percentage; diez por ciento; 10%; 2,5 por 100; 2.5%
        amount; 2,5 millones de euros; EUR 2500000; mil millones de euros; EUR 1000000000
        amount; quinientos mil euros (500.000 €); EUR 500000; USD 1,250,000.00; USD 1250000
        date; 1 de marzo de 2027; 2027-03-01; 1.º de abril de 2027; 2027-04-01
        date; 01/03/2027; 2027-03-01; quince de mayo de dos mil veintisiete; 2027-05-15
        duration; treinta (30) días; 30 d; cuarenta y cinco (45) días; 45 d
        duration; 10 días hábiles; 10 bd; 10 días naturales; 10 d
        duration; un año; 1 y; dieciocho meses; 18 mo
        percentage; 12,5 %; 12.5%; cinco por ciento (5%); 5%
        number; 1.200; 1200; 1.500; 1500
        party; Olivares S.L.; Olivares S.L.; Olivares S.A.; Olivares S.A.
        reference; cláusula 8.4; 8.4; cláusula novena; 9",
    );
}

#[test]
fn italian() {
    check(
        "Le parti convengono che il limite è di ",
        " per ciascuno degli ordini.",
        "amount; € 250.000; EUR 250000; 1,5 milioni di euro; EUR 1500000
        amount; duecentocinquantamila euro; EUR 250000; 4.200,50 €; EUR 4200.5
        date; 1° marzo 2027; 2027-03-01; 02/04/2027; 2027-04-02
        duration; ventotto (28) giorni; 28 d; dieci giorni lavorativi; 10 bd
        percentage; dodici per cento; 12%; 0,25%; 0.25%
        reference; articolo 8 comma 2; 8(2); articolo 9 comma 1; 9(1)",
    );
}

#[test]
fn portuguese() {
    check(
        "As partes acordam que o limite não passa de ",
        " em cada um dos pedidos.",
        "amount; R$ 10.000,00 (dez mil reais); BRL 10000; 2,5 milhões de euros; EUR 2500000
        date; 1º de março de 2027; 2027-03-01; 15/01/2028; 2028-01-15
        duration; 45 (quarenta e cinco) dias; 45 d; dez dias úteis; 10 bd
        percentage; doze vírgula cinco por cento; 12.5%; 3%; 3%
        time; 17h00; 17:00; 18h30; 18:30",
    );
}

#[test]
fn dutch() {
    check(
        "De partijen komen overeen dat de grens ",
        " voor elke order van het jaar is.",
        "amount; € 12.500,-; EUR 12500; vijfentwintigduizend euro; EUR 25000
        date; 1 maart 2027; 2027-03-01; 02-04-2027; 2027-04-02
        duration; tweeënzeventig uur; 72 h; tien (10) werkdagen; 10 bd
        percentage; anderhalf procent; 1.5%; 12,5%; 12.5%
        reference; artikel 8 lid 2; 8(2); artikel 9 lid 1; 9(1)",
    );
}

#[test]
fn korean() {
    check(
        "양 당사자는 한도를 ",
        " 정한다.",
        "amount; 1억 2천만 원으로; KRW 120000000; 오천만원으로; KRW 50000000
        amount; 500달러로; USD 500; 금 25만원으로; KRW 250000
        date; 2027년 3월 1일로; 2027-03-01; 2027년 12월 31일로; 2027-12-31
        duration; 30일로; 30 d; 10영업일로; 10 bd
        percentage; 100분의 5로; 5%; 십 퍼센트로; 10%
        time; 오후 5시로; 17:00; 오전 9시 30분으로; 09:30
        reference; 제8조 제2항으로; 8(2); 제9조로; 9",
    );
}

#[test]
fn chinese() {
    check(
        "双方同意本合同的上限为",
        "，不得变更。",
        "amount; 人民币50万元; CNY 500000; 人民币80万元; CNY 800000
        amount; RMB 500,000; CNY 500000; 500,000元; CNY 500000
        amount; 5万欧元; EUR 50000; 人民币伍拾万元整（¥500,000.00）; CNY 500000
        amount; 两百万元; CNY 2000000; 3千万港元; HKD 30000000
        amount; 一万五千元; CNY 15000; 100万日元; JPY 1000000
        date; ２０２７年３月１日; 2027-03-01; 二零二七年十月十五日; 2027-10-15
        date; 2027.3.1; 2027-03-01; 2027 年 4 月 1 日; 2027-04-01
        duration; 半年; 0.5 y; 一年半; 1.5 y
        duration; 十五（15）个工作日; 15 bd; 一百八十天; 180 d
        duration; 两周; 2 w; 十二个月; 12 mo
        percentage; 百分之十二点五; 12.5%; 百分之三十（30%）; 30%
        amount; 人民币壹佰贰拾万元整; CNY 1200000; 1.5亿元; CNY 150000000
        amount; ¥12,000; CNY 12000; 3万美元; USD 30000
        amount; 壹仟零伍元伍角; CNY 1005.5; 一万五千元; CNY 15000
        date; 2027年3月1日; 2027-03-01; 二〇二七年十二月三十一日; 2027-12-31
        duration; 三十日; 30 d; 六十（60）天; 60 d
        duration; 10个工作日; 10 bd; 三个月; 3 mo
        duration; 两年; 2 y; 24小时; 24 h
        percentage; 百分之五; 5%; １２．５％; 12.5%
        percentage; 万分之五; 0.05%; 千分之三; 0.3%
        number; 42; 42; 48; 48
        party; 北方贸易有限公司; 北方贸易有限公司; 南方贸易有限公司; 南方贸易有限公司
        reference; 第8.4条; 8.4; 第十二条; 12",
    );
}

#[test]
fn japanese() {
    check(
        "甲および乙は、本契約の上限を",
        "とすることに合意する。",
        "amount; 金100万円; JPY 1000000; 金1億2500万円; JPY 125000000
        amount; ▲500円; JPY -500; △700円; JPY -700
        amount; 3億円; JPY 300000000; 五十万円; JPY 500000
        amount; 1万2,000円; JPY 12000; 2.5万ユーロ; EUR 25000
        date; R9.3.1; 2027-03-01; 令和９年１２月３１日; 2027-12-31
        date; 2027/3/1; 2027-03-01; 二〇二七年四月一日; 2027-04-01
        date; 2027年（令和9年）3月1日; 2027-03-01; 昭和64年1月7日; 1989-01-07
        duration; 十日間; 10 d; 24時間; 24 h
        duration; 六箇月; 6 mo; 3年; 3 y
        amount; ¥1,200,000; JPY 1200000; ５００，０００円; JPY 500000
        amount; 金壱百萬円也; JPY 1000000; 5,000米ドル; USD 5000
        amount; 1,500千円; JPY 1500000; 20百万円; JPY 20000000
        date; 2027年3月1日; 2027-03-01; 令和9年4月1日; 2027-04-01
        date; 令和元年5月1日; 2019-05-01; 平成三十年十二月一日; 2018-12-01
        duration; 30日; 30 d; ３ヶ月; 3 mo
        duration; 5営業日; 5 bd; 二週間; 2 w
        duration; 1年間; 1 y; 6か月間; 6 mo
        percentage; 14.6％; 14.6%; 3パーセント; 3%
        percentage; 3割; 30%; 100分の5; 5%
        number; 42; 42; 48; 48
        party; 株式会社北山; 株式会社北山; 南川株式会社; 南川株式会社
        reference; 第8条第2項; 8(2); 第9条; 9",
    );
}

#[test]
fn arabic() {
    check(
        "اتفق الطرفان على أن الحد هو ",
        " في كل طلب من الطلبات.",
        "amount; ١٢٬٥٠٠ ريال سعودي; SAR 12500; ١٥٬٠٠٠ ريال سعودي; SAR 15000
        amount; 2.5 مليون دولار; USD 2500000; خمسون ألف درهم إماراتي; AED 50000
        amount; 100,000 ر.س; SAR 100000; مليون دولار أمريكي; USD 1000000
        amount; مائة وخمسون ألف جنيه مصري; EGP 150000; ثلاثة ملايين يورو; EUR 3000000
        date; 01/03/2027; 2027-03-01; الأول من يناير 2027; 2027-01-01
        date; 15 كانون الأول 2027; 2027-12-15; 5 أكتوبر 2027م; 2027-10-05
        duration; 30 يومًا; 30 d; ستة (6) أشهر; 6 mo
        duration; خمسة عشر يوماً; 15 d; ثلاث سنوات; 3 y
        duration; (30) ثلاثين يوماً; 30 d; ٤٨ ساعة; 48 h
        percentage; %5; 5%; عشرة في المائة (10%); 10%
        amount; 500 دينار كويتي; KWD 500; 500 دينار; ?
        date; 1 مارس 2027; 2027-03-01; ١٥ نيسان ٢٠٢٧; 2027-04-15
        date; ٢٠٢٧/٠٣/٠١; 2027-03-01; 1 رمضان 1448; ?
        duration; ثلاثين (30) يوماً; 30 d; ستين (60) يوماً; 60 d
        duration; خمسة أيام عمل; 5 bd; شهرين; 2 mo
        duration; سنة واحدة; 1 y; خمسة وأربعين يوماً; 45 d
        percentage; ١٢٫٥٪; 12.5%; خمسة بالمائة; 5%
        number; ٤٢; 42; ٤٨; 48
        party; شركة النور للتجارة; شركة النور للتجارة; شركة الفجر للتجارة; شركة الفجر للتجارة
        reference; المادة 8; 8; المادة التاسعة; 9",
    );
}

#[test]
fn a_defined_term_and_a_label_are_typed_in_every_language() {
    for (text, old, new) in [
        ("1. “@” means the items ordered.\n2. The @ are delivered.", "Goods", "Products"),
        (
            "1. „@“ bezeichnet die bestellten Sachen.\n2. Die @ werden geliefert.",
            "Waren",
            "Produkte",
        ),
        ("1. « @ » désigne les biens commandés.\n2. Les @ sont livrés.", "Biens", "Produits"),
        ("1. «@» significa los bienes pedidos.\n2. Los @ se entregan.", "Bienes", "Productos"),
        ("1. “@”是指订购的物品。\n2. 卖方交付@。", "货物", "产品"),
        ("1. 「@」とは、注文された物をいう。\n2. 売主は@を引き渡す。", "本商品", "本製品"),
        ("1. \"@\" تعني الأشياء المطلوبة.\n2. يسلم البائع @ في الموعد.", "البضائع", "المنتجات"),
    ] {
        let comparison =
            compared(&text.replace('@', old), &text.replace('@', new).replace("2. ", "3. "));
        let typed = |change: &Change| {
            (change.value_type.unwrap(), change.new.clone().unwrap().value.unwrap())
        };
        let found: Vec<_> = comparison.changes().iter().map(typed).collect();
        let term = (ValueType::Term, new.to_owned());
        assert_eq!(found, [term.clone(), (ValueType::Numbering, "3".to_owned()), term], "{text}");
        assert!(
            comparison.groups().iter().any(|group| group.title == format!("“{old}” → “{new}”")),
            "{text}"
        );
    }
}

#[test]
fn a_mark_before_three_digits_is_read_only_in_a_language_that_is_sure() {
    let open = "amount; € 250.000; ?; € 350.000; ?";
    check("Priset för hela leveransen är ", " och ska betalas i förskott.", open);
    check("Cena za celou dodávku činí ", " bez daně.", open);
    check(
        "Der Kunde zahlt für die Lieferung und den Einbau ",
        " an den Lieferanten.",
        "amount; € 250.000; EUR 250000; € 350.000; EUR 350000",
    );
    check(
        "Priset för hela leveransen är ",
        " i förskott.",
        "amount; € 1.250.000; EUR 1250000; € 99,50; EUR 99.5",
    );
}

#[test]
fn the_words_after_a_bare_dollar_may_say_which_it_is() {
    check("The price is ", " (CAD) in all.", "amount; $500; CAD 500; $700; CAD 700");
    check("The price is ", " Canadian in all.", "amount; $500; ?; $700; ?");
    check("The price is ", " (Net) in all.", "amount; $500; USD 500; $700; USD 700");
    check("The price is ", " (CAD 680) in all.", "amount; $500; USD 500; $700; USD 700");
    check("It pays for each ", " B Share in all.", "amount; $5; USD 5; $7; USD 7");
    check("Parking is ", " M-F in all.", "amount; $5; USD 5; $7; USD 7");
}

#[test]
fn a_value_whose_basis_changed_says_so() {
    for (old, new, has_other_basis) in [
        ("The rent is $1,000/month here.", "The rent is $9,000/year here.", true),
        ("The monthly rent is $1,000 here.", "The annual rent is $9,000 here.", true),
        ("It bears SOFR plus 0.5% here.", "It bears SOFR minus 1% here.", true),
        ("It is due by 5:00 p.m. EST here.", "It is due by 4:00 p.m. PST here.", true),
        ("It costs $100 per user here.", "It costs $900 per site here.", true),
        ("The rent is $1,000 here.", "The rent is $900 per month here.", true),
        ("It answers within 8 business hours.", "It answers within 12 hours.", true),
        ("It has 6000 square feet here.", "It has 600 square metres here.", true),
        ("Rent | $1,000 | per month", "Rent | $9,000 | per year", true),
        ("Hosting | $100 | per user", "Hosting | $900 | per site", true),
        ("It costs $100/user here.", "It costs $900/site here.", true),
        ("It costs $100 per user here.", "It costs $900 for each user here.", false),
        ("The rent is $1,000 per annum.", "The rent is $9,000 a year.", false),
        ("The rent is $1,000 per month.", "The rent is $9,000 a month.", false),
        (
            "It is due within 30 days of the order.",
            "It is due within 45 days from the order.",
            false,
        ),
        ("The rent is $1,000 for the shop.", "The rent is $9,000 for the yard.", false),
    ] {
        let comparison = compared(old, new);
        let value = comparison.changes().iter().find(|own| own.value_type.is_some()).unwrap();
        assert_eq!(value.detail.is_some(), has_other_basis, "{new}");
    }
}
