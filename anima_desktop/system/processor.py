"""The instruction sets of the installers' llama.cpp. A processor without one would end the process, so ask first."""

import platform
import sys
from importlib import import_module

INSTRUCTION_SETS = {"SSE42": "SSE42", "AVX": "AVX", "AVX2": "AVX2", "FMA": "FMA3", "F16C": "F16C", "BMI2": "BMI2"}
"""llama.cpp's name for each, and NumPy's."""


def is_x86() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")


def obstacle() -> str:
    """One line that says why no local model can run, or nothing. A build from source suits its own processor."""
    if not (getattr(sys, "frozen", False) and is_x86()):
        return ""
    present = import_module("numpy._core._multiarray_umath").__cpu_features__
    if lacking := [name for name, feature in INSTRUCTION_SETS.items() if not present[feature]]:
        return (
            f"this processor lacks {', '.join(lacking)}, which the installed Anima needs for a local model: "
            "use the plain voice or a remote one, or install Anima from source"
        )
    return ""


class Guard:
    """In `sys.meta_path`, it stands before every import of llama.cpp."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "llama_cpp" and (cause := obstacle()):
            from anima_engine.ports import VoiceError

            raise VoiceError(cause)
