"""Another path to these names."""

from apicompat.resolve.type_changes import SELF as SELF
from apicompat.resolve.type_changes import Bounds as Bounds
from apicompat.resolve.type_changes import bound_of as bound_of
from apicompat.resolve.type_changes import expand as expand
