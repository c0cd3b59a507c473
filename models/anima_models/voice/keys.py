"""An endpoint's key, kept in the system's keyring and nowhere else.

The keyring may prompt inside a call, so keep these off the main thread.
"""

from anima_engine.errors import AnimaError

SERVICE = "anima-desktop"


def stored_key(url: str) -> str | None:
    """The key for this endpoint. None if it has none, or if there is no keyring in which it could have one."""
    import keyring.errors

    try:
        return keyring.get_password(SERVICE, url)
    except keyring.errors.NoKeyringError:
        return None
    except keyring.errors.KeyringError as error:
        raise AnimaError("The endpoint's key cannot be read because the keyring is locked. Unlock it.") from error


def store_key(url: str, key: str) -> None:
    """An empty key deletes the stored one."""
    import keyring.errors

    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise AnimaError("That key holds characters that no key has. Copy it again.")
    try:
        if key:
            keyring.set_password(SERVICE, url, key)
        elif stored_key(url) is not None:
            keyring.delete_password(SERVICE, url)
    except keyring.errors.KeyringError as error:
        raise AnimaError(
            "The key was not saved because no keyring is unlocked. Start or unlock one, such as GNOME Keyring."
        ) from error
