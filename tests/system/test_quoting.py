import json
import subprocess
import sys

import pytest

from apicompat.system import quoting

WORDS = ["plain", "", "pkg.f*", "two words", "it's", 'say "no"', "a&b|c", "C:\\a b\\", "é,ü"]


def test_the_systems_shell_gives_the_words_back():
    code = "import json, sys; print(json.dumps(sys.argv[1:]))"
    command = quoting.join([sys.executable, "-c", code, *WORDS])
    assert json.loads(subprocess.check_output(command, shell=True)) == WORDS


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("src/pkg/a.py", "src/pkg/a.py"),
        ("pkg.*", '"pkg.*"'),
        ("a,b", '"a,b"'),
        (r".venv\Scripts", r'".venv\Scripts"'),
        ("a b\\", r'"a b\\"'),
        (r"a\"b", r'"a\\\"b"'),
    ],
)
def test_windows_gets_double_quotes(word, quoted):
    assert quoting.quote_for_windows(word) == quoted
