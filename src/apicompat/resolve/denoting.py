"""Another path to these names."""

from apicompat.resolve.values import is_empty as is_empty
from apicompat.resolve.values import is_sentinel as is_sentinel
from apicompat.resolve.values import same_value as same_value
