//! What translation asks about other files, as it reads none itself.

use std::cell::{OnceCell, RefCell};
use std::ops::ControlFlow;
use std::sync::Arc;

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
pub trait Resolver {
    fn resolve(&mut self, include: &Include) -> Resolution;
    /// A folder of the project in which `name` would be found.
    fn folder_holding(&self, name: &str) -> Option<String>;
    /// The summary of the `nth` nearest of the project's headers, for a file whose own includes are `direct`.
    fn summary(&mut self, context: &Context, direct: &[Include], nth: usize) -> Option<Arc<Summary>>;
}

/// The headers of the file in hand.
pub(super) struct Included<'a> {
    pub context: &'a Context,
    pub source: &'a Source<'a>,
    pub arms: &'a Arms,
    pub resolver: &'a RefCell<dyn Resolver + 'a>,
    pub direct: OnceCell<Vec<Include<'a>>>,
}

impl Headers for Included<'_> {
    fn visit(&self, visitor: &mut dyn FnMut(&Summary) -> ControlFlow<()>) {
        let direct = self.direct.get_or_init(|| Include::all_live(self.source, self.arms).collect());
        let nth = |nth| self.resolver.borrow_mut().summary(self.context, direct, nth);
        _ = (0..).map_while(nth).try_for_each(|summary| visitor(&summary));
    }
}
