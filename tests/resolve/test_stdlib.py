import builtins

from apicompat.resolve import stdlib


def test_the_builtin_hierarchy_is_the_real_one():
    classes = {name: cls for name, cls in vars(builtins).items() if stdlib.find(name)}
    assert {"dict", "KeyError", "IOError"} <= classes.keys()
    for name, cls in classes.items():
        for other, base in classes.items():
            assert stdlib.is_subclass(name, other) == issubclass(cls, base), (name, other)


def test_a_class_is_known_by_each_of_its_names():
    assert stdlib.find("json.JSONEncoder") == stdlib.find("json.encoder.JSONEncoder")
    assert stdlib.is_subclass("dict", "Mapping")
    assert stdlib.is_subclass("dep.Thing", "Mapping") is None


def test_classes_of_every_supported_python_are_known_whichever_runs_this():
    assert stdlib.is_subclass("PythonFinalizationError", "RuntimeError")  # from 3.13
    assert stdlib.is_subclass("bytes", "Buffer")  # from 3.12
    assert stdlib.is_subclass("asynchat.async_chat", "asyncore.dispatcher")  # until 3.11


def test_a_member_counts_only_if_every_supported_python_has_it():
    members = stdlib.find("KeyError").members
    assert "with_traceback" in members
    assert "add_note" not in members


def test_positional_parameters():
    key, default = stdlib.positional_parameters("dict", "get")
    assert key.default is None and default.default is not None
    assert stdlib.positional_parameters("dict", "update") is None


def test_a_name_in_a_golden_imports_nothing(library):
    trap = "raise SystemExit('imported')"
    library.write({"colorsys.py": trap, "evil.py": trap})
    modules = ("evil", "this", "colorsys", "unittest.__main__")
    bases = "".join(f"is_instance: \"<class '{name}.A'>\" " for name in modules)
    library.write({"goldens/pkg.-client.pbtxt": f'path: "pkg.Client" tf_class {{ {bases} }}'})
    assert ("base-removed", "pkg.Client") in library.findings("check")
