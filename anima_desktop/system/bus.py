"""Single questions to the desktop over D-Bus, on Linux."""

import asyncio
from contextlib import suppress
from typing import Any

ANSWER_WITHIN_S = 3.0


async def ask(
    service: str, path: str, method: str, *arguments: str, system: bool = False, may_start: bool = False
) -> Any:
    """The first value of the answer, or None if there is none. `method` includes its interface."""
    from dbus_fast import BusType, DBusError, Message, MessageFlag, MessageType
    from dbus_fast.aio import MessageBus

    interface, _, member = method.rpartition(".")
    flags = MessageFlag.NONE if may_start else MessageFlag.NO_AUTOSTART
    question = Message(service, path, interface, member, flags=flags, signature="s" * len(arguments), body=[*arguments])
    with suppress(OSError, EOFError, ValueError, DBusError):
        async with asyncio.timeout(ANSWER_WITHIN_S):
            bus = await MessageBus(bus_type=BusType.SYSTEM if system else BusType.SESSION).connect()
            try:
                answer = await bus.call(question)
            finally:
                bus.disconnect()
                await bus.wait_for_disconnect()  # type: ignore[no-untyped-call]
            if answer and answer.message_type is MessageType.METHOD_RETURN and answer.body:
                return answer.body[0]
    return None
