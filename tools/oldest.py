"""Run tests under the lowest declared version of each dependency, of pytest and of pre-commit.

They get an environment of their own, so that nothing which they forgot to require is there by luck.
Arguments go to pytest, in place of the usual tests.
"""

import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import yaml
from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".work" / "oldest-environment"
PYTHON = HOME / "bin" / "python"
# What the tests need besides, in any version.
HELPERS = ["hypothesis", "pytest-xdist"]
TESTS = {
    "pytest": ["tests/test_pytest_plugin.py"],  # the slowest goes first
    "click": ["tests/cli/test_commands.py"],
    "deepdiff": [
        "tests/rules/test_pair.py::test_a_fact_that_no_rule_knows_is_a_warning_whatever_else_was_found",
        "tests/rules/test_pair.py::test_a_field_that_a_rule_judges_only_in_part",
    ],
    "libcst": [
        "tests/impact/test_newer_syntax.py",
        "tests/impact/test_fixes.py",
    ],
    "packaging": ["tests/release/test_tags.py"],
    "pathspec": ["tests/docs/listing/test_pages.py::test_only_what_is_built_is_listed"],
    "poetry-core": ["tests/project/test_metadata.py::test_poetrys_syntax_for_pythons"],
    "protobuf": [
        "tests/golden/test_store.py",
        "tests/rules/test_protos.py::test_fields_that_only_a_later_protobuf_knows_are_passed_over",
        "tests/rules/test_protos.py::test_the_backend_does_not_show",
        "tests/rules/test_protos.py::test_a_change_to_a_message[OPTIONAL-REPEATED-expected3]",
    ],
    "pyyaml": ["tests/docs/listing/test_reading.py"],
    "ruff": ["tests/release/test_pythons.py"],
    "tomlkit": [
        "tests/project/test_settings_file.py",
        "tests/release/test_ledger.py::test_every_comment_stays",
        "tests/release/test_ledger.py::test_stale_entries_can_be_dropped",
    ],
    "uv": [
        "tests/sides/test_releases.py::test_an_index_with_a_copy_of_a_public_file_hides_no_other_version",
        "tests/sides/test_releases.py::test_the_date_is_for_the_dependencies_alone",
    ],
    "pre-commit": ["tests/end_to_end/test_hook_manifest.py"],
}


def lowest_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = [Requirement(text) for text in project["dependencies"]]
    for requirement in map(Requirement, project["optional-dependencies"]["dev"]):
        if requirement.name == "pytest":
            requirements.append(requirement)
    needed = [each for each in requirements if not each.marker or each.marker.evaluate()]
    versions = {requirement.name: floor_of(requirement) for requirement in needed}
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())
    (versions["pre-commit"],) = {hook["minimum_pre_commit_version"] for hook in hooks}
    return versions


def floor_of(requirement):
    for specifier in requirement.specifier:
        if specifier.operator in (">=", "~=", "=="):
            return specifier.version
    sys.exit(f"pyproject.toml gives {requirement.name} no lowest version")


def install(versions):
    pins = [f"{name}=={version}" for name, version in versions.items()]
    stamp = HOME / "installed.txt"
    wanted = "\n".join([*pins, *HELPERS])
    if stamp.exists() and stamp.read_text() == wanted:
        return
    venv.create(HOME, clear=True, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", PYTHON]
    subprocess.run([*pip, "install", "-q", "--no-compile", "-e", ROOT, *pins, *HELPERS], check=True)
    stamp.write_text(wanted)


def main():
    versions = lowest_versions()
    if untested := versions.keys() - TESTS.keys():
        sys.exit(f"tools/oldest.py names no tests for {', '.join(sorted(untested))}")
    install(versions)
    print(", ".join(f"{name} {version}" for name, version in versions.items()), flush=True)
    tests = sys.argv[1:] or [test for group in TESTS.values() for test in group]
    sys.exit(subprocess.call([PYTHON, "-m", "pytest", "-q", "-n", "auto", *tests], cwd=ROOT))


if __name__ == "__main__":
    main()
