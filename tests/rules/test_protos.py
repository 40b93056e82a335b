"""Real generated message classes, written as `tf_proto`."""

import pytest

from tests.support.projects import Project

pytestmark = pytest.mark.xdist_group("protos")

MODULE = '''
from google.protobuf import descriptor_pb2 as _pb2, descriptor_pool as _pool, text_format as _text
from google.protobuf.internal import builder as _builder
_file = _text.Parse("""name: "%(name)s.proto" package: "%(name)s" %(schema)s""", _pb2.FileDescriptorProto())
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
EDITS = [
    ("number: 1", "number: 2", [("proto-number-changed", "Job.id")]),
    ("number: 5", "number: 6", [("proto-number-changed", "Job.State.DONE")]),
    ("INT32", "STRING", [("proto-field-changed", "Job.id")]),
    ("OPTIONAL", "REPEATED", [("proto-field-changed", "Job.id")]),
    ('"id"', '"key"', [("proto-field-removed", "Job.id")]),
    ('enum_type { name: "State"', EXTRA % "OPTIONAL", [("proto-field-added", "Job.x")]),
    ('enum_type { name: "State"', EXTRA % "REQUIRED", [("proto-field-changed", "Job.x")]),
    ("INT32", 'INT32 default_value: "4"', [("unclassified-change", "Job.id")]),
    ("INT32", "INT32 options { deprecated: true }", [("deprecation-added", "Job.id")]),
    ("number: 7", "number: 8", [("proto-number-changed", "Level.HIGH")]),
]


def write_schemas(project, schemas):
    """Each is a module of its own, so that one probe serves them all."""
    project.module("")
    for number, schema in enumerate(schemas):
        project.module(MODULE % {"name": f"job{number}", "schema": schema}, f"job{number}")


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("protos") / "project")
    write_schemas(project, [SCHEMA] * len(EDITS))
    project.run("update")
    return project


@pytest.fixture(scope="module")
def findings(recorded, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("protos") / "project")
    project.copy_from(recorded)
    write_schemas(project, [SCHEMA.replace(old, new) for old, new, _ in EDITS])
    return project.findings("check")


def test_a_message_is_written_as_its_descriptor(recorded):
    assert recorded.read("goldens/pkg.job0.-job.pbtxt").startswith(
        'path: "pkg.job0.Job"\ntf_proto {\n  descriptor {'
    )


@pytest.mark.parametrize(("old", "new", "expected"), EDITS)
def test_a_change_to_a_message(findings, old, new, expected):
    module = f"pkg.job{EDITS.index((old, new, expected))}."
    told = [(rule, path.removeprefix(module)) for rule, path in findings if path.startswith(module)]
    assert told == expected


def test_the_backend_does_not_show(recorded):
    recorded.run("check", "--no-cache", PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION="python")


def test_fields_that_only_a_later_protobuf_knows_are_passed_over(recorded, project):
    project.copy_from(recorded)
    name = "goldens/pkg.job0.-job.pbtxt"
    later = 'name: "Job" visibility: VISIBILITY_EXPORT still_to_come { level: 3 }'
    project.write({name: project.read(name).replace('name: "Job"', later)})
    assert "VISIBILITY" in project.read(name)
    project.run("check")
