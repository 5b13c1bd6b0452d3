//! The element names that the crate tells apart, under their usual prefixes.

macro_rules! tags {
    ($($tag:ident = $($name:literal)|+,)*) => {
        /// An element's name, or the family of names that are all treated alike.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Tag {
            $($tag,)*
            Other,
        }

        impl Tag {
            pub fn of(name: &str) -> Tag {
                match name {
                    $($($name)|+ => Tag::$tag,)*
                    _ => Tag::Other,
                }
            }
        }
    };
}

tags! {
    Body = "w:body" | "w:docPartBody",
    Running = "w:hdr" | "w:ftr",
    Comment = "w:comment",
    Paragraph = "w:p",
    ParagraphProperties = "w:pPr",
    Run = "w:r",
    RunProperties = "w:rPr",
    Text = "w:t",
    DeletedText = "w:delText",
    Instruction = "w:instrText",
    DeletedInstruction = "w:delInstrText",
    FieldCharacter = "w:fldChar",
    SimpleField = "w:fldSimple",
    Hyperlink = "w:hyperlink",
    Tab = "w:tab" | "w:ptab",
    Break = "w:br" | "w:cr",
    NoBreakHyphen = "w:noBreakHyphen",
    SoftHyphen = "w:softHyphen",
    Symbol = "w:sym",
    Ruby = "w:ruby",
    Drawing = "w:drawing" | "w:pict" | "w:object" | "w:contentPart",
    TextBox = "w:txbxContent",
    Alternatives = "mc:AlternateContent",
    Fallback = "mc:Fallback",
    NoteReference = "w:footnoteReference" | "w:endnoteReference",
    Note = "w:footnote" | "w:endnote",
    CommentReference = "w:commentReference",
    CommentRange = "w:commentRangeStart" | "w:commentRangeEnd",
    BookmarkStart = "w:bookmarkStart",
    BookmarkEnd = "w:bookmarkEnd",
    Hint = "w:proofErr" | "w:lastRenderedPageBreak",
    Table = "w:tbl",
    Row = "w:tr",
    Cell = "w:tc",
    TableProperties = "w:tblPr",
    TableGrid = "w:tblGrid",
    TableExceptions = "w:tblPrEx",
    RowProperties = "w:trPr",
    CellProperties = "w:tcPr",
    Section = "w:sectPr",
    PartReference = "w:headerReference" | "w:footerReference",
    Numbering = "w:numPr",
    ListId = "w:numId",
    StyleReference = "w:pStyle" | "w:rStyle" | "w:tblStyle" | "w:basedOn" | "w:next" | "w:link",
    Control = "w:sdt",
    ControlContent = "w:sdtContent",
    Wrapper = "w:customXml" | "w:smartTag" | "w:dir" | "w:bdo",
    WrapperProperties = "w:sdtPr" | "w:sdtEndPr" | "w:customXmlPr" | "w:smartTagPr",
    Chunk = "w:altChunk",
    // These two are not Word's. They stand around the blocks that a chunk was read as.
    ChunkStart = "w:altChunkStart",
    ChunkEnd = "w:altChunkEnd",
    Equation = "m:oMath" | "m:oMathPara",
    MathRun = "m:r",
    MathText = "m:t",
    MathControl = "m:ctrlPr",
    MathStructure = "m:acc" | "m:bar" | "m:box" | "m:borderBox" | "m:d" | "m:eqArr" | "m:f"
        | "m:func" | "m:groupChr" | "m:limLow" | "m:limUpp" | "m:m" | "m:nary" | "m:phant"
        | "m:rad" | "m:sPre" | "m:sSub" | "m:sSubSup" | "m:sSup",
    Added = "w:ins" | "w:moveTo" | "w:cellIns",
    Removed = "w:del" | "w:moveFrom" | "w:cellDel",
    Change = "w:rPrChange" | "w:pPrChange" | "w:sectPrChange" | "w:tblPrChange" | "w:tblPrExChange"
        | "w:trPrChange" | "w:tcPrChange" | "w:tblGridChange",
    CellMerge = "w:cellMerge",
    ControlAdded = "w:customXmlInsRangeStart" | "w:customXmlMoveToRangeStart",
    ControlRemoved = "w:customXmlDelRangeStart" | "w:customXmlMoveFromRangeStart",
    ControlRangeEnd = "w:customXmlInsRangeEnd" | "w:customXmlMoveToRangeEnd"
        | "w:customXmlDelRangeEnd" | "w:customXmlMoveFromRangeEnd",
    RevisionNote = "w:moveFromRangeStart" | "w:moveFromRangeEnd" | "w:moveToRangeStart"
        | "w:moveToRangeEnd" | "w:numberingChange",
}

impl Tag {
    /// Whether the element exists only to record a tracked change.
    pub fn is_revision(self) -> bool {
        matches!(
            self,
            Tag::Added
                | Tag::Removed
                | Tag::Change
                | Tag::CellMerge
                | Tag::ControlAdded
                | Tag::ControlRemoved
                | Tag::ControlRangeEnd
                | Tag::RevisionNote
        )
    }

    /// Whether a `w:pPrChange` or `w:sectPrChange` leaves this child out, so that it stays as it is
    /// either way.
    pub fn is_outside_change_record(self) -> bool {
        matches!(self, Tag::RunProperties | Tag::Section | Tag::PartReference)
    }

    /// Whether the element describes its parent and is no content of it.
    pub fn is_properties(self) -> bool {
        matches!(
            self,
            Tag::ParagraphProperties
                | Tag::RunProperties
                | Tag::TableProperties
                | Tag::TableGrid
                | Tag::TableExceptions
                | Tag::RowProperties
                | Tag::CellProperties
                | Tag::Section
                | Tag::WrapperProperties
        )
    }
}
