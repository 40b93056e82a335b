"""Modules whose docstring tells users to keep out."""

from __future__ import annotations

import ast
import re

# The word must end its phrase: in "private keys" it is about another thing.
_ENDS = r"(?=\s*($|[.,;:!(]|-\s|--|\N{EM DASH}|(and|only|so|to)\b(?!\s(public|external))))"
_KEEP_OUT = re.compile(
    rf"""
    \b(this|the\ contents\ of\ this)\ (sub)?(module|package|file)(\ and\ [\w ]{{1,30}})?\ (is|are)\s
        ((considered|intended|meant|strictly|purely|entirely|only|to\ be|an?)\ )*
        ( (private|internal)(\ (api|module|package))?{_ENDS}
        | (for\ )?(private|internal)\ (use|usage|implementation\ details?)\b
        | implementation\ detail
        | not\ (a\ )?part\ of(\ [\w']+){{0,3}}\ api\b
        | not\ (a\ )?public\ api{_ENDS}
        )
    | \beverything\ (in\ this\ module|here)\ is\ (considered\ )?(private|internal)(\ api)?{_ENDS}
    | \A\W*(private|internal)\ module({_ENDS}|\ (for|that|which|with|containing)\b)
    | \A\W*(private|internal)\ api\W+((do\ not|don't)\ (use|import|rely)|(may|subject\ to)\ change)
    | \A\W*(for\ )?internal\ use\ only
    """,
    re.IGNORECASE | re.VERBOSE,
)


def says_private(module: ast.Module) -> bool:
    docstring = ast.get_docstring(module, clean=False) or ""
    if any(line.strip() == ":meta private:" for line in docstring.splitlines()):
        return True
    return _KEEP_OUT.search(" ".join(docstring.replace("*", "").split())) is not None
