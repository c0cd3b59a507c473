"""Brings a log of an older format up to this release's. Alembic is slow to load, so import this only when it is due."""

from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import update

from anima_engine.errors import AnimaError
from anima_engine.log import schema
from anima_engine.log.database import Database, LogDamaged
from anima_engine.log.revisions import REVISIONS


def migrate(database: Database, stored_version: int) -> None:
    """All revisions, or none. The connection's foreign keys must be off, or rebuilding a table would cascade."""
    wanted = schema.FORMAT_VERSION
    try:
        with database.transaction():
            operations = Operations(MigrationContext.configure(database.connection))
            for version in range(stored_version + 1, wanted + 1):
                REVISIONS[version](operations)
            if database.pragma("foreign_key_check"):
                raise AnimaError("rows would have lost the text that they belong to")
            # An upcaster may give another state, so the next writer saves them afresh.
            database.connection.execute(update(schema.checkpoints).values(shape=0))
            database.pragma(f"user_version={wanted}")
    except LogDamaged:
        raise
    except Exception as error:
        cause = error if isinstance(error, AnimaError) else type(error).__name__  # another's text may quote a row
        raise AnimaError(
            f"cannot bring {database.path} from format {stored_version} to {wanted} ({cause}): it was left as it is"
        ) from error
