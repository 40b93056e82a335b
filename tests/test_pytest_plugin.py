"""`pytest --apicompat`."""

import sys


def test_the_pytest_plugin(library):
    def run(*words, code):
        return library.call(sys.executable, "-m", "pytest", "-q", *words, code=code).stdout

    assert "1 passed" in run("--apicompat", code=0)
    library.module("")
    assert "pytest --apicompat-update" in run("--apicompat", "-n", "2", code=1)
    assert "1 golden removed" in run("--apicompat-update", code=0)
    library.run("check")
    library.module("def f(:")
    assert "apicompat: error: importing pkg failed" in run("--apicompat", code=1)
    library.write(
        {
            "test_light.py": """
                import sys
                def test():
                    assert {m for m in sys.modules if m.startswith(('apicompat.', 'google.protobuf', 'click'))} == {'apicompat.pytest_plugin'}
            """
        }
    )
    assert "1 passed" in run(code=0)
