"""`pytest --apicompat`. Every pytest run loads this module, so the work is imported on demand."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from apicompat.project.settings import Flags
    from apicompat.report.outcome import Outcome
    from apicompat.system.progress import Progress


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("apicompat")
    group.addoption(
        "--apicompat",
        action="store_true",
        help="add a test that the public API matches its goldens",
    )
    group.addoption(
        "--apicompat-update", action="store_true", help="rewrite the goldens from the public API"
    )


@pytest.hookimpl(trylast=True)  # after -k and -m: the flag asks for this test by name
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    if session.config.option.apicompat or session.config.option.apicompat_update:
        items.append(GoldensItem.from_parent(session, name="goldens", nodeid="apicompat::goldens"))


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    for report in terminalreporter.stats.get("passed", ()):
        for title, text in report.sections:
            if title == "Captured apicompat call":
                terminalreporter.section("apicompat")
                terminalreporter.write(text)


class GoldensItem(pytest.Item):
    def runtest(self) -> None:
        import click

        from apicompat.commands.workspace import run_everywhere
        from apicompat.project.checkout import find_root
        from apicompat.project.settings import Flags
        from apicompat.report import render
        from apicompat.system.errors import ApicompatError
        from apicompat.system.progress import Progress

        command = "update" if self.config.option.apicompat_update else "check"
        flags = Flags(folder=find_root(self.config.rootpath))
        try:
            outcome = run_everywhere(command, self._run_one, flags, Progress())
        except ApicompatError as error:
            raise pytest.fail.Exception(f"apicompat: error: {error}", pytrace=False) from None
        text = click.unstyle(render(outcome, "text"))
        if outcome.failing or outcome.errors:
            errors = [f"apicompat: error: {error}\n" for error in outcome.errors]
            pytest.fail("".join([text, *errors]), pytrace=False)
        if command == "update" or outcome.skipped:
            self.add_report_section("call", "apicompat", text)

    def _run_one(self, flags: Flags, progress: Progress) -> Outcome:
        from apicompat.commands.advice import CheckOptions
        from apicompat.commands.check import check
        from apicompat.commands.update import update
        from apicompat.project.checkout import load_checkout

        checkout = load_checkout(flags)
        # The environment under test is the one that runs pytest.
        checkout = checkout.with_settings(python=checkout.settings.python or sys.executable)
        if self.config.option.apicompat_update:
            return update(checkout, progress)
        return check(checkout, progress, CheckOptions("pytest --apicompat-update"))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, "the public API and its goldens"
