"""The parts of the `library` fixture's source, and the commands that its releases meet."""

FETCH = """
def fetch(url, timeout=10): ...
"""
CLIENT = """
class Client:
    def get(self): ...
"""
GATE = ("check", "--against", "latest-tag")
ACCEPT = ("accept", "--against", "latest-tag", "--reason")


def change(project, source):
    """Change the package, and record that in its goldens."""
    project.module(source)
    project.run("update")
