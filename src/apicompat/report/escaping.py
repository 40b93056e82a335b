"""Another path to these names."""

from apicompat.report import visible as visible
