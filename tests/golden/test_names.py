"""The names of goldens' files."""


def test_names_that_differ_only_in_case_get_distinct_files(project):
    long = "Long" * 80
    project.module(f"""
        class Config: ...
        class É: ...
        class é: ...
        class {long}: ...
        class {long}x: ...
    """)
    project.module("", "config")
    project.run("update")
    assert len({name.lower() for name in project.goldens()}) == 8
    assert all(name.isascii() and len(name) < 200 for name in project.goldens())
    project.run("check")
