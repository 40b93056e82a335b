import threading

from apicompat.golden.folder import read_folder
from tests.support.platforms import posix_only


@posix_only
def test_another_run_may_delete_goldens_while_they_are_read(tmp_path):
    files = [tmp_path / f"pkg.m{number}.pbtxt" for number in range(500)]
    for file in files:
        file.touch()
    deleter = threading.Thread(target=lambda: [file.unlink() for file in files[1:]])
    deleter.start()
    while deleter.is_alive():
        assert files[0].name in read_folder(tmp_path).files
