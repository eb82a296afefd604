//! The layering of `src/`: no file imports itself by way of others, and modules import upwards only.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::Visit;
use syn::{Item, UseTree, Visibility};

/// Such as `["engine", "grid"]`.
type Name = Vec<String>;

#[derive(Default)]
struct File {
    /// What it takes from elsewhere for its own use.
    imports: Vec<Name>,
    /// What it only passes on, by the last part of the name.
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

/// Every file but those of tests, by the name of its module.
fn read(path: &Path, module: Name, files: &mut BTreeMap<Name, File>) {
    let syntax = syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap();
    for item in &syntax.items {
        if let Item::Mod(child @ syn::ItemMod { content: None, .. }) = item
            && child.ident != "tests"
        {
            let name = child.ident.to_string();
            let places = [format!("{name}.rs"), format!("{name}/mod.rs")];
            let place =
                places.map(|file| path.with_file_name(file)).into_iter().find(|p| p.exists());
            read(&place.unwrap(), [&module[..], &[name]].concat(), files);
        }
    }
    files.entry(module).or_default().visit_file(&syntax);
}

/// The file that defines what `name` means in the module `from`; none for another crate's.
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
                let passed_on = files[&at].exports.get(part);
                return passed_on.map_or(Some(at.clone()), |name| definition(files, &at, name));
            }
        }
    }
    Some(at)
}

fn import_graph() -> BTreeMap<Name, BTreeSet<Name>> {
    let mut files = BTreeMap::new();
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lib.rs"), Name::new(), &mut files);
    let imports_of = |(module, file): (&Name, &File)| {
        let sources = file.imports.iter().filter_map(|name| definition(&files, module, name));
        (module.clone(), sources.filter(|source| source != module).collect())
    };
    files.iter().map(imports_of).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut graph = import_graph();
    assert!(graph.values().flatten().count() > graph.len(), "the imports were found");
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
    let place = |name: &Name| lib.find(&format!("mod {};", name.first()?));
    for (file, sources) in import_graph().iter().filter(|(file, _)| !file.is_empty()) {
        for source in sources {
            assert!(place(source) <= place(file), "{file:?} imports {source:?}");
        }
    }
}
