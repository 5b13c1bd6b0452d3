//! The native part of `onediff_redline`. `python/onediff_redline` gives it its public shape.

mod work;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use onediff::Files;
use onediff_bindings::{File, Outcome};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use work::{NativeError, interruptibly};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyclass(frozen, name = "Outcome")]
struct Handle(Arc<Outcome>);

fn owned((name, bytes): (String, PyBackedBytes)) -> File {
    (name, bytes.to_vec())
}

#[pymethods]
impl Handle {
    #[new]
    fn new(py: Python<'_>, request: String, files: Vec<(String, PyBackedBytes)>) -> PyResult<Self> {
        let files = files.into_iter().map(owned).collect();
        interruptibly(py, move |hooks| Ok(Handle(Outcome::new(&request, files, hooks)?.into())))
    }

    fn lists(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.lists())
    }

    fn render(&self, py: Python<'_>, form: String, options: String) -> PyResult<(Vec<u8>, String)> {
        let outcome = self.0.clone();
        let (output, warnings) =
            interruptibly(py, move |hooks| outcome.render(&form, &options, hooks))?;
        Ok((output.bytes, warnings))
    }

    /// Writes the whole file or nothing, and never over one of the `inputs`.
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        options: String,
        inputs: Vec<PathBuf>,
    ) -> PyResult<String> {
        let outcome = self.0.clone();
        interruptibly(py, move |hooks| {
            let mut files = Files::sparing(inputs);
            files.check(&path)?;
            let (output, warnings) =
                outcome.render(onediff::Form::of(&path)?.extension(), &options, hooks)?;
            files.stage_as(&path, &output.bytes, output.is_confidential)?;
            files.commit()?;
            Ok(warnings)
        })
    }
}

#[pyfunction]
fn rewrite(
    py: Python<'_>,
    action: String,
    file: (String, PyBackedBytes),
    only: String,
    options: String,
) -> PyResult<Vec<u8>> {
    let file = owned(file);
    interruptibly(py, move |hooks| {
        onediff_bindings::rewrite(&action, &file, &only, &options, hooks)
    })
}

#[pyfunction]
fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| onediff::command::run(arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("NativeError", module.py().get_type::<NativeError>())?;
    module.add_class::<Handle>()?;
    module.add_function(wrap_pyfunction!(rewrite, module)?)?;
    module.add_function(wrap_pyfunction!(command, module)?)
}
