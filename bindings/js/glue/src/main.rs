//! Runs wasm-bindgen, in the version that the module was built with: `glue MODULE FOLDER NAME`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder, name] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a module, a folder and a name".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen
        .input_path(module)
        .out_name(name)
        .no_modules(true)?
        .typescript(false)
        .generate(folder)?;
    Ok(())
}
