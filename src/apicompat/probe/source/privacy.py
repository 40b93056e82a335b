"""Modules whose docstring tells users to keep out."""

from __future__ import annotations

import ast
import re

_KEEP_OUT = re.compile(
    r"""
    \b(this|the\ contents\ of\ this)\ (sub)?(module|package|file)(\ and\ [\w ]{1,30})?\ (is|are)\s
        ((considered|intended|meant|strictly|purely|entirely|only|to\ be|an?|for)\ )*
        (private|internal|implementation\ detail|not\ (a\ )?(part\ of|public)(\ [\w']+){0,3}\ api)
    | \beverything\ (in\ this\ module|here)\ is\ (considered\ )?(private|internal)
    | \A\W*(private|internal)\ (api|module)\b
    | \A\W*(for\ )?internal\ use\ only
    | :meta\ private:
    """,
    re.IGNORECASE | re.VERBOSE,
)


def says_private(module: ast.Module) -> bool:
    words = (ast.get_docstring(module, clean=False) or "").replace("*", "").split()
    return _KEEP_OUT.search(" ".join(words)) is not None
