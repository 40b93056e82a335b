"""Modules whose docstring tells users to keep out."""

from __future__ import annotations

import ast
import re

# The word must end its phrase: in "private keys" it is about another thing.
_ENDS = r"(?=\s*($|[.,;:!(]|-\s|--|\N{EM DASH}|(and|only|so|to)\b))"
_KEEP_OUT = re.compile(
    rf"""
    \b(this|the\ contents\ of\ this)\ (sub)?(module|package|file)(\ and\ [\w ]{{1,30}})?\ (is|are)\s
        ((considered|intended|meant|strictly|purely|entirely|only|to\ be|an?|for)\ )*
        ( (private|internal)(\ (api|module|package))?{_ENDS}
        | (private|internal)\ (use|usage|implementation\ details?)\b
        | implementation\ detail
        | not\ (a\ )?part\ of(\ [\w']+){{0,3}}\ api\b
        | not\ (a\ )?public\ api{_ENDS}
        )
    | \beverything\ (in\ this\ module|here)\ is\ (considered\ )?(private|internal)(\ api)?{_ENDS}
    | \A\W*(private|internal)\ module({_ENDS}|\ (for|that|which|with|containing)\b)
    | \A\W*(private|internal)\ api\W+((do\ not|don't)\ (use|import|rely)|(may|subject\ to)\ change)
    | \A\W*(for\ )?internal\ use\ only
    | :meta\ private:
    """,
    re.IGNORECASE | re.VERBOSE,
)


def says_private(module: ast.Module) -> bool:
    words = (ast.get_docstring(module, clean=False) or "").replace("*", "").split()
    return _KEEP_OUT.search(" ".join(words)) is not None
