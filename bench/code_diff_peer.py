"""Run by code-diff's own Python: code_diff_peer.py SECONDS

For each JSON line with two methods, prints the seconds that their diff took, up to SECONDS, or else `null`.
"""

import json
import signal
import sys
import time
from contextlib import suppress
from functools import cache
from importlib import import_module

code_diff, code_tokenize, parsers = map(import_module, ("code_diff", "code_tokenize", "code_ast.parsers"))
# Its own parser downloads a grammar at every use. This one takes the installed grammar, and is made once.
vars(code_tokenize)["ASTParser"] = cache(parsers.ASTParser)

signal.signal(signal.SIGALRM, signal.default_int_handler)

for line in sys.stdin:
    before, after = json.loads(line)
    start = time.perf_counter()
    try:
        with suppress(KeyboardInterrupt):
            signal.alarm(int(sys.argv[1]))
            code_diff.difference(before, after, lang="java").edit_script()
        print(time.perf_counter() - start, flush=True)
    except Exception:
        print("null", flush=True)
    signal.alarm(0)
