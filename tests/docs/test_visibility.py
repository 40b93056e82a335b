"""Markers that keep objects out of the docs."""


def test_markers_hide_objects_from_the_docs_and_not_from_the_goldens(project):
    project.module('''
        def _mark(name):
            def mark(marked):
                setattr(getattr(marked, "fget", getattr(marked, "__func__", marked)), "_tf_docs_" + name, None)
                return marked
            return mark
        @_mark("do_not_document")
        class Hidden:
            def inside(self): ...
        def meta():
            """[TODO] :meta private:"""
        class Base:
            """Base."""
            @_mark("do_not_document")
            @property
            def once(self): ...
            @_mark("do_not_doc_inheritable")
            @classmethod
            def never(cls): ...
            @_mark("tools_for_subclass_implementers")
            def hook(self): ...
            @_mark("tools_for_subclass_implementers")
            def again(self): ...
        class Child(Base):
            @property
            def once(self): ...
            @classmethod
            def never(cls): ...
            def hook(self): ...
            @_mark("doc_in_current_and_subclasses")
            def again(self): ...
    ''')
    assert [path for _, path in project.findings("docs", code=0)] == [
        "pkg.Base.again",
        "pkg.Base.hook",
        "pkg.Child.again",
        "pkg.Child.once",
    ]
    assert "pkg.Hidden" in project.api().classes
