//! What translation asks about other files, as it reads none itself.

use std::cell::{OnceCell, RefCell};
use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Context;
use crate::lex::Source;
use crate::preprocess::{Arms, Include};
use crate::syntax::{Headers, Summary};

pub enum Resolution {
    /// The project's own file. `spelling` names its translation where the include as written would not.
    Own {
        file: usize,
        spelling: Option<String>,
    },
    /// It lies in a system, CUDA, ROCm or torch folder.
    Foreign,
    Unknown,
}

/// Finds what one file includes.
pub trait Resolver: Cataloguer {
    fn resolve(&mut self, include: &Include) -> Resolution;
    /// A folder of the project in which `name` would be found.
    fn folder_holding(&self, name: &str) -> Option<String>;
    /// The summary of the `nth` nearest of the project's headers, for a file whose own includes are `direct`.
    fn summary(&mut self, context: &Context, direct: &[Include], nth: usize) -> Option<Arc<Summary>>;
}

pub trait Cataloguer {
    /// For a file whose own includes are `direct`.
    fn catalogue(&self, context: &Context, direct: &[Include]) -> Box<dyn Catalogue>;
}

/// Which of one file's headers declare a name.
pub trait Catalogue {
    fn count(&self, name: &[u8]) -> usize;
    /// In no order.
    fn declarers(&self, name: &[u8]) -> Vec<Arc<Summary>>;
}

/// The headers of the file in hand.
pub(super) struct Included<'a> {
    pub context: &'a Context,
    pub source: &'a Source<'a>,
    pub arms: &'a Arms,
    pub resolver: &'a RefCell<dyn Resolver + 'a>,
    pub direct: OnceCell<Vec<Include<'a>>>,
    pub catalogue: OnceCell<Box<dyn Catalogue>>,
}

impl Headers for Included<'_> {
    /// Only the order among several headers takes a walk, so the walk ends where one is left.
    fn visit(&self, name: &[u8], visitor: &mut dyn FnMut(&Summary) -> ControlFlow<()>) {
        let direct = self.direct.get_or_init(|| Include::all_live(self.source, self.arms).collect());
        let catalogue = self.catalogue.get_or_init(|| self.resolver.borrow().catalogue(self.context, direct));
        let count = catalogue.count(name);
        if count == 0 {
            return;
        }
        let mut nearest = (0..).map_while(|nth| self.resolver.borrow_mut().summary(self.context, direct, nth));
        let mut passed = FxHashSet::default();
        while passed.len() + 1 < count {
            let Some(summary) = nearest.next().filter(|summary| visitor(summary).is_continue()) else { return };
            passed.extend(summary.declares(name).then_some(Arc::as_ptr(&summary)));
        }
        if let Some(last) = catalogue.declarers(name).iter().find(|it| !passed.contains(&Arc::as_ptr(it))) {
            _ = visitor(last);
        }
    }
}
