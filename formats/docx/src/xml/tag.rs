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
            pub const ALL: &[Tag] = &[$(Tag::$tag,)* Tag::Other];

            pub fn of(name: &[u8]) -> Tag {
                match name {
                    $($($name)|+ => Tag::$tag,)*
                    _ => Tag::Other,
                }
            }
        }
    };
}

tags! {
    Body = b"w:body" | b"w:docPartBody",
    Running = b"w:hdr" | b"w:ftr",
    Comment = b"w:comment",
    Paragraph = b"w:p",
    ParagraphProperties = b"w:pPr",
    Run = b"w:r",
    RunProperties = b"w:rPr",
    Text = b"w:t",
    DeletedText = b"w:delText",
    Instruction = b"w:instrText",
    DeletedInstruction = b"w:delInstrText",
    FieldCharacter = b"w:fldChar",
    SimpleField = b"w:fldSimple",
    Hyperlink = b"w:hyperlink",
    Tab = b"w:tab" | b"w:ptab",
    Break = b"w:br" | b"w:cr",
    NoBreakHyphen = b"w:noBreakHyphen",
    SoftHyphen = b"w:softHyphen",
    Symbol = b"w:sym",
    Ruby = b"w:ruby",
    Drawing = b"w:drawing" | b"w:pict" | b"w:object" | b"w:contentPart",
    TextBox = b"w:txbxContent",
    Alternatives = b"mc:AlternateContent",
    Fallback = b"mc:Fallback",
    NoteReference = b"w:footnoteReference" | b"w:endnoteReference",
    Note = b"w:footnote" | b"w:endnote",
    CommentReference = b"w:commentReference",
    CommentRange = b"w:commentRangeStart" | b"w:commentRangeEnd",
    BookmarkStart = b"w:bookmarkStart",
    BookmarkEnd = b"w:bookmarkEnd",
    Hint = b"w:proofErr" | b"w:lastRenderedPageBreak",
    Table = b"w:tbl",
    Row = b"w:tr",
    Cell = b"w:tc",
    TableProperties = b"w:tblPr",
    TableGrid = b"w:tblGrid",
    TableExceptions = b"w:tblPrEx",
    RowProperties = b"w:trPr",
    CellProperties = b"w:tcPr",
    Section = b"w:sectPr",
    PartReference = b"w:headerReference" | b"w:footerReference",
    Numbering = b"w:numPr",
    ListId = b"w:numId",
    StyleReference = b"w:pStyle" | b"w:rStyle" | b"w:tblStyle" | b"w:basedOn" | b"w:next"
        | b"w:link",
    Control = b"w:sdt",
    ControlContent = b"w:sdtContent",
    Wrapper = b"w:customXml" | b"w:smartTag" | b"w:dir" | b"w:bdo",
    WrapperProperties = b"w:sdtPr" | b"w:sdtEndPr" | b"w:customXmlPr" | b"w:smartTagPr",
    Chunk = b"w:altChunk",
    // These two are not Word's. They stand around the blocks that a chunk was read as.
    ChunkStart = b"w:altChunkStart",
    ChunkEnd = b"w:altChunkEnd",
    Equation = b"m:oMath" | b"m:oMathPara",
    MathRun = b"m:r",
    MathText = b"m:t",
    MathControl = b"m:ctrlPr",
    MathStructure = b"m:acc" | b"m:bar" | b"m:box" | b"m:borderBox" | b"m:d" | b"m:eqArr" | b"m:f"
        | b"m:func" | b"m:groupChr" | b"m:limLow" | b"m:limUpp" | b"m:m" | b"m:nary" | b"m:phant"
        | b"m:rad" | b"m:sPre" | b"m:sSub" | b"m:sSubSup" | b"m:sSup",
    Added = b"w:ins" | b"w:moveTo" | b"w:cellIns",
    Removed = b"w:del" | b"w:moveFrom" | b"w:cellDel",
    Change = b"w:rPrChange" | b"w:pPrChange" | b"w:sectPrChange" | b"w:tblPrChange"
        | b"w:tblPrExChange"
        | b"w:trPrChange" | b"w:tcPrChange" | b"w:tblGridChange",
    CellMerge = b"w:cellMerge",
    ControlAdded = b"w:customXmlInsRangeStart" | b"w:customXmlMoveToRangeStart",
    ControlRemoved = b"w:customXmlDelRangeStart" | b"w:customXmlMoveFromRangeStart",
    ControlRangeEnd = b"w:customXmlInsRangeEnd" | b"w:customXmlMoveToRangeEnd"
        | b"w:customXmlDelRangeEnd" | b"w:customXmlMoveFromRangeEnd",
    RevisionNote = b"w:moveFromRangeStart" | b"w:moveFromRangeEnd" | b"w:moveToRangeStart"
        | b"w:moveToRangeEnd" | b"w:numberingChange",
}

/// Which tags a part has. Most searches are for one that it lacks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tags(u128);

const _: () = assert!(Tag::ALL.len() <= u128::BITS as usize);

impl Tags {
    pub fn add(&mut self, tag: Tag) {
        self.0 |= 1 << tag as u8;
    }

    pub fn contain(self, tag: Tag) -> bool {
        self.0 >> tag as u8 & 1 == 1
    }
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
