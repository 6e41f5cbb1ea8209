"""Java text in, numbers out. Knows no git, LSP or terminal."""

import os

# ONNX Runtime reads this as it is imported, and its own switch comes too late. Set here, it precedes
# every import of ours.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
