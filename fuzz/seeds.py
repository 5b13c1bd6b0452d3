#!/usr/bin/env python3
"""Writes the first inputs of each fuzz target, and its dictionary, into fuzz/corpus. Needs a release build."""

import re
import struct
import subprocess
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT / "fuzz/corpus"
CONTRACTS = [
    (
        (
            '1. Terms\n\n1.1 "Goods" means parts sold by Acme Ltd.\n\n1.2 Pay $1,250.50 in thirty (30) days, see Section 2.1.'
            "\n\n2. End\n\n2.1 The Goods shall arrive by 1st March 2027, with five per cent more."
        ),
        (
            '1. Terms\n\n1.1 "Products" means parts sold by Apex GmbH.\n\n2. New\n\n3. End\n\n3.1 The Products may not '
            "arrive by 2027-04-02, with 6% more.\n\n(a) Pay EUR 2.5 million in sixty (61) business days, see Sections 2.1 "
            "and 3."
        ),
    ),
    ("§ 1 Zahlung von 4.200,50 € in drei Monaten, bis 1. März 2027.", "§ 2 Zahlung von 3 Mio. EUR in zwei Wochen."),
    ("Article 2 : le 1er mars 2027, quatre-vingt-dix jours.", "Cláusula 3: el 2 de mayo de 2028, treinta y un días."),
    ("第8.4条 人民币伍拾万元，2027年3月1日，百分之五。", "第九条 令和9年3月1日に金３億５千万円、三十営業日。"),
    ("المادة ٥: يدفع ١٬٢٥٠ دولار خلال ثلاثين يوماً.", "المادة ٦: لا يدفع خمسة آلاف ريال في ١ مارس ٢٠٢٧."),
]
MARKUP = [
    (
        '<w:p><w:ins w:id="1" w:author="A"><w:r><w:t>put in</w:t></w:r></w:ins><w:del w:id="2" w:author="A"><w:r>'
        '<w:delText>out</w:delText></w:r></w:del><w:r><w:footnoteReference w:id="1"/><w:tab/><w:br/></w:r></w:p>'
    ),
    (
        '<w:p><w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>REF a</w:instrText></w:r><w:r>'
        '<w:fldChar w:fldCharType="separate"/></w:r><w:r><w:t>4.2</w:t></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r></w:p>'
    ),
    (
        '<w:tbl><w:tblGrid><w:gridCol/><w:gridCol/></w:tblGrid><w:tr><w:tc><w:tcPr><w:gridSpan w:val="2"/><w:vMerge/>'
        "</w:tcPr><w:p><w:r><w:t>cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl><w:p/>"
    ),
    (
        '<w:sdt><w:sdtContent><w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr><w:sectPr/></w:pPr>'
        '<w:bookmarkStart w:id="0" w:name="a"/><w:hyperlink w:anchor="a"><w:r><w:rPr><w:b/></w:rPr><w:t>link</w:t></w:r>'
        '</w:hyperlink><w:bookmarkEnd w:id="0"/></w:p></w:sdtContent></w:sdt>'
    ),
]
SHARED_PARTS = [
    '<w:style w:type="paragraph" w:styleId="A"><w:basedOn w:val="B"/><w:rPr><w:caps/></w:rPr></w:style>',
    (
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="lowerRoman"/>'
        '<w:lvlText w:val="%1."/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    ),
    '<w:footnote w:id="1"><w:p><w:r><w:t>note</w:t></w:r></w:p></w:footnote>',
]
DRAWING = (
    "q 1 0 0 1 0 -90 cm /X Do Q 72 400 200 20 re S 172 400 m 172 420 l S BT /G 9 Tf 80 405 Td [(A)-300(B)] TJ "
    "100 0 Td 2 Ts 1 Tc 0 Tr <4142> Tj ET /Span <</ActualText (fi)>> BDC BT /F 8 Tf 290 40 Td (Page 1) Tj ET EMC "
    "q 20 0 0 20 9 9 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q 0 0 99 99 re W n"
)
FORM = "BT /F 40 Tf .7 .7 -.7 .7 99 300 Tm (DRAFT) Tj ET"
MAP = "1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <41> <5A> <0627> endbfrange"


SHEET = (
    '<worksheet><cols><col min="3" max="3" hidden="1" width="9"/></cols><sheetData><row r="1" ht="9"><c r="A1" t="s">'
    '<v>0</v></c><c s="1"><f t="shared" si="0">SUM(A$1:B2)*Fees!C3</f><v>1250.5</v></c><c s="2"><v>46447</v></c></row>'
    '<row><c t="inlineStr"><is><t>a_x000D_</t></is></c><c><f t="shared" si="0"/></c><c t="b"><v>1</v></c></row>'
    '</sheetData><mergeCells><mergeCell ref="A1:B2"/></mergeCells><conditionalFormatting sqref="A1"><cfRule dxfId="0">'
    "<formula>A1</formula></cfRule></conditionalFormatting><headerFooter><oddFooter>&amp;L&amp;P</oddFooter>"
    "</headerFooter></worksheet>"
)
SHEET_STYLES = (
    '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[&gt;9]$#,##0.00_);[Red](0%);# ?/?;@"/><numFmt '
    'numFmtId="165" formatCode="d mmm yy [h]:mm"/></numFmts><fonts><font><b/><color theme="0" tint="0.5"/></font>'
    '<font/></fonts><fills><fill><patternFill patternType="solid"><fgColor indexed="5"/></patternFill></fill></fills>'
    '<cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="165" fontId="1"/></cellXfs><dxfs><dxf><font><strike/></font></dxf>'
    "</dxfs></styleSheet>"
)
OPEN_SHEET = (
    '<a><automatic-styles><style name="s"><p font-size="9pt" color="#ffffff"/><map apply-style-name="s"/></style>'
    '</automatic-styles><body><spreadsheet><table name="A"><table-column number-columns-repeated="2"/><table-row '
    'number-rows-repeated="2"><table-cell value="1.5" formula="of:=SUM([$A.B1:.B2];&quot;x&quot;)" style-name="s" '
    'number-columns-spanned="2"><p>1.50<s c="2"/></p><annotation><p>x</p></annotation></table-cell><table-cell '
    'date-value="2027-03-01"/></table-row></table></spreadsheet></body></a>'
)
# The kind and the 16-bit numbers of each record of a small `.xls` file.
RECORDS = [
    (0x809, [0x600, 5, 0, 0, 0, 0, 0, 0]),
    (0x31, [200, 8, 9, 700, 0, 0, 0, 1, 65]),
    (0xE0, [0, 14, 0, 0, 0, 0, 0, 0, 0, 0]),
    (0x85, [108, 0, 0, 2, 0x4241]),
    (0xFC, [1, 0, 1, 0, 1, 0x0108, 0x4100, 0, 0, 0]),
    (0x0A, []),
    (0x809, [0x600, 0x10, 0, 0, 0, 0, 0, 0]),
    (0x208, [0, 0, 2, 255, 0, 0, 0x20, 0]),
    (0x203, [1, 1, 0, 0, 0, 0, 0x4079]),
    (0xFD, [1, 0, 0, 0, 0]),
    (0x06, [2, 0, 0, 0, 0, 0, 0x4079, 0, 0, 0, 5, 0x0124, 0, 0]),
    (0xE5, [1, 0, 1, 0, 1]),
    (0x0A, []),
]
PAGES = [
    (
        "<style>@media screen{.a{display:none}} p:after{content:attr(x) 'b'}</style><nav>N</nav><h1>T</h1><ol start=3 "
        "type=i reversed><li value=9>A<a href='#_ftn1'>1</a></ol><table><tr><td rowspan=2 colspan=2>B<td class=a>C"
        "</table><div id=n><a name=_ftn1 href='#r'>1</a>D</div><select><option>E</select><pre>F\nG</pre><img src=x>"
    ),
    "# T\n\n1. A **b** <Buyer>[^a]\n\n|a|b|\n|-|-|\n|1|2|\n\n[^a]: C\n",
    (
        "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=c\n\n--c\nContent-Transfer-Encoding: "
        "quoted-printable\n\n> A=E2=80=99\n> >5%\n--c\nContent-Type: image/png\nContent-ID: <a>\n\nx\n--c--\n"
    ),
]


def seed(target: str, *parts: str | bytes) -> None:
    folder = CORPUS / target
    content = b"\xff".join(part.encode() if isinstance(part, str) else part for part in parts)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"seed-{len(list(folder.glob('seed-*')))}").write_bytes(content)
    words = sorted(set(re.findall(rb"</?w:\w+/?>?|[\w\x80-\xfe]{2,24}", content)))
    with folder.with_suffix(".dict").open("a") as dictionary:
        dictionary.writelines('"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n' for word in words)


