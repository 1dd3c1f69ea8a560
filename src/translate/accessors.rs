//! A member of the device's properties, read through a function of ours.

use super::Pass;
use crate::mappings::Header;
use crate::syntax::expression::Member;

/// Turns `object.member` into `function(object)`.
pub fn call(pass: &mut Pass, member: &Member, function: &str, header: Header) {
    let star = if member.access.is(b'-') { "*" } else { "" };
    pass.edits.insert(member.object.start, format!("{function}({star}"));
    pass.edits.replace(member.access.range(), ")");
    pass.replace_with(member.name, "", header);
}

/// Turns `object.member` into `function(object).member`. A private member or a bit-field is then still within reach.
pub fn through(pass: &mut Pass, member: &Member, function: &str, header: Header) {
    let star = if member.access.is(b'-') { "*" } else { "" };
    pass.edits.insert(member.object.start, format!("{function}({star}"));
    pass.edits.replace(member.access.range(), ").");
    pass.need(member.name.start, header);
}
