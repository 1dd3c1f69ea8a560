"""Compares what CUDA's headers and HIP's say of a function's parameters."""

import re
from collections.abc import Mapping

from .declarations import Declaration, Declarations, Parameter, Signature

INTEGERS = {
    "int32_t": "int",
    "uint32_t": "unsigned int",
    "int64_t": "long",
    "uint64_t": "unsigned long",
    "size_t": "unsigned long",
    "uint8_t": "unsigned char",
}
NUMBER = re.compile(r"((un)?signed |long |short )*(int|long|short|char|bool|float|double)")


class Comparison:
    """Brings the types of both sides to one spelling, HIP's without typedefs, and compares them."""

    def __init__(self, cuda: Declarations, hip: Declarations, targets: Mapping[str, str]) -> None:
        self.cuda, self.hip, self.targets = cuda, hip, targets

    def word(self, word: str, depth: int) -> str:
        word = self.targets.get(word, word)
        declared = self.hip.get(word) or self.cuda.get(word)
        if declared and declared.alias:
            return self.word(declared.alias, depth)
        if declared and declared.kind == "type" and declared.body not in ("", word) and depth < 4:
            return self.plain(declared.body, depth + 1)
        return INTEGERS.get(word, word)

    def plain(self, spelling: str, depth: int = 0) -> str:
        text = re.sub(r"\b(struct|enum|union|__restrict\w*)\b", "", spelling)
        text = re.sub(r"\w+", lambda match: self.word(match[0], depth), text).replace("long long", "long")
        return re.sub(r" ?([*&(),]) ?", r"\1", " ".join(text.split()))

    def parameter(self, parameter: Parameter) -> str:
        spelling = re.sub(r"\[\d*\]$", "*", parameter.type)
        # A const on the parameter itself is nothing to its callers.
        return self.plain(re.sub(r"^const (?=[\w ]+$)|const$", "", spelling))

    def accepts(self, given: Parameter, taken: Parameter) -> bool:
        have, want = self.parameter(given), self.parameter(taken)
        if have == want or (NUMBER.fullmatch(have) and NUMBER.fullmatch(want)):
            return True
        # C++ adds a const to what a pointer points at, and turns any pointer into a void*.
        if have.endswith("*") and want in (f"const {have}", f"{have[:-1]}const*", "const void*"):
            return True
        return want == "void*" and have.endswith("*") and not have.startswith("const ")

    def covers(self, cuda: Signature, hip: Signature) -> bool:
        count = len(cuda.parameters)
        if len(hip.parameters) < count or not all(extra.optional for extra in hip.parameters[count:]):
            return False
        pairs = list(zip(cuda.parameters, hip.parameters, strict=False))
        if any(given.optional and not taken.optional for given, taken in pairs):
            return False
        if cuda.template or hip.template:
            return hip.template
        same_result = self.accepts(Parameter(hip.result, ""), Parameter(cuda.result, ""))
        return same_result and not reordered(cuda, hip) and all(self.accepts(*pair) for pair in pairs)

    def uncovered(self, cuda: Declaration, hip: Declaration) -> list[Signature]:
        """CUDA's forms of a function that no form of HIP's can stand for."""
        if not hip.signatures:
            return []
        return [form for form in cuda.signatures if not any(self.covers(form, other) for other in hip.signatures)]


def reordered(cuda: Signature, hip: Signature) -> bool:
    """Whether two parameters have each other's names: their types may agree, and the call is still wrong."""
    ours, theirs = ([parameter.name.lower() for parameter in form.parameters] for form in (cuda, hip))
    return any(name and name in theirs and theirs.index(name) != place for place, name in enumerate(ours))


def spelt(signature: Signature) -> str:
    return ", ".join(parameter.name or parameter.type for parameter in signature.parameters)
