"""What SConstruct shares with the SConscripts."""

from typing import Any

from targets.model import Target


class Project:
    env: Any
    target: Target  # the one named on the command line
    libraries: dict[str, Any]  # each target's archives
    tool: Any


project = Project()
