"""Another path to these names."""

from apicompat.resolve.hierarchy import Answer as Answer
from apicompat.resolve.hierarchy import every as every
from apicompat.resolve.hierarchy import some as some
