"""Reading goldens as people and merges leave them."""

import pytest

# On one line, or git would take it for a conflict in this file.
CONFLICT = b'path: "pkg.Client"\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n'


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: b"# reviewed\n" + text.replace(b"\n", b"  # ok\n"),
        lambda text: text.replace(b"  ", b"\t").replace(b": ", b" :  ").replace(b", ", b","),
        lambda text: text.decode().encode("utf-16"),
    ],
)
def test_a_golden_that_means_the_same_passes_and_is_not_rewritten(library, respell):
    respelled = {name: respell(text) for name, text in library.goldens().items()}
    library.write({f"goldens/{name}": text for name, text in respelled.items()})
    library.run("check")
    library.run("update")
    assert library.goldens() == respelled


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CONFLICT, "pkg.-client.pbtxt:2: merge-conflict markers"),
        (
            """
            path: "pkg.Client"
            tf_class {
              colour: 1
            }
            """,
            "pkg.-client.pbtxt:3: malformed",
        ),
        (
            """
            path: "pkg.Client"
            tf_class {
             member_method {
             name: "get"
             argspec: "?"
            }}
            """,
            "pkg.-client.pbtxt:4: malformed",
        ),
        (
            """
            path: "pkg.Other"
            tf_class {}
            """,
            "its path should be",
        ),
        (b"", "pkg.-client.pbtxt:1: malformed"),
        (b"\xff\x00", "not UTF-8"),
    ],
)
def test_a_malformed_golden_is_named_and_repaired(library, text, expected):
    before = library.goldens()
    library.write({"goldens/pkg.-client.pbtxt": text})
    assert expected in library.error("check")
    assert "Repaired" in library.run("update").stdout
    assert library.goldens() == before
