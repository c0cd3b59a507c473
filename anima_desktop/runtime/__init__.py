"""The running companion, without a window. Importing it loads none of the engine."""

from anima_desktop.runtime import notices
from anima_desktop.runtime.clock import AdjustableClock
from anima_desktop.runtime.resident import AlreadyRunning, Runtime
from anima_desktop.runtime.session import Session
from anima_desktop.runtime.talk import Exchange

__all__ = ["AdjustableClock", "AlreadyRunning", "Exchange", "Runtime", "Session", "notices"]
