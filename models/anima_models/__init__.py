"""The models behind the engine's ports: appraisal, embeddings and voices."""

import os

# onnxruntime's official builds keep a device id and upload usage events, unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
