import json
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
import pytest

from anima_desktop.runtime import AlreadyRunning, Runtime, Session, channel, notices, operations
from anima_engine.errors import AnimaError


def say(home, text):
    return operations.perform(home, partial(operations.say, text=text, voice="plain"))


def test_a_command_is_handed_to_the_running_app(runtime, inbox, home):
    reply = say(home, "I repotted the fern.")
    assert inbox.next(notices.Replied).reply.seq == reply["seq"]
    until_s = operations.write(home, partial(operations.pause, length="hour"))
    assert inbox.of(notices.StatusChanged)[-1].settings.paused_until_s == until_s > 0
    assert inbox.of(notices.ChangedByCommand)
    with pytest.raises(AnimaError, match="the message is empty"):
        say(home, "")


def test_a_second_instance_raises_the_first_one_s_window(runtime, inbox, home):
    with pytest.raises(AlreadyRunning):
        Runtime(home)
    operations.raise_window(home)
    assert inbox.next(notices.ShowWindow)


def test_a_terminal_chat_says_that_it_has_no_window(start, home):
    start(window=False)
    with pytest.raises(AnimaError, match="anima chat"):
        operations.raise_window(home)


def test_only_this_user_can_reach_it_and_nothing_is_left_behind(runtime, home):
    socket = Path(json.loads((home / channel.ADDRESS_NAME).read_text())[0])
    for private in (home, home / channel.ADDRESS_NAME, socket.parent):
        assert not stat.S_IMODE(private.stat().st_mode) & 0o077
    assert not [each for each in psutil.Process().net_connections("inet") if each.status == psutil.CONN_LISTEN]
    runtime.close()
    assert not socket.parent.exists()
    assert not channel.is_served(home)


def test_a_caller_with_the_wrong_key_is_turned_away(runtime, inbox, home):
    address, _, identity = json.loads((home / channel.ADDRESS_NAME).read_text())
    (home / channel.ADDRESS_NAME).write_text(json.dumps([address, "00" * 32, identity]))
    with pytest.raises(channel.NobodyHome):
        channel.call(home, partial(operations.say, text="Hello.", voice=None))
    assert not inbox.of(notices.Heard)


def test_a_copy_of_a_running_home_is_a_companion_of_its_own(runtime, inbox, home, tmp_path):
    copy = shutil.copytree(home, tmp_path / "copy")
    say(copy, "Hello.")
    Runtime(copy).close()
    assert not inbox.of(notices.Heard)
    assert channel.is_served(home)


def test_writers_wait_for_each_other(home, offline_models):
    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(partial(say, home), ["One fern.", "Two ferns.", "Three ferns."]))
    assert len({reply["seq"] for reply in replies}) == 3


def test_the_app_waits_for_a_passing_command(home, inbox, offline_models):
    with Session(home) as command:
        command.submit(lambda _: None).result()
        runtime = Runtime(home, inbox)
    with runtime:
        assert inbox.next(notices.Ready)
