//! The modules of one crate, and where each name in them is defined.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, UseTree};

type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    name: String,
    parent: Option<usize>,
    children: BTreeMap<String, usize>,
    items: Vec<String>,
    imports: Vec<(String, Segments)>,
    globs: Vec<Segments>,
    /// Every path that its code holds.
    paths: Vec<Segments>,
}

#[derive(Clone, Copy)]
enum Meaning {
    Module(usize),
    ItemOf(usize),
}

pub struct Tree(Vec<Module>);

impl Tree {
    pub fn read(root: &Path) -> Tree {
        Tree::parse(&fs::read_to_string(root).unwrap(), root.parent().unwrap())
    }

    pub fn parse(source: &str, folder: &Path) -> Tree {
        let mut tree = Tree(vec![Module { name: "crate".into(), ..Module::default() }]);
        tree.add_items(0, syn::parse_file(source).unwrap().items, folder);
        tree
    }

    fn add_items(&mut self, index: usize, items: Vec<Item>, folder: &Path) {
        for item in items {
            let (module, tokens) = (&mut self.0[index], item.to_token_stream());
            let name = match item {
                Item::Mod(child) => {
                    if !child
                        .attrs
                        .iter()
                        .any(|attribute| attribute.meta.to_token_stream().to_string() == "cfg (test)")
                    {
                        self.add_module(index, child, folder);
                    }
                    continue;
                }
                Item::Const(item) => Some(item.ident),
                Item::Enum(item) => Some(item.ident),
                Item::Fn(item) => Some(item.sig.ident),
                Item::Macro(item) => item.ident,
                Item::Static(item) => Some(item.ident),
                Item::Struct(item) => Some(item.ident),
                Item::Trait(item) => Some(item.ident),
                Item::Type(item) => Some(item.ident),
                _ => None,
            };
            module.items.extend(name.map(|name| name.to_string()));
            module.scan(tokens);
        }
    }

    fn add_module(&mut self, parent: usize, child: syn::ItemMod, folder: &Path) {
        let (index, own) = (self.0.len(), child.ident.to_string());
        let name = if parent == 0 { own.clone() } else { format!("{}::{own}", self.0[parent].name) };
        let folder = folder.join(&own);
        let items = child.content.map(|(_, items)| items).unwrap_or_else(|| {
            let source = fs::read_to_string(folder.with_extension("rs"));
            syn::parse_file(&source.or_else(|_| fs::read_to_string(folder.join("mod.rs"))).unwrap())
                .unwrap()
                .items
        });
        self.0[parent].children.insert(own, index);
        self.0.push(Module { name, parent: Some(parent), ..Module::default() });
        self.add_items(index, items, &folder);
    }

    pub fn name(&self, module: usize) -> &str {
        &self.0[module].name
    }

    /// From the root down to the module.
    pub fn ancestry(&self, module: usize) -> Vec<usize> {
        let mut line: Vec<_> = std::iter::successors(Some(module), |&index| self.0[index].parent).collect();
        line.reverse();
        line
    }

    /// Each use of an item: the module that uses it, the one that defines it, and its path.
    pub fn mentions(&self) -> impl Iterator<Item = (usize, usize, String)> {
        self.0.iter().enumerate().flat_map(move |(index, module)| {
            module.paths.iter().filter_map(move |path| match self.resolve(index, path, &mut Vec::new())? {
                Meaning::ItemOf(home) => Some((index, home, path.join("::"))),
                Meaning::Module(_) => None,
            })
        })
    }

    /// `asked` holds the questions that are open, since globs may lead in circles.
    fn resolve(&self, from: usize, path: &[String], asked: &mut Vec<(usize, String)>) -> Option<Meaning> {
        let mut meaning = Meaning::Module(from);
        for (position, segment) in path.iter().enumerate() {
            let Meaning::Module(module) = meaning else { break };
            meaning = match segment.as_str() {
                "crate" => Meaning::Module(0),
                "self" => meaning,
                "super" => Meaning::Module(self.0[module].parent?),
                // A module may define it through a macro.
                _ => self
                    .look_up(module, segment, position + 1 < path.len(), asked)
                    .or((position > 0 && asked.is_empty()).then_some(Meaning::ItemOf(module)))?,
            };
        }
        Some(meaning)
    }

    fn look_up(
        &self,
        index: usize,
        name: &str,
        is_prefix: bool,
        asked: &mut Vec<(usize, String)>,
    ) -> Option<Meaning> {
        let (module, question) = (&self.0[index], (index, name.to_owned()));
        let item = module.items.iter().any(|item| item == name).then_some(Meaning::ItemOf(index));
        let child = module.children.get(name).map(|&child| Meaning::Module(child));
        let own = if is_prefix { child.or(item) } else { item.or(child) };
        if own.is_some() || asked.contains(&question) {
            return own;
        }
        asked.push(question);
        let meaning = match module.imports.iter().find(|(alias, _)| alias == name) {
            Some((_, path)) => self.resolve(index, path, asked),
            None => module.globs.iter().find_map(|glob| match self.resolve(index, glob, asked)? {
                Meaning::Module(source) => self.look_up(source, name, is_prefix, asked),
                Meaning::ItemOf(_) => None,
            }),
        };
        asked.pop();
        meaning
    }
}

impl Module {
    /// Works on tokens, so that it sees into macros.
    fn scan(&mut self, tokens: TokenStream) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let is = |index: usize, text: &str| {
            tokens
                .get(index)
                .is_some_and(|token| !matches!(token, TokenTree::Group(_)) && token.to_string() == text)
        };
        let mut at = 0;
        while at < tokens.len() {
            match &tokens[at] {
                TokenTree::Group(group) => self.scan(group.stream()),
                TokenTree::Ident(word) if word == "use" && !is(at + 1, "<") => {
                    let end = (at..tokens.len()).find(|&index| is(index, ";")).unwrap_or(tokens.len());
                    syn::parse2(tokens[at + 1..end].iter().cloned().collect())
                        .iter()
                        .for_each(|tree| self.import(tree, &[]));
                    at = end;
                }
                TokenTree::Ident(word) => {
                    let mut path = vec![word.to_string()];
                    let is_member = at > 0 && is(at - 1, ".");
                    while let Some(TokenTree::Ident(next)) =
                        tokens.get(at + 3).filter(|_| is(at + 1, ":") && is(at + 2, ":"))
                    {
                        path.push(next.to_string());
                        at += 3;
                    }
                    // A lone word in lower case is a variable, unless it is called.
                    let is_called =
                        matches!(tokens.get(at + 1), Some(TokenTree::Group(_))) || is(at + 1, "!");
                    if !is_member && (path.len() > 1 || is_called || path[0].starts_with(char::is_uppercase))
                    {
                        self.paths.push(path);
                    }
                }
                _ => {}
            }
            at += 1;
        }
    }

    fn import(&mut self, tree: &UseTree, prefix: &[String]) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (alias, path) = match tree {
            UseTree::Path(path) => return self.import(&path.tree, &with(&path.ident)),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.import(tree, prefix)),
            UseTree::Glob(_) => return self.globs.push(prefix.to_vec()),
            UseTree::Name(name) if name.ident == "self" => {
                (prefix[prefix.len() - 1].clone(), prefix.to_vec())
            }
            UseTree::Name(name) => (name.ident.to_string(), with(&name.ident)),
            UseTree::Rename(name) => (name.rename.to_string(), with(&name.ident)),
        };
        self.paths.push(path.clone());
        self.imports.push((alias, path));
    }
}
