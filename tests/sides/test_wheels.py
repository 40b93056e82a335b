"""Which of a wheel's files are its packages."""

from pathlib import PurePath

import pytest

from apicompat.sides.wheels import wheel_packages

LIB = "lib/__init__.py"


@pytest.mark.parametrize(
    ("files", "packages"),
    [
        ([LIB, "lib.libs/libz-1a2b.so", "lib.libs/load.py", "lib/.dylibs/libz.so"], ["lib"]),
        ([LIB, "c787785866c7__mypyc.cpython-312-x86_64-linux-gnu.so", "ab__mypyc.py"], ["lib"]),
        ([LIB, "_lib_backend.abi3.so", "_private/__init__.py"], ["lib"]),
        ([LIB, "libhelper.so", "lib_libs/libz.so", "lib64/libz.so.1"], ["lib"]),
        ([LIB, "../../../bin/tool.py", "lib.data/scripts/a.py", "lib-stubs/a.py"], ["lib"]),
        ([LIB, "tests/__init__.py", "docs/conf.py", "setup.py", "conftest.py"], ["lib"]),
        ([LIB, "other.py", "fast.cp312-win_amd64.pyd"], ["fast", "lib", "other"]),
        (["acme/one/__init__.py", "acme/two/deep/a.py", "acme/_own/a.py"], ["acme.one", "acme.two.deep"]),
        (["acme/one/__init__.py", "acme/one/tests/a.py", "acme/tests/a.py"], ["acme.one"]),
        (["acme/one.py", "acme/two/__init__.py"], ["acme.one", "acme.two"]),
        (["plain/one.py", "plain/two/__init__.py"], ["plain"]),
        (["shared/__init__.py", "shared/one/__init__.py"], ["shared.one"]),
        (["tools/__init__.py"], ["tools"]),
    ],
)  # fmt: skip
def test_packages(tmp_path, files, packages):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared/__init__.py").write_text(
        "__path__ = __import__('pkgutil').extend_path(__path__, __name__)"
    )
    for name in files:
        if name.endswith((".so", ".pyd")):
            file = tmp_path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            is_extension = file.name.count(".") == 2
            file.write_text(f"PyInit_{file.name.partition('.')[0]}" if is_extension else "inflate")
    assert wheel_packages("acme-one", map(PurePath, files), tmp_path, []) == packages


def test_a_private_package_can_be_named(tmp_path):
    files = [PurePath(LIB), PurePath("_impl/__init__.py")]
    assert wheel_packages("lib", files, tmp_path, ["_impl", "absent"]) == ["_impl", "lib"]


def test_a_library_may_have_a_name_that_few_do(tmp_path):
    files = [PurePath("build/__init__.py"), PurePath("tests/__init__.py")]
    assert wheel_packages("build", files, tmp_path, []) == ["build"]
