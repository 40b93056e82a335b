"""Each way in which a project named `pkg` may declare its version, as the files that do it."""

DYNAMIC = '[project]\nname = "pkg"\ndynamic = ["version"]\n'
IN_MODULE = {"src/pkg/_about.py": '__version__: str = "{version}"  # bumped by hand\n'}

DECLARING = {
    "static": {"pyproject.toml": '[project]\nname = "pkg"\nversion = "{version}"\n'},
    "poetry": {"pyproject.toml": '[tool.poetry]\nname = "pkg"\nversion = "{version}"\n'},
    "poetry beside [project]": {
        "pyproject.toml": DYNAMIC
        + '[tool.poetry]\nversion = "{version}"\n'
        + '[build-system]\nbuild-backend = "poetry.core.masonry.api"\n'
    },
    "hatch.toml": {
        "pyproject.toml": DYNAMIC,
        "hatch.toml": '[version]\npath = "src/pkg/_about.py"\n',
        **IN_MODULE,
    },
    "hatch": {
        "pyproject.toml": DYNAMIC + '[tool.hatch.version]\npath = "src/pkg/_about.py"\n',
        **IN_MODULE,
    },
    "hatch with a pattern": {
        "pyproject.toml": DYNAMIC
        + "[tool.hatch.version]\npath = 'NEWS'\npattern = '^Release (?P<version>.+)$'\n",
        "NEWS": "News\nRelease {version}\n",
    },
    "pdm": {
        "pyproject.toml": DYNAMIC
        + '[tool.pdm.version]\nsource = "file"\npath = "src/pkg/_about.py"\n',
        **IN_MODULE,
    },
    "flit": {
        "pyproject.toml": DYNAMIC
        + '[build-system]\nbuild-backend = "flit_core.buildapi"\n'
        + '[tool.flit.module]\nname = "pkg._about"\n',
        "src/pkg/_about.py": "from ._number import NUMBER as __version__\n",
        "src/pkg/_number.py": 'NUMBER = "{version}"\n',
    },
    "setuptools attr": {
        "pyproject.toml": DYNAMIC
        + '[tool.setuptools.dynamic]\nversion.attr = "pkg._about.__version__"\n',
        **IN_MODULE,
    },
    "setuptools file": {
        "pyproject.toml": DYNAMIC + '[tool.setuptools.dynamic]\nversion.file = ["VERSION"]\n',
        "VERSION": "{version}\r\n",
    },
    "setup.cfg": {
        "pyproject.toml": "",
        "setup.cfg": "[metadata]\nname = pkg\nversion = attr: pkg._about.__version__\n",
        **IN_MODULE,
    },
    "setup.py": {
        "pyproject.toml": "",
        "setup.py": 'from setuptools import setup\nV = "{version}"\nsetup(name="pkg", version=V)\n',
    },
    "maturin": {
        "pyproject.toml": DYNAMIC + '[build-system]\nbuild-backend = "maturin"\n',
        "Cargo.toml": '[package]\nversion = "{version}"\n',
    },
    "meson": {
        "pyproject.toml": DYNAMIC + '[build-system]\nbuild-backend = "mesonpy"\n',
        "meson.build": "project('pkg', 'c',\n  meson_version: '>=1',\n  version: '{version}')\n",
    },
}
FROM_TAGS = {
    "scm": {"pyproject.toml": DYNAMIC + "[tool.setuptools_scm]\n"},
    "hatch-vcs": {"pyproject.toml": DYNAMIC + '[tool.hatch.version]\nsource = "vcs"\n'},
    "poetry's plugin": {
        "pyproject.toml": '[tool.poetry]\nname = "pkg"\nversion = "0.1.0"\n'
        "[tool.poetry-dynamic-versioning]\nenable = true\n"
    },
    "zero": {"pyproject.toml": '[project]\nname = "pkg"\nversion = "0.0.0.dev0"\n'},
}


def with_version(files, version):
    return {name: text.replace("{version}", version) for name, text in files.items()}
