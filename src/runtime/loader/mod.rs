//! Works out what a process would load, and from where, without loading anything.

mod cache;
mod disk;
mod glibc;
mod library;
mod setting;
mod windows;

use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use self::disk::{Disk, FileId, file_name};
pub use self::library::{Attempt, Library, Need, Outcome, Place, Via, When};
pub use self::setting::Setting;
use super::binary::{Binary, Target};
use super::search_path::System;

pub struct Process<'a> {
    pub disk: &'a Disk,
    pub setting: &'a Setting,
    pub target: Target,
    pub libraries: Vec<Library>,
    /// The file in question.
    pub root: usize,
}

impl<'a> Process<'a> {
    /// A process that loads each of `before`, and then the file at the absolute `path`.
    pub fn load(disk: &'a Disk, setting: &'a Setting, before: &[PathBuf], path: &Path) -> Option<Self> {
        let (id, Ok(binary)) = disk.open(path)? else { return None };
        let mut process = Self { disk, setting, target: binary.target, libraries: Vec::new(), root: 0 };
        if binary.target.system == System::Linux {
            process.start_glibc(&binary);
        }
        for path in before {
            process.open_path(path, false);
        }
        // The kernel tells a program its real place; a library has the one that it was opened by.
        let real = dunce::canonicalize(path).ok().filter(|_| binary.is_program && matches!(id, FileId::Real(_)));
        let first = process.libraries.len();
        let place = Place { path: real.unwrap_or_else(|| path.to_owned()), via: Via::Name };
        process.root = process.add(place, id, binary, None);
        process.complete(first);
        Some(process)
    }

    /// Has the root open a plugin: by its path if it has a folder in it, and else by a search for the name.
    pub fn open_plugin(&mut self, plugin: &Path) {
        let (first, name) = (self.libraries.len(), plugin.to_string_lossy());
        if plugin.is_absolute() {
            let outcome = self.open_path(plugin, true);
            self.libraries[self.root].needs.push(Need { name: file_name(plugin), when: When::Plugin, outcome });
        } else {
            self.request(self.root, &name, When::Plugin);
            self.complete(first);
        }
    }

    fn open_path(&mut self, path: &Path, for_plugin: bool) -> Outcome {
        let first = self.libraries.len();
        let outcome = self.try_places(vec![Place { path: path.to_owned(), via: Via::Name }], None);
        self.libraries[first..].iter_mut().for_each(|library| library.for_plugin = for_plugin);
        self.complete(first);
        outcome
    }

    /// Loads, breadth first, all that the libraries from `first` on link to. Then their constructors run.
    fn complete(&mut self, first: usize) {
        let mut next = first;
        while let Some(binary) = self.libraries.get(next).map(|library| library.binary.clone()) {
            if !self.is_part_of_windows(next) {
                binary.links.needed.iter().for_each(|name| self.request(next, name, When::Linked));
                binary.links.delayed.iter().for_each(|name| self.request(next, name, When::Delayed));
            }
            next += 1;
        }
        for index in (first..next).rev() {
            for name in &self.libraries[index].binary.clone().contents.preloads {
                let first = self.libraries.len();
                self.request(index, name, When::Preloaded);
                self.complete(first);
            }
        }
    }

    fn request(&mut self, asker: usize, name: &str, when: When) {
        let first = self.libraries.len();
        let outcome = self.loaded(name).map(Outcome::Loaded).unwrap_or_else(|| match self.target.system {
            System::Linux => self.try_places(self.glibc_places(asker, name), (when == When::Linked).then_some(asker)),
            System::Windows => self.find_dll(asker, name, when),
        });
        if let Outcome::Loaded(index) = outcome {
            self.libraries[index].names.push(name.to_owned());
        }
        let for_plugin = when == When::Plugin || self.libraries[asker].for_plugin;
        self.libraries[first..].iter_mut().for_each(|library| library.for_plugin = for_plugin);
        self.libraries[asker].needs.push(Need { name: name.to_owned(), when, outcome });
    }

    /// A name that is loaded already is never searched for.
    fn loaded(&self, name: &str) -> Option<usize> {
        self.libraries.iter().position(|library| match self.target.system {
            System::Linux => library.names.iter().any(|known| known == name),
            System::Windows => file_name(&library.place.path).eq_ignore_ascii_case(name),
        })
    }

    /// A file for another CPU is passed over, but a damaged one ends the search.
    fn try_places(&mut self, places: Vec<Place>, parent: Option<usize>) -> Outcome {
        let mut attempts = Vec::new();
        for place in places {
            match self.disk.open(&place.path) {
                None => attempts.push(Attempt { place, refusal: None }),
                Some((id, Ok(binary))) if binary.target == self.target => {
                    return Outcome::Loaded(self.add(place, id, binary, parent));
                }
                Some((_, Ok(other))) => {
                    attempts.push(Attempt { place, refusal: Some(format!("it is {}", other.target)) })
                }
                Some((_, Err(cause))) => {
                    attempts.push(Attempt { place, refusal: Some(format!("{}, which ends the search", cause.0)) });
                    break;
                }
            }
        }
        Outcome::Missing(attempts)
    }

    fn add(&mut self, mut place: Place, id: FileId, binary: Rc<Binary>, parent: Option<usize>) -> usize {
        self.libraries.iter().position(|library| library.id == id).unwrap_or_else(|| {
            place.path = std::path::absolute(&place.path).unwrap_or(place.path);
            let names = binary.links.soname.iter().cloned().collect();
            self.libraries.push(Library { place, id, binary, needs: Vec::new(), parent, for_plugin: false, names });
            self.libraries.len() - 1
        })
    }

    /// The libraries that `index` was loaded for, nearest first, after itself.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.libraries[index].parent)
    }

    /// The root and all that it needs, breadth first, each with the library that first asks for it.
    pub fn load_order(&self) -> Vec<(usize, Option<usize>)> {
        let mut order = vec![(self.root, None)];
        let mut next = 0;
        while let Some(&(asker, _)) = order.get(next) {
            for need in &self.libraries[asker].needs {
                if let Outcome::Loaded(index) = need.outcome
                    && order.iter().all(|&(known, _)| known != index)
                {
                    order.push((index, Some(asker)));
                }
            }
            next += 1;
        }
        order
    }

    /// Whether a usable library is at `path`.
    pub fn finds(&self, path: &Path) -> bool {
        matches!(self.disk.open(path), Some((_, Ok(binary))) if binary.target == self.target)
    }

    /// The library `name` in `folder`, if it is there.
    pub fn find_in(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let windows = self.target.system == System::Windows;
        Some(if windows { self.disk.ignoring_case(folder, name) } else { folder.join(name) })
            .filter(|it| self.finds(it))
    }

    /// Where `asker` would find `name` if it opened it itself.
    pub fn find_for(&self, asker: usize, name: &str) -> Option<PathBuf> {
        let places = match self.target.system {
            System::Linux => self.glibc_places(asker, name),
            System::Windows => self.windows_places(asker, name, When::Preloaded),
        };
        places.into_iter().map(|place| place.path).find(|path| self.finds(path))
    }
}
