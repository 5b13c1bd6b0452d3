#!/usr/bin/env python3
"""Makes the sample contracts in examples/ from contract.txt. The PDFs need LibreOffice."""

import itertools
import re
import subprocess
import tempfile
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

SOURCE = Path(__file__).resolve().parent
SCHEMAS = "http://schemas.openxmlformats.org"
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
PARTS = ["styles", "numbering", "footnotes", "header", "footer"]
STYLES = {"title": "Title", "text": "Normal", "h": "Heading1", "1": "Clause", "2": "Subclause"}


def lines(version: str) -> list[tuple[str, str]]:
    """The style and text of each line of one version."""
    found = []
    for line in (SOURCE / "contract.txt").read_text(encoding="utf-8").splitlines():
        line = line.removeprefix(f"{version}: ")
        if not line.startswith((";", "old: ", "new: ")):
            style, _, text = line.partition(" ")
            found.append((style, re.sub(r"\{(.*?)\|(.*?)\}", r"\1" if version == "old" else r"\2", text)))
    return found


def run(content: str, properties: str = "") -> str:
    return f"<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>"


def paragraph(style: str, content: str) -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{content}</w:p>'


def runs(text: str, notes: list[str]) -> str:
    """Marks up a line, and adds its footnotes to `notes`."""
    raised = '<w:vertAlign w:val="superscript"/>'
    markup = ""
    for part in filter(None, re.split(r"(\*\*.*?\*\*|\^\[.*?\])", text)):
        if part.startswith("^["):
            number = len(notes) + 1
            note = paragraph("Small", run("<w:footnoteRef/>", raised) + runs(" " + part[2:-1], []))
            notes.append(f'<w:footnote w:id="{number}">{note}</w:footnote>')
            markup += run(f'<w:footnoteReference w:id="{number}"/>', raised)
        else:
            words = f'<w:t xml:space="preserve">{escape(part.strip("*"))}</w:t>'
            markup += run(words, "<w:b/>" if part.startswith("**") else "")
    return markup


def table(rows: list[tuple[str, str]]) -> str:
    columns = rows[0][1].count("|") + 1
    sides = ("top", "left", "bottom", "right", "insideH", "insideV")
    borders = "".join(f'<w:{side} w:val="single" w:sz="4" w:color="808080"/>' for side in sides)
    markup = f'<w:tblPr><w:tblW w:w="8280" w:type="dxa"/><w:tblInd w:w="720" w:type="dxa"/><w:tblBorders>{borders}'
    markup += (
        "</w:tblBorders></w:tblPr><w:tblGrid>" + f'<w:gridCol w:w="{8280 // columns}"/>' * columns + "</w:tblGrid>"
    )
    for style, text in rows:
        cells = (runs(f"**{cell}**" if style == "head" else cell, []) for cell in text.split(" | "))
        markup += "<w:tr>" + "".join(f"<w:tc>{paragraph('Cell', cell)}</w:tc>" for cell in cells) + "</w:tr>"
    return f"<w:tbl>{markup}</w:tbl>" + paragraph("Small", "")


def styles() -> str:
    def numbered(level: int) -> str:
        return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>'

    heading = f'<w:keepNext/>{numbered(0)}<w:spacing w:before="320"/><w:outlineLvl w:val="0"/>'
    definitions = [
        ("Normal", "Normal", "", ""),
        ("Title", "Title", '<w:spacing w:after="360"/><w:jc w:val="center"/>', '<w:b/><w:sz w:val="36"/>'),
        ("Heading1", "heading 1", heading, '<w:b/><w:sz w:val="26"/>'),
        ("Clause", "Clause", numbered(1), ""),
        ("Subclause", "Subclause", numbered(2), ""),
        ("Cell", "Cell", '<w:spacing w:before="60" w:after="60"/><w:ind w:left="80"/>', ""),
        ("Small", "Small", '<w:spacing w:after="0"/>', '<w:sz w:val="18"/>'),
    ]
    font = '<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman"/><w:sz w:val="24"/>'
    spacing = '<w:spacing w:after="160" w:line="276" w:lineRule="auto"/>'
    defaults = (
        f"<w:rPrDefault><w:rPr>{font}</w:rPr></w:rPrDefault><w:pPrDefault><w:pPr>{spacing}</w:pPr></w:pPrDefault>"
    )
    return f"<w:docDefaults>{defaults}</w:docDefaults>" + "".join(
        f'<w:style w:type="paragraph" w:styleId="{key}"><w:name w:val="{name}"/>'
        f"<w:pPr>{block}</w:pPr><w:rPr>{look}</w:rPr></w:style>"
        for key, name, block, look in definitions
    )


