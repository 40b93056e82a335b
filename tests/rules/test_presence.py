import pytest

from apicompat import compare


def test_a_likely_rename_is_suggested(library):
    library.module("""
        def fetch_url(url, timeout=10): ...
        def other(): ...

        class Client:
            def obtain(self): ...
    """)
    messages = [each["message"] for each in library.report("check")["findings"][:2]]
    assert messages == [
        "method 'get' was removed; renamed to 'obtain'?",
        "function 'fetch' was removed; renamed to 'fetch_url'?",
    ]


@pytest.mark.parametrize(
    ("name", "hint"), [("retries", ""), ("colours", "; renamed to 'colours'?")]
)
def test_only_its_name_can_suggest_that_an_attribute_was_renamed(project, name, hint):
    source = """
        class C:
            def __init__(self):
                self.{} = 1
    """
    project.module(source.format("colour"))
    project.run("update")
    project.module(source.format(name))
    message = project.report("check")["findings"][0]["message"]
    assert message == f"attribute 'colour' was removed{hint}"


def test_an_ordering_that_a_base_lost_does_not_hide_another(project):
    project.module("""
        class Base:
            def __lt__(self, other): ...
        class Derived(Base):
            def __gt__(self, other): ...
    """)
    old = project.api()
    project.module("class Base: ...\nclass Derived(Base): ...")
    paths = {each.path for each in compare(old, project.api())}
    assert paths == {"pkg.Base.__lt__", "pkg.Derived.__gt__"}
