"""The Ski simulator, the one tool that the tests may go without."""

import shutil

NO_SKI = "the Ski simulator (bski) is not on PATH"


def has_ski():
    return shutil.which("bski") is not None
