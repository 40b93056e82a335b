import pytest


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
