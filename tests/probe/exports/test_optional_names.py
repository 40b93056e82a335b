"""Names that a public module takes from one that can't be imported."""


def test_a_star_import_loses_only_what_it_would_have_taken(project):
    project.module("""
        try:
            from ._extra import *
        except ImportError:
            pass
    """)
    project.module(
        """
        import missing_extra
        __all__ = ["listed"]
        def listed(mode="unlisted"): ...
        def unlisted(): ...
        """,
        "_extra",
    )
    assert list(project.api(optional=("pkg._extra",)).skipped) == ["pkg.listed"]
