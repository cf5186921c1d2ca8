"""Runs a command once: python command.py PROGRAM ARGUMENT...

Prints its seconds and its peak megabytes. Started from the benchmark's own large process, a command would be
charged with the time to copy that process.
"""
import json
import os
import subprocess
import sys
import tempfile
import time

with tempfile.TemporaryFile() as output:
    start = time.perf_counter()
    child = subprocess.Popen(sys.argv[1:], stdout=output, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    # A batch in which one mask is too small exits with 1, after printing every row.
    if status != 0 and output.tell() == 0:
        sys.exit(f"{sys.argv[1:3]} failed")
megabytes = usage.ru_maxrss * (1e-6 if sys.platform == "darwin" else 1024e-6)
print(json.dumps({"seconds": seconds, "megabytes": megabytes}))