def onediff(*arguments: object) -> str:
    command = [str(ROOT / "target/release/onediff"), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False).stdout


def page(text: str) -> str:
    lines = (line for block in text.split("\n") for line in re.findall(r".{1,40}(?: |$)", block) or [""])
    return "BT /F 11 Tf 14 TL 72 760 Td " + " ".join(f"({line}) '" for line in lines) + f" ET {DRAWING}"


def seed_readers() -> None:
    seed("workbooks", SHEET, SHEET_STYLES, "<sst><si><r><rPr><i/></rPr><t>Fee</t></r></si></sst>")
    seed("workbooks", OPEN_SHEET)
    seed("workbooks", b"".join(struct.pack(f"<{len(own) + 2}H", kind, 2 * len(own), *own) for kind, own in RECORDS))
    for text in PAGES:
        seed("pages", text)


def main() -> None:
    seed_readers()
    with tempfile.TemporaryDirectory() as name:
        old, new, stored = (Path(name, file) for file in ("old", "new", "list.json"))
        for texts in CONTRACTS:
            old.write_text(texts[0], encoding="utf-8")
            new.write_text(texts[1], encoding="utf-8")
            onediff("compare", old, new, "--out", stored)
            seed("values", *texts)
            seed("patches", onediff("diff", "-u", old, new), *texts)
            seed("change_list", stored.read_text(encoding="utf-8"))
    seed("patches", "@@ -1,9 +1,9 @@\n Pay \n-3\n+%C3%A9\n 0 da\n", "Pay 30 days", "Now pay 60 days")
    for target in ("pdf", "pdf_reader"):
        seed(target, *map(page, CONTRACTS[0]), FORM, MAP)
    for markup in MARKUP:
        seed("docx", "".join(MARKUP), markup, *SHARED_PARTS)
    bodies = (zipfile.ZipFile(ROOT / f"examples/{side}.docx").read("word/document.xml") for side in ("old", "new"))
    for paragraphs in list(zip(*(re.findall(r"<w:p[ >].*?</w:p>", body.decode()) for body in bodies), strict=False))[
        ::9
    ]:
        seed("docx", *paragraphs, *SHARED_PARTS)


if __name__ == "__main__":
    main()
