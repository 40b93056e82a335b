"""Another path to these names."""

from apicompat.rules.comparison import across_starts as across_starts
from apicompat.rules.comparison import start_of as start_of
