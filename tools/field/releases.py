"""`diff` on pinned pairs of releases, held to the labels in releases.toml."""

import functools
import tomllib
from concurrent.futures import ThreadPoolExecutor

from environments import WORK
from field.stored import HERE, apicompat, as_lines, compare_with_stored, findings_of
from pythons import require


def run(names, store):
    """Yields what contradicts a label."""
    settings = tomllib.loads((HERE / "releases.toml").read_text(encoding="utf-8"))
    pairs = [each for each in settings["pair"] if not names or name_of(each) in names]
    options = ["--python", str(require("3.12")), "--exclude-newer", settings["exclude-newer"]]
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(functools.partial(diff, options), pairs)
        for pair, result in zip(pairs, results, strict=True):
            if result.returncode > 1:
                yield f"{pair['old']}: {result.stderr.splitlines()[-1]}"
                continue
            findings = findings_of(result)
            compare_with_stored(name_of(pair), as_lines(findings), store=store)
            yield from contradictions(pair, findings)


def name_of(pair):
    return pair["old"].partition("==")[0]


def diff(options, pair):
    folder = WORK / "field" / "releases"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pyproject.toml").touch()
    options = ["--format", "json", *options, *pair.get("options", ())]
    return apicompat("diff", pair["old"], pair["new"], *options, folder=folder)


def contradictions(pair, findings):
    breaking = set()
    for finding in findings:
        if finding["severity"] == "breaking":
            breaking.update([finding["path"], *finding["also"]])
    for path in sorted(set(pair.get("breaks", ())) - breaking):
        yield f"{pair['new']}: {path} breaks callers, and is not reported as breaking"
    for path in sorted(set(pair.get("works", ())) & breaking):
        yield f"{pair['new']}: {path} works, and is reported as breaking"
