"""Reading source needs neither the model nor anything that looks at live objects."""

import sys


def test_the_companion_process_loads_little(project):
    script = "import sys, apicompat.probe.read; print(*sys.modules)"
    loaded = project.call(sys.executable, "-c", script).stdout.split()
    assert "apicompat.source.extraction" in loaded
    assert not {"apicompat.model", "apicompat.probe.objects", "dataclasses"} & set(loaded)
