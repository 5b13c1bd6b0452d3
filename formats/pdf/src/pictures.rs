//! Makes a PDF of a file of pictures, so that it can be marked.

use std::sync::Arc;

use lopdf::xref::XrefType;
use lopdf::{Document, Object, ObjectId, Stream, dictionary};
use onediff_model::{Limits, Monitor};
use onediff_pages::{PicturePage, Pictures};

use crate::{Error, Source, read_scanned};

impl Source {
    /// A PDF with a page for each picture, on which the text stands where it does in `pictures`.
    pub fn of_pictures(pictures: &Pictures, limits: &Limits) -> Result<Source, Error> {
        let bytes = Arc::new(write(&pictures.pages)?);
        Ok(read_scanned(bytes, None, limits, &pictures.scans, &Monitor::default())?.1)
    }
}

fn write(pages: &[PicturePage]) -> Result<Vec<u8>, Error> {
    let mut document = Document::with_version("1.7");
    document.reference_table.cross_reference_type = XrefType::CrossReferenceTable;
    let tree = document.new_object_id();
    let kids: Vec<Object> =
        pages.iter().map(|page| add_page(&mut document, tree, page).into()).collect();
    document.set_object(
        tree,
        dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids },
    );
    let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    document.trailer.set("Root", catalog);
    let mut pdf = Vec::new();
    document.save_to(&mut pdf).map_err(Error::unwritable)?;
    Ok(pdf)
}

fn add_page(document: &mut Document, tree: ObjectId, page: &PicturePage) -> ObjectId {
    let PicturePage { picture, width, height } = page;
    let entries = dictionary! {
        "Subtype" => "Image",
        "Width" => picture.width as i64,
        "Height" => picture.height as i64,
        "ColorSpace" => "DeviceGray",
        "BitsPerComponent" => 8,
        "Filter" => "FlateDecode",
    };
    let image = document.add_object(Stream::new(entries, picture.bytes.clone()));
    let content = format!("{width} 0 0 {height} 0 0 cm /Scan Do");
    let content = document.add_object(Stream::new(dictionary! {}, content.into()));
    document.add_object(dictionary! {
        "Type" => "Page",
        "Parent" => tree,
        "MediaBox" => [0.0, 0.0, *width, *height].map(|edge| Object::Real(edge.into())).to_vec(),
        "Resources" => dictionary! { "XObject" => dictionary! { "Scan" => image } },
        "Contents" => content,
    })
}

#[test]
fn a_picture_is_drawn_and_read_as_the_pdf_of_it_is() {
    use onediff_pages::Bitmap;
    // A picture that is enlarged, a fax whose pixels are not square, and one that is reduced.
    for (width, height, stretch) in [(211, 97, 1.0), (300, 80, 2.0), (5300, 61, 1.0)] {
        let pixels = (0..width * height).map(|at| (at * at / 7) as u8).collect();
        let page = PicturePage::new(&Bitmap::new(width, pixels).unwrap(), stretch);
        let (document, pictures) = Pictures::read(vec![page], &[], &Monitor::default()).unwrap();
        let bytes = Arc::new(write(&pictures.pages).unwrap());
        let (of_pdf, pdf) =
            read_scanned(bytes, None, &Limits::default(), &[], &Monitor::default()).unwrap();
        assert!(pictures.draw(0).unwrap().bitmap == pdf.draw(0).unwrap().bitmap, "{width}");
        assert_eq!(document.warnings(), of_pdf.warnings());
        assert_eq!(document.text(), of_pdf.text());
    }
}
