"""The `apicompat` command itself."""


def test_version_and_help(project):
    assert project.run("--version").stdout.startswith("apicompat 0.")
    for command in ("init", "update", "check", "accept", "diff", "docs", "rules"):
        assert (
            f"  apicompat {command}"
            in project.run(command, "--help").stdout.partition("Example")[2]
        )


def test_help_lists_the_commands_by_job(project):
    guarding, releasing = project.run("--help").stdout.split("Make a release:")
    assert "\n  check  " in guarding and "\n  next-version  " in releasing
