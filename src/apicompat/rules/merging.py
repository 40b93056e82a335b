"""Another path to these names."""

from apicompat.rules.comparison import Merger as Merger
