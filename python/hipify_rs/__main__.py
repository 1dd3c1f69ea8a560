"""`python -m hipify_rs`, for when the program's folder is not on PATH."""

import os
import signal
import subprocess
import sys

from ._binary import HipifyError, find_binary


def main() -> int:
    try:
        command = [find_binary(), *sys.argv[1:]]
    except HipifyError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    if os.name == "posix":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # The console sends Ctrl-C to the program too.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
