"""Another path to these names."""

from apicompat.resolve.callables import Constructor as Constructor
from apicompat.resolve.callables import constructors_of as constructors_of
