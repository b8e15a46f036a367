"""Validate JSON reports, events and problem.toml files against the schemas in schemas/."""

import json
import sys
import tomllib
from pathlib import Path

from jsonschema import Draft202012Validator

SCHEMAS = Path(__file__).parent.parent / "schemas"


def validator(kind: str) -> Draft202012Validator:
    schema = json.loads((SCHEMAS / f"{kind}.schema.json").read_bytes())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def main() -> None:
    problem, results = validator("problem"), validator("results")
    assert not problem.is_valid({"timelimit": 2}), "a misspelt key passes"
    assert not results.is_valid({"version": 1}), "results without problems pass"
    for path in map(Path, sys.argv[1:]):
        if path.suffix == ".toml":
            problem.validate(tomllib.loads(path.read_text(encoding="utf-8")))
        elif path.suffix == ".jsonl":
            events = validator("events")
            assert not events.is_valid({"event": "case"}), (
                "a case without a verdict passes"
            )
            for line in path.read_bytes().splitlines():
                events.validate(json.loads(line))
        elif path.stem in ("findings", "mutants", "comparison"):
            validator(path.stem).validate(json.loads(path.read_bytes()))
        else:
            results.validate(json.loads(path.read_bytes()))
        print(f"{path}: valid")


if __name__ == "__main__":
    main()
