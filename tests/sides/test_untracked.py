"""What `--hook` finds that a commit would leave out."""


def test_the_hook_flag_sees_an_untracked_golden(library):
    library.commit()
    library.run("check", "--hook")
    library.git("rm", "-q", "--cached", "goldens/pkg.pbtxt")
    assert library.findings("check", "--hook") == [("goldens-unsettled", "pkg")]
    library.run("check")


def test_the_hook_flag_sees_an_untracked_module_whose_golden_is_staged(library):
    library.commit()
    library.module("def f(): ...", "fresh")
    library.run("update")
    library.git("add", "goldens")
    assert "git add goldens src/pkg/fresh.py" in library.run("check", "--hook", code=1).stdout
