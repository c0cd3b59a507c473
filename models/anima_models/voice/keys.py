"""An endpoint's key, kept in the system's keyring and nowhere else.

The keyring may prompt inside a call, so keep these off the main thread.
"""

from typing import TYPE_CHECKING

from anima_engine.errors import AnimaError

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "anima-desktop"
NOT_SAVED = "The key was not saved because no keyring is unlocked. Start or unlock one, such as GNOME Keyring."


def stored_key(url: str) -> str | None:
    """The key for this endpoint. None if it has none, or if there is no keyring in which it could have one."""
    from keyring.errors import KeyringError

    try:
        return ring.get_password(SERVICE, url) if (ring := _keyring()) else None
    except KeyringError as error:
        raise AnimaError("The endpoint's key cannot be read because the keyring is locked. Unlock it.") from error


def store_key(url: str, key: str) -> None:
    """An empty key deletes the stored one."""
    from keyring.errors import KeyringError

    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise AnimaError("That key holds characters that no key has. Copy it again.")
    if not key and stored_key(url) is None:
        return
    if not (ring := _keyring()):
        raise AnimaError(NOT_SAVED)
    try:
        if key:
            ring.set_password(SERVICE, url, key)
        else:
            ring.delete_password(SERVICE, url)
    except KeyringError as error:
        raise AnimaError(NOT_SAVED) from error


def _keyring() -> "KeyringBackend | None":
    """Below a priority of 1 are the backends that keep a key in a plain file, or drop it without a word."""
    import keyring
    from keyring.backends import SecretService, fail

    chosen = keyring.get_keyring()
    if isinstance(chosen, fail.Keyring) and SecretService.Keyring.viable:  # the library looks for one only once
        chosen = SecretService.Keyring()  # type: ignore[no-untyped-call]
    return chosen if chosen.viable and chosen.priority >= 1 else None