def numbering() -> str:
    levels = [("decimal", "Heading1", "%1.", 720), ("decimal", "Clause", "%1.%2", 720)]
    levels += [("lowerLetter", "Subclause", "(%3)", 1440)]
    markup = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:pStyle w:val="{style}"/>'
        f'<w:lvlText w:val="{text}"/><w:pPr><w:ind w:left="{left}" w:hanging="720"/></w:pPr></w:lvl>'
        for level, (form, style, text, left) in enumerate(levels)
    )
    instance = '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    return f'<w:abstractNum w:abstractNumId="0">{markup}</w:abstractNum>{instance}'


def package(version: str) -> dict[str, str]:
    def part(root: str, content: str) -> str:
        return f'<w:{root} xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{RELATIONS}">{content}</w:{root}>'

    def related(targets: dict[str, str]) -> str:
        links = (f'<Relationship Id="{k}" Type="{RELATIONS}/{k}" Target="{v}.xml"/>' for k, v in targets.items())
        return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{"".join(links)}</Relationships>'

    notes: list[str] = []
    body = ""
    for is_table, group in itertools.groupby(lines(version), lambda line: line[0] in ("head", "row")):
        part_lines = list(group)
        body += table(part_lines) if is_table else "".join(paragraph(STYLES[s], runs(t, notes)) for s, t in part_lines)
    body += (
        '<w:sectPr><w:headerReference w:type="default" r:id="header"/>'
        '<w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="11906" w:h="16838"/>'
        '<w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720" w:gutter="0"/>'
        "</w:sectPr>"
    )
    page = runs("Page ", []) + f'<w:fldSimple w:instr="PAGE">{runs("1", [])}</w:fldSimple>'
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    types = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    for name, kind in [("document", "document.main"), *zip(PARTS, PARTS, strict=True)]:
        types += f'<Override PartName="/word/{name}.xml" ContentType="{main}.{kind}+xml"/>'
    return {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">{types}</Types>',
        "_rels/.rels": related({"officeDocument": "word/document"}),
        "word/_rels/document.xml.rels": related({name: name for name in PARTS}),
        "word/document.xml": part("document", f"<w:body>{body}</w:body>"),
        "word/styles.xml": part("styles", styles()),
        "word/numbering.xml": part("numbering", numbering()),
        "word/footnotes.xml": part("footnotes", "".join(notes)),
        "word/header.xml": part("hdr", paragraph("Small", runs("Supply Agreement – Confidential", []))),
        "word/footer.xml": part("ftr", paragraph("Small", page)),
    }


def main() -> None:
    for version in ("old", "new"):
        path = SOURCE.parent / f"{version}.docx"
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in package(version).items():
                declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
                archive.writestr(zipfile.ZipInfo(name), declaration + content, zipfile.ZIP_DEFLATED)
        with tempfile.TemporaryDirectory() as profile:
            office = ["soffice", f"-env:UserInstallation={Path(profile).as_uri()}", "--headless"]
            subprocess.run([*office, "--convert-to", "pdf", "--outdir", str(path.parent), str(path)], check=True)


if __name__ == "__main__":
    main()
