"""What SConstruct shares with the SConscripts."""

from typing import Any

from targets.model import Target


class Project:
    env: Any
    target: Target  # the one named on the command line
    libraries: dict[str, Any]  # each target's archives
    models: dict[str, Any]  # the library for the host, without sanitizers
    tool: Any
    tool_environment: Any  # with the libraries that the command uses
    tool_library: Any  # its objects, for tests to take from


project = Project()
