//! Checks the layering of `src/`: no files import each other in a circle, and a top-level module
//! imports only from those declared above it in `lib.rs`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::Visit;
use syn::{Item, UseTree, Visibility};

/// The path of a module or an item, such as `["engine", "gpu"]`.
type Name = Vec<String>;

#[derive(Default)]
struct File {
    /// The paths that the file itself uses.
    imports: Vec<Name>,
    /// The paths that the file re-exports, keyed by their last part.
    exports: BTreeMap<String, Name>,
}

fn flatten(tree: &UseTree, before: &[String]) -> Vec<Name> {
    let with = |part: &syn::Ident| [before, &[part.to_string()]].concat();
    match tree {
        UseTree::Path(path) => flatten(&path.tree, &with(&path.ident)),
        UseTree::Name(name) => vec![with(&name.ident)],
        UseTree::Rename(rename) => vec![with(&rename.ident)],
        UseTree::Glob(_) => vec![before.to_vec()],
        UseTree::Group(group) => group.items.iter().flat_map(|t| flatten(t, before)).collect(),
    }
}

impl Visit<'_> for File {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        for name in flatten(&item.tree, &[]) {
            match item.vis {
                Visibility::Inherited => self.imports.push(name),
                _ => _ = self.exports.insert(name[name.len() - 1].clone(), name),
            }
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.imports.push(path.segments.iter().map(|part| part.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

/// Adds the file at `path` and all its submodules, except tests, to `files`.
fn read(path: &Path, module: Name, files: &mut BTreeMap<Name, File>) {
    let syntax = syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap();
    for item in &syntax.items {
        if let Item::Mod(child @ syn::ItemMod { content: None, .. }) = item
            && child.ident != "tests"
        {
            let name = child.ident.to_string();
            let candidates = [format!("{name}.rs"), format!("{name}/mod.rs")];
            let mut paths = candidates.iter().map(|file| path.with_file_name(file));
            let child_path = paths.find(|path| path.exists()).unwrap();
            read(&child_path, [&module[..], &[name]].concat(), files);
        }
    }
    files.entry(module).or_default().visit_file(&syntax);
}

/// The module that defines `name` as it is used in `from`, or `None` if it is in another crate.
fn definition(files: &BTreeMap<Name, File>, from: &Name, name: &Name) -> Option<Name> {
    let mut at = from.clone();
    for (index, part) in name.iter().enumerate() {
        let child = [&at[..], std::slice::from_ref(part)].concat();
        match part.as_str() {
            "crate" => at.clear(),
            "super" => _ = at.pop(),
            "self" => {}
            _ if files.contains_key(&child) => at = child,
            _ if index == 0 => return None,
            _ => {
                let re_export = files[&at].exports.get(part);
                return re_export.map_or(Some(at.clone()), |name| definition(files, &at, name));
            }
        }
    }
    Some(at)
}

/// Maps each module to the modules that it imports from.
fn import_graph() -> BTreeMap<Name, BTreeSet<Name>> {
    let mut files = BTreeMap::new();
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lib.rs"), Name::new(), &mut files);
    let imports_of = |(module, file): (&Name, &File)| {
        let sources = file.imports.iter().filter_map(|name| definition(&files, module, name));
        (module.clone(), sources.filter(|source| source != module).collect())
    };
    let graph: BTreeMap<Name, BTreeSet<Name>> = files.iter().map(imports_of).collect();
    assert!(graph.values().flatten().count() > graph.len(), "too few imports were found");
    graph
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut graph = import_graph();
    // A file that imports none of the others, or that none of them imports, is in no circle.
    while let Some(free) = graph.iter().find_map(|(file, sources)| {
        let is_free = sources.iter().all(|source| !graph.contains_key(source))
            || graph.values().all(|sources| !sources.contains(file));
        is_free.then(|| file.clone())
    }) {
        graph.remove(&free);
    }
    let in_circles: Vec<String> = graph.keys().map(|name| name.join("::")).collect();
    assert_eq!(in_circles, [""; 0]);
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let lib = include_str!("../src/lib.rs");
    let position = |name: &Name| lib.find(&format!("mod {};", name.first()?));
    for (file, sources) in import_graph().iter().filter(|(file, _)| !file.is_empty()) {
        assert!(position(file).is_some(), "{file:?} is not declared in lib.rs");
        for source in sources {
            assert!(position(source) <= position(file), "{file:?} imports {source:?}");
        }
    }
}
