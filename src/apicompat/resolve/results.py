"""Another path to these names."""

from apicompat.resolve.callables import METHOD_FOR_RESULT as METHOD_FOR_RESULT
from apicompat.resolve.callables import CallResult as CallResult
from apicompat.resolve.callables import delivered_type as delivered_type
from apicompat.resolve.callables import keeps_result as keeps_result
from apicompat.resolve.callables import result_of as result_of
