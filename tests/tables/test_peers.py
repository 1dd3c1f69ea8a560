"""What hipify-perl or torch translates, we translate too, or say why they are wrong. `-s` prints the counts."""

import re

from table_support import NAMES, PORTS, torch_package

from scripts.tables import exceptions, inputs, peers

TRANSLATED = {row.cuda for rows in NAMES.values() for row in rows if row.hip and row.applies(inputs.MAIN_RELEASE)}
TRANSLATED |= {port.cuda for ports in PORTS.values() for port in ports}
NOTES = {row.cuda: row.note for rows in NAMES.values() for row in rows}


def reason(name):
    """Advice for a missing name is no reason: it does not say what is wrong with the peer's target."""
    other_parameters = NOTES[name] if "takes other parameters" in NOTES.get(name, "") else ""
    return other_parameters or exceptions.reason_to_refuse(name) or exceptions.reason_to_skip(name)


def peer_names():
    """The names that a peer replaces with a word that is anywhere in ROCm's headers, even in a comment."""
    files = (path for path in (inputs.rocm() / "include").rglob("*") if path.is_file())
    words = {word for path in files for word in re.findall(r"\w+", path.read_text("latin-1"))}
    script = inputs.hipify_perl()
    tables = [peers.perl(script, routine) for routine in ("simple", "experimental", "MIOpen")]
    tables += peers.torch(torch_package()).values()
    return {cuda for table in tables for cuda, hip in table.items() if hip in words and hip != cuda}


def test_each_name_of_the_peers_is_translated_or_refused_with_a_reason():
    names = peer_names()
    refused = sorted(names - TRANSLATED)
    print(*(f"{name}: {reason(name)}" for name in refused), sep="\n")
    print(f"{len(names)} names: {len(names) - len(refused)} translated, {len(refused)} refused")
    assert len(names) > 4387
    assert [name for name in refused if not reason(name)] == []
