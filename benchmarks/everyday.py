"""How often a model is right on short everyday texts, the kind that a new user tries first.

everyday.jsonl holds 60 two-sentence cases, written and labelled by a language model and kept
out of training: no text in corpus/ paraphrases one or links the same two nouns. Each has one
bridging link or none.

strict:  the expected link is predicted, with the anaphor's exact span and one of the acceptable
         antecedent spans, and no other link is.
lenient: the expected link is predicted; other links are ignored.
Under both, a case of kind "none" is right only if no link is predicted.
"""

import argparse
import json
import sys
from dataclasses import dataclass
from pathlib import Path

import spanbridge
from spanbridge.document import Document, Link, Span

CASES = Path(__file__).with_suffix(".jsonl")
FORMAT = 1


@dataclass(frozen=True)
class Case:
    id: str
    kind: str
    text: str
    anaphor: Span | None
    antecedents: tuple[Span, ...]

    def expects(self, link: Link) -> bool:
        return link.anaphor.span == self.anaphor and link.antecedent.span in self.antecedents

    def expectation(self) -> str:
        if self.anaphor is None:
            return "no link"
        choices = " | ".join(self.text[start:end] for start, end in self.antecedents)
        return f"{self.text[slice(*self.anaphor)]} -> {choices}"


@dataclass(frozen=True)
class Outcome:
    case: Case
    links: tuple[Link, ...]

    @property
    def lenient(self) -> bool:
        if self.case.anaphor is None:
            return not self.links
        return any(map(self.case.expects, self.links))

    @property
    def strict(self) -> bool:
        return self.lenient and all(map(self.case.expects, self.links))


def read_cases(path: Path = CASES) -> list[Case]:
    cases = []
    for line in path.read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        if record["format"] > FORMAT:
            raise spanbridge.SpanbridgeError(f"{path}: has a newer format; update this script")
        anaphor = record["anaphor"] and (record["anaphor"]["start"], record["anaphor"]["end"])
        antecedents = tuple((each["start"], each["end"]) for each in record["antecedents"])
        cases.append(Case(record["id"], record["kind"], record["text"], anaphor, antecedents))
    return cases


def judge(cases: list[Case], documents: list[Document]) -> list[Outcome]:
    return [Outcome(case, each.links) for case, each in zip(cases, documents, strict=True)]


def print_errors(outcomes: list[Outcome]) -> None:
    for outcome in outcomes:
        if outcome.strict:
            continue
        found = [f"{x.anaphor.text} -> {x.antecedent.text} ({x.score:.2f})" for x in outcome.links]
        print(f"{outcome.case.id}: {outcome.case.text}")
        print(f"  expected:  {outcome.case.expectation()}")
        print(f"  predicted: {'; '.join(found) or 'no link'}\n")


def print_table(outcomes: list[Outcome]) -> None:
    groups: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(outcome.case.kind, []).append(outcome)
    print(f"{'kind':<14}{'strict':>14}{'lenient':>14}")
    for kind, group in {**groups, "all": outcomes}.items():
        counts = (sum(each.strict for each in group), sum(each.lenient for each in group))
        cells = (f"{right}/{len(group)} {right / len(group):4.0%}" for right in counts)
        print(f"{kind:<14}" + "".join(f"{cell:>14}" for cell in cells))
    print("\nstrict: the expected link, by exact spans, and no other; lenient: others are ignored.")
    print("The cases are model-labelled.")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--model", default="small", help="small, base, a folder or a hub name")
    parser.add_argument("--resolver", help="default: the model's own")
    parser.add_argument("--threshold", type=float, help="default: the model's own")
    parser.add_argument("--show-errors", action="store_true", help="list the strict misses")
    options = parser.parse_args(arguments)
    try:
        cases = read_cases()
        resolver = spanbridge.load(
            options.model, resolver=options.resolver, threshold=options.threshold
        )
        outcomes = judge(cases, list(resolver.pipe(case.text for case in cases)))
    except spanbridge.SpanbridgeError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
    if options.show_errors:
        print_errors(outcomes)
    print_table(outcomes)


if __name__ == "__main__":
    main()
