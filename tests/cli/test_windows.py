import pytest

from apicompat.cli.windows import expand


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["impact", "*.py"], ["impact", "a.py", "b.py"]),
        (["--against", "*.whl"], ["--against", "pkg.whl"]),
        (["--optional", "pkg.*", "*.py"], ["--optional", "pkg.*", "a.py", "b.py"]),
        (["--reason", "~"], ["--reason", "~"]),
        (["*.txt", "%PATH%", "v1~1"], ["*.txt", "%PATH%", "v1~1"]),
        (["[ab].py.old"], ["[ab].py.old"]),
    ],
)
def test_only_paths_are_expanded(tmp_path, monkeypatch, words, expected):
    for name in ("a.py", "b.py", "pkg.whl", "a.py.old", "[ab].py.old"):
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    assert expand(words) == expected
