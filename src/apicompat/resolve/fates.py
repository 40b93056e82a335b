"""Another path to these names."""

from apicompat.resolve.hierarchy import Fate as Fate
from apicompat.resolve.hierarchy import fate_of as fate_of
