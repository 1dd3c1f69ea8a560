"""Stands in for a compiler. It opens what it is given, does what the source says, and records each run.

A source may hold `sleep SECONDS`, `allocate MEBIBYTES`, `die above JOBS` (of those running) and `fail`.
"""

import json
import os
import re
import shlex
import signal
import sys
import time


def main():
    state = os.environ["RECORDS"]
    args = []
    for arg in sys.argv[1:]:
        if arg.startswith("@"):
            with open(arg[1:], encoding="utf-8") as response:
                args += shlex.split(response.read())
        else:
            args.append(arg)
    source = args[args.index("-c") + 1] if "-c" in args else None
    text = ""
    for path in [source] if source else [arg for arg in args if arg.endswith(".o")]:
        with open(path, encoding="utf-8") as file:
            text += file.read()

    def number(name):
        found = re.search(name + r" ([\d.]+)", text)
        return float(found[1]) if found else None

    start = time.monotonic()
    mark = os.path.join(state, f"running-{os.getpid()}")
    os.mkdir(mark)
    memory = b"x" * (int(number("allocate") or 0) << 20)
    time.sleep(number("sleep") or 0)
    beside = sum(name.startswith("running-") for name in os.listdir(state))
    with open("/proc/self/statm") as statm:
        resident = int(statm.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    record = {"source": source, "args": args, "start": start, "end": time.monotonic(), "resident": resident}
    with open(os.path.join(state, "log"), "a") as log:
        log.write(json.dumps(record) + "\n")
    del memory
    os.rmdir(mark)
    if number("die above") is not None and beside > number("die above"):
        os.kill(os.getpid(), signal.SIGKILL)
    if "fail" in text:
        sys.exit(f"{source}:1:1: error: as asked")
    with open(args[args.index("-o") + 1], "w"):
        pass


main()
