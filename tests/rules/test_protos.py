"""Real generated message classes, written as `tf_proto`."""

import pytest

MODULE = '''
from google.protobuf import descriptor_pb2 as _pb2, descriptor_pool as _pool, text_format as _text
from google.protobuf.internal import builder as _builder
_file = _text.Parse("""name: "job.proto" package: "demo" %s""", _pb2.FileDescriptorProto())
DESCRIPTOR = _pool.Default().AddSerializedFile(_file.SerializeToString())
_builder.BuildMessageAndEnumDescriptors(DESCRIPTOR, globals())
_builder.BuildTopDescriptorsAndMessages(DESCRIPTOR, "job_pb2", globals())
'''
SCHEMA = """
message_type { name: "Job"
  field { name: "id" number: 1 label: LABEL_OPTIONAL type: TYPE_INT32 }
  enum_type { name: "State" value { name: "NEW" number: 0 } value { name: "DONE" number: 5 } }
}
enum_type { name: "Level" value { name: "LOW" number: 0 } value { name: "HIGH" number: 7 } }
"""
EXTRA = 'field { name: "x" number: 2 label: LABEL_%s type: TYPE_BOOL } enum_type { name: "State"'


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("number: 1", "number: 2", [("proto-number-changed", "pkg.Job.id")]),
        ("number: 5", "number: 6", [("proto-number-changed", "pkg.Job.State.DONE")]),
        ("INT32", "STRING", [("proto-field-changed", "pkg.Job.id")]),
        ("OPTIONAL", "REPEATED", [("proto-field-changed", "pkg.Job.id")]),
        ('"id"', '"key"', [("proto-field-removed", "pkg.Job.id")]),
        ('enum_type { name: "State"', EXTRA % "OPTIONAL", [("proto-field-added", "pkg.Job.x")]),
        ('enum_type { name: "State"', EXTRA % "REQUIRED", [("proto-field-changed", "pkg.Job.x")]),
        ("INT32", 'INT32 default_value: "4"', [("unclassified-change", "pkg.Job.id")]),
        ("INT32", "INT32 options { deprecated: true }", [("deprecation-added", "pkg.Job.id")]),
        ("number: 7", "number: 8", [("proto-number-changed", "pkg.Level.HIGH")]),
    ],
)
def test_a_change_to_a_message(project, old, new, expected):
    project.module(MODULE % SCHEMA)
    project.run("update")
    assert project.read("goldens/pkg.-job.pbtxt").startswith(
        'path: "pkg.Job"\ntf_proto {\n  descriptor {'
    )
    project.module(MODULE % SCHEMA.replace(old, new))
    assert project.findings("check") == expected


def test_the_backend_does_not_show(project):
    project.module(MODULE % SCHEMA)
    project.run("update")
    project.run("check", "--no-cache", PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION="python")
